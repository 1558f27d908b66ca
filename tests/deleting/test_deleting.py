"""Whatever is deleted is nowhere to be seen, can be restored whole, and is erased in 30 days."""

import re

import pytest
from support.growing import FIGHT
from support.replying import REPLY_ADDRESS
from support.rows import every_row
from support.site import DUEL, Visitor, allow_private, readable
from support.smtp import link_in
from support.tour import PASSWORD, picture

from pbp.store.tables.accounts import Account

WORD = "zugzwang"


@pytest.fixture
def reply_address():
    return REPLY_ADDRESS


def upload(person, path, method="POST"):
    headers = {"Authorization": f"Bearer {person.token}"}
    return person.client.open(f"/api/v1{path}", method=method, data=picture(), headers=headers)


# Each plants the word, and gives the path that deletes it.
def a_game(gm, mira):
    gm.api("/games/1", {"title": "The coast road", "about": WORD, "public": True}, "PUT")
    for plant in (a_fight, a_character, a_note, a_chapter, a_deck, a_table, a_post):
        plant(gm, mira)
    return "/games/1"


def a_thread(gm, mira):
    gm.api("/games/1/threads", {"title": "Talk", "text": f"{WORD}\n\n/ask Mira"})
    return "/threads/2"


def a_draft_fight(gm, mira):
    gm.api("/games/1/fights", {"toml": f"{FIGHT}\n[sides.Mira]\nstakes = '{WORD}'"})
    return "/threads/2"


def a_fight(gm, mira):
    gm.post(f"{WORD} [[1d6]]\n\n/begin", int(a_draft_fight(gm, mira)[-1]))
    return "/threads/2"


def a_character(gm, mira):
    mira.api("/games/1/characters", {"name": "Brand", "notes": WORD, "weaknesses": [WORD]})
    upload(mira, "/games/1/characters/3/portrait", "PUT")
    return "/games/1/characters/3"


def a_deck(gm, mira):
    gm.api("/games/1/decks", {"name": "Omens", "text": WORD})
    return "/games/1/decks/1"


def a_table(gm, mira):
    gm.api("/games/1/tables", {"name": "Omens", "text": WORD, "shared": True})
    return "/games/1/tables/1"


def a_note(gm, mira):
    gm.api("/games/1/notes", {"title": "Plot", "text": WORD, "revealed": True})
    return "/games/1/notes/1"


def a_chapter(gm, mira):
    gm.api("/games/1/chapters", {"title": WORD, "gathers": True})
    return "/games/1/chapters/1"


def a_post(gm, mira):
    mira.post(f"{WORD} [[1d6]]\n\n/fact The tide turns.\n\n/ooc {WORD}")
    mira.api(
        "/threads/1/posts/2", {"text": f"{WORD}! [[1d6]]\n\n/fact The tide turns.\n\nMore."}, "PUT"
    )
    return "/threads/1/posts/2"


def an_image(gm, mira):
    mira.post(f"![A map]({upload(mira, '/games/1/images').json['path']})")
    return "/games/1/images/1"


KINDS = [a_game, a_thread, a_draft_fight, a_fight, a_character, a_note, a_chapter, a_post, an_image]
KINDS += [a_deck, a_table]


def every_path(site, images):
    """Every route that can be read, for each thing that these tests make."""
    values = {"thread_id": "12", "number": "2", "character_id": "13", "name": images}
    for rule in site.app.url_map.iter_rules():
        if "GET" in rule.methods and not re.search(
            "deleted|static|help|secret|openapi|forecast", rule.rule
        ):
            paths = [rule.rule]
            for name in rule.arguments:
                slot = rf"<(\w+:)?{name}>"
                paths = [re.sub(slot, v, path) for path in paths for v in values.get(name, "1")]
            yield from (f"{path}?q={WORD}" if "search" in path else path for path in paths)


def where_it_shows(site, people, images):
    found = set()
    for path in every_path(site, images):
        for place, person in enumerate(people):
            answer = person.client.get(path, headers={"Authorization": f"Bearer {person.token}"})
            assert answer.status_code < 500, path
            text = readable(answer)
            echoed = 2 if path.startswith("/search") else 0  # In the title and the box.
            if text.count(WORD) > echoed or "WEBPVP8" in text:
                found.add((place, path))
    return found


def whole(person):
    paths = ["/games/1", "/games/1/characters", "/games/1/notes", "/threads/1/posts/2/changes"]
    paths += [f"/threads/{n}{page}" for n in (1, 2) for page in ("", "/posts", "/rolls")]
    return {path: person.api(path).json for path in paths}


def latest(person):
    return person.api("/deleted").json["deleted"][0]


def restore(person, deleted):
    return person.api(f"/deleted/{deleted['id']}/restore", {}).status_code


def stored_words():
    rows = every_row()
    return [table for table in rows if WORD in repr(rows[table]) and "search_index" not in table]


@pytest.mark.parametrize("plant", KINDS)
def test_it_is_hidden_everywhere_then_restored_whole_then_erased(site, mock, later, plant):
    gm, mira = people = site.fight(FIGHT)
    allow_private(site)
    gm.api("/games/1/webhooks", {"service": "json", "url": mock.url})
    for person in people:
        person.api("/games/1/mail", {"mail": "all"}, "PUT")
    path = plant(gm, mira)
    images = re.findall("[0-9a-f]{24}", gm.api("/games/1/images").text)
    images = [] if plant is a_character else images  # A portrait is still its uploader's image.
    shown, before = where_it_shows(site, people, images), whole(gm)
    assert shown

    assert gm.api(path, method="DELETE").status_code == 204
    assert where_it_shows(site, people, images) == set()
    site.tick()
    sent = [
        part.get_content()
        for m in site.smtp.messages
        for part in m.walk()
        if part.get_content_maintype() == "text"
    ]
    assert WORD not in repr([sent, mock.got])

    deleted = latest(gm)
    assert not gm.get("/deleted").submit("Restore").problem
    assert restore(gm, deleted) == 204
    assert (where_it_shows(site, people, images), whole(gm)) == (shown, before)

    gm.api(path, method="DELETE")
    deleted = latest(gm)
    later(29 * 24)
    site.tick()
    assert latest(gm) == deleted
    later(25)
    site.tick()
    assert restore(gm, deleted) == 404
    assert set(stored_words()) <= {"sent"}
    assert plant is not an_image or not every_row()["image"]


def test_a_clock_that_jumps_ahead_erases_nothing(site, later):
    gm, mira = site.fight(FIGHT)
    gm.api(a_note(gm, mira), method="DELETE")
    site.tick()
    for hours in (400 * 24, -400 * 24):
        later(hours, is_down=True)
        site.tick()
    assert restore(gm, latest(gm)) == 204


@pytest.mark.parametrize("days", [-400, 400])
def test_what_is_deleted_while_the_clock_is_wrong_has_its_30_days(site, later, days):
    gm, mira = site.fight(FIGHT)
    path = a_note(gm, mira)
    site.tick()
    later(days * 24, is_down=True)
    site.tick()
    gm.api(path, method="DELETE")
    later(-days * 24, is_down=True)
    site.tick()
    assert latest(gm)["erased_at"].startswith("2027-02-03")


def test_no_clock_runs_in_a_deleted_fight_and_a_restored_one_starts_afresh(site, later):
    gm, mira = site.fight(f'on_deadline = "skip"\n{FIGHT}')
    gm.get("/threads/1/delete").submit("Delete it")
    later(100)
    assert ["has deleted" in each.get_body("plain").get_content() for each in mira.mail()] == [True]
    assert mira.api("/me").json["waiting"] == []
    restore(gm, latest(gm))
    assert mira.mail()
    assert (len(gm.posts()), bool(mira.api("/me").json["waiting"])) == (1, True)


def test_a_writer_is_told_when_a_gm_deletes_their_prose_and_keeps_their_words(site):
    gm, mira, ruel = site.fight(DUEL)
    mira.post(WORD)
    mira.mail()
    gm.get("/threads/1/posts/2/delete").submit("Delete the prose")
    assert (
        "GM has deleted the prose of your post #2" in mira.mail()[0].get_body("plain").get_content()
    )
    assert mira.get("/threads/1").soup.select("#post-2 a[href='/deleted']")
    assert WORD in mira.get("/deleted").text
    assert WORD not in ruel.get("/deleted").text
    assert [restore(each, latest(gm)) for each in (ruel, mira, gm)] == [404, 403, 204]


def test_what_its_writer_deleted_is_theirs_alone_to_see_and_restore(site):
    gm, mira, _ = site.fight(DUEL)
    mira.post(WORD)
    for _ in range(2):
        mira.api("/threads/1/posts/2", method="DELETE")
    assert gm.api("/deleted").json["deleted"] == []
    assert [restore(each, latest(mira)) for each in (gm, mira)] == [404, 204]
    assert mira.api("/deleted").json["deleted"] == []
    assert gm.posts()[1]["text"] == WORD


def test_a_player_deletes_only_a_thread_that_is_all_their_own(site):
    gm, mira, ruel = site.fight(DUEL)
    mira.api("/games/1/threads", {"title": "Mine", "text": WORD})
    assert ruel.api("/threads/2", method="DELETE").status_code == 403
    mira.api("/threads/2", method="DELETE")
    assert restore(mira, latest(mira)) == 204
    ruel.post("And mine.", 2)
    assert mira.api("/threads/2", method="DELETE").status_code == 403

    gm.api("/threads/2", method="DELETE")
    own = ruel.get(f"/deleted/{latest(ruel)['id']}/posts.md").text
    assert ("And mine." in own, WORD in own) == (True, False)


def test_a_restored_game_leaves_earlier_deletions_deleted_and_its_invitations_working(site):
    gm, mira, _ = site.fight(DUEL)
    gm.api(a_thread(gm, mira), method="DELETE")
    gm.api("/games/1/members", {"people": "Ana ana@example.test"})
    link = link_in(Visitor(site, "ana@example.test").mail()[0])
    assert "type its title" in gm.get("/games/1/delete").submit("confirm", confirm="No").problem
    gm.get("/games/1/delete").submit("confirm", confirm="a game to try")
    assert site.stranger().get(link).status == 410
    assert [restore(each, latest(mira)) for each in (mira, gm)] == [403, 204]
    assert [each["id"] for each in gm.api("/games/1").json["threads"]] == [1]
    assert site.stranger().get(link).status == 200
    assert latest(gm)["title"] == "Talk"


def test_a_character_is_not_deleted_mid_fight_and_comes_back_beside_a_namesake(site):
    gm, mira, _ = site.fight(DUEL)
    assert "is fighting" in mira.get("/games/1/characters/1").submit("Delete Mira").text
    upload(mira, "/games/1/characters/1/portrait", "PUT")
    mira.post("Farewell.")
    gm.post("/end")
    mira.get("/games/1/characters/1").submit("Delete Mira")
    assert not gm.get("/threads/1").soup.select(".portrait")
    mira.api("/games/1/characters", {"name": "Mira"})
    restore(mira, latest(mira))
    cast = {each["name"]: each["xp"] for each in gm.api("/games/1/characters").json}
    assert cast == {"Mira 2": 1, "Ruel": 1, "Mira": 0}
    assert gm.get("/threads/1").soup.select(".portrait")


def test_an_image_outlasts_the_deletion_of_whatever_shows_it(site, later):
    gm, mira, _ = site.fight(DUEL)
    shown = [f"![]({upload(gm, '/games/1/images').json['path']})" for _ in range(3)]
    gm.post(shown[0])
    gm.api("/games/1/notes", {"title": "Map", "text": shown[1]})
    gm.api("/games/1/threads", {"title": "Map", "text": shown[2]})
    for path in ("/threads/1/posts/2", "/games/1/notes/1", "/threads/2", a_character(gm, mira)):
        gm.api(path, method="DELETE")
    for _ in range(29):
        later(24)
        site.tick()
    assert len(every_row()["image"]) == 4
    for _ in range(40):
        later(24)
        site.tick()
    assert not every_row()["image"]


def test_the_last_member_does_not_take_others_posts_unawares_or_by_a_token(site):
    gm, mira = site.fight(FIGHT)
    mira.post(WORD)
    mira.api("/games/1/members/2", method="DELETE")
    Account.update(is_admin=False).execute()
    gm.get("/account").submit("password", password=PASSWORD)
    proof = {"email": gm.email, "password": PASSWORD}
    refusal = gm.api("/me/deletion", proof).json["error"]
    assert "“A game to try” holds 1 post by others" in refusal
    gm.api("/games/1", method="DELETE")
    assert gm.api("/me/deletion", proof).status_code == 422
    restore(gm, latest(gm))
    mira.mail()

    page = gm.get("/account")
    assert "1 post by others" in page.text
    assert page.submit("confirm", confirm=gm.email).problem
    assert gm.get("/account").submit("confirm", confirm=gm.email, games="on").path == "/sign-in"
    assert "download your own posts" in mira.mail()[0].get_body("plain").get_content()
    assert WORD in mira.get(f"/deleted/{latest(mira)['id']}/posts.md").text


def test_whoever_made_a_thread_can_rename_it(site):
    gm, mira, ruel = site.fight(DUEL)
    mira.api("/games/1/threads", {"title": "Tlak", "text": "Hello."})
    gm.api("/threads/2", {"title": "Tlak", "pinned": True}, "PUT")
    mira.get("/threads/2/settings").submit("title", title="Talk")
    assert [gm.api("/threads/2").json[key] for key in ("title", "pinned")] == ["Talk", True]
    for person, thread, more in ((ruel, 2, {}), (mira, 1, {}), (mira, 2, {"locked": True})):
        assert person.api(f"/threads/{thread}", {"title": "Mine", **more}, "PUT").status_code == 403

    gm.api("/games/1/fights", {"toml": DUEL})
    gm.api("/threads/3", {"title": "The rematch"}, "PUT")
    assert gm.get("/threads/3/setup").form("title")[1]["title"] == "The rematch"
