"""What looks like a command is played, refused or pointed out. It is never silently prose."""

import pytest
from support.site import DUEL


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("/loot Mira 2", "/loot is not a declaration"),
        ("I fall.\n/hp -5", "/hp is not a declaration"),
        ("**/init**", "/init is not a declaration"),
        ("!check athletics", "Did you mean /check?"),
        ("/fac I am faster", "Did you mean /fact?"),
        ("I swing. /roll 1d20+5", "rolls nothing"),
        ("I swing. /r 1d20+5", "rolls nothing"),
        ("I have had enough. /concede", "/concede in the middle of a line"),
        ("> /fact I am faster.", "is in a quote"),
        ("I swing.\n1d20+5", "1d20+5 is not rolled"),
        ("I swing [1d20+5]].", "1d20+5 is not rolled"),
        ("I swing [[1d20]]+5.", "+5 is outside"),
        ("I leap +unexpected", "counts only in a /gamble"),
        ("~~~\nLater, [[1d20]] wolves came.\n~~~", "nothing in it is played or rolled"),
        ("/2d6", "2d6 is not rolled"),
        ("/death-save", "/death-save is not"),
        ("STR 12 || DEX 14 || CON 10", "covered as a spoiler"),
        ("[thought]Not again.[/thought]", "not a tag that pbp knows"),
        ("/then I am behind you.\n\nAnd more.", "is not secret"),
        pytest.param("[a](" * 5000, "too much mark-up", id="over budget"),
        ("It was ||the cook", "not closed"),
    ],
)
def test_a_hint_is_in_the_preview_and_in_each_answer(site, text, hint):
    _, mira, ruel = site.fight(DUEL)
    assert hint in mira.get("/threads/1").submit("Preview", text=text).soup.select_one(".hint").text
    assert hint in mira.write(text).soup.select_one("#post-2 .hint").text
    assert hint in " ".join(mira.post(text)["hints"])
    assert not ruel.get("/threads/1?hints=2").soup.select(".hint")


def test_an_edit_and_a_new_thread_get_their_hints(site):
    _, mira, _ = site.fight(DUEL)
    mira.post("Hello.")
    edited = mira.get("/threads/1/posts/2/edit").submit("text", text="/hp -5")
    begun = mira.get("/games/1/threads/new").submit("title", title="Camp", text="/hp -5")
    assert all("/hp is not" in page.soup.select_one(".hint").text for page in (edited, begun))


@pytest.mark.parametrize(
    "text",
    [
        "/fact I am faster [[1d6]].\n/roll 1d8[fire]",
        "He runs and/or hides, 24/7, w/ a d20. See /usr/bin.",
        "/Not again,/ she thought. Run!Back!",
        "`/hp` and \\/roll 1d20 and \\[[1d6]], [ooc]hello[/ooc]",
        "> [Ruel](/threads/1/posts/1):\n> /fact I am faster.\n\nNo.",
        "```\n/hp\n```",
    ],
)
def test_ordinary_writing_gets_no_hint(site, text):
    _, mira, _ = site.fight(DUEL)
    assert mira.post(text)["hints"] == []


@pytest.mark.parametrize(
    "text",
    [
        "/r 1d1+5",
        "!roll 1d1+5",
        "**!r 1d1+5**",
        "*/roll 1d1+5*",
        "I swing [roll]1d1+5[/roll].",
        "[dice=Attack]1d1+5[/dice]",
        "[roll=1d1+5]Attack[/roll]",
        "I swing [[/r 1d1+5]].",
        "I cut for [[1d1[slashing]+5]].",
    ],
)
def test_another_products_roll_is_rolled(site, text):
    _, mira, _ = site.fight(DUEL)
    (event,) = mira.post(text)["events"]
    assert event.endswith("= 6")
