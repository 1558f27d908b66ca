"""A story scene with a party in it, for fights to start in."""

PARTY = """
title = "The quay"
[wheel]
[[fighter]]
name = "Mira"
skills = {Athletics = 3}
[[fighter]]
name = "Kiko"
[[fighter]]
name = "Old Tomás"
"""


def scene(site):
    """The GM and three players, with the story going on in thread 1 after its first fight."""
    gm, *players = site.fight(PARTY)
    gm.post("/correct xp 0\n/end")
    gm.post("Night falls on the quay.")
    return gm, *players


def refusal(person, text, thread=1, **more):
    answer = person.api(f"/threads/{thread}/posts", {"text": text, **more})
    assert answer.status_code in (409, 422), answer.text
    return answer.json["error"]


def told(person, thread=1):
    return " ".join(person.posts(thread)[-1]["events"])


def cast(person):
    return {each["name"]: each for each in person.api("/games/1/characters").json}
