"""Everyone's notes: private, the GMs' and shared."""

import pytest
from support.looking import all_seen_by
from support.rows import every_row
from support.site import DUEL, readable
from support.smtp import text_of
from support.tour import picture

from pbp.accounts.account_deletion import FORMER
from pbp.games import notes


@pytest.fixture
def people(site):
    return site.fight(DUEL)


def write(person, title, text="Words.", **more):
    return person.api("/games/1/notes", {"title": title, "text": text, **more})


def titles(person):
    return [each["title"] for each in person.api("/games/1/notes").json]


def upload(person):
    headers = {"Authorization": f"Bearer {person.token}"}
    return person.client.post("/api/v1/games/1/images", data=picture(), headers=headers).json[
        "path"
    ]


def test_a_players_note_is_private_until_shared_and_only_they_change_it(people):
    gm, mira, ruel = people
    assert "Only you see this" in mira.get("/games/1/notes/new").submit("title", title="Clue").text
    assert [titles(each) for each in people] == [[], ["Clue"], []]
    changed = {"title": "Mine", "text": ""}
    assert [gm.api("/games/1/notes/1", changed, way).status_code for way in ("PUT", "DELETE")] == [
        404
    ] * 2
    mira.get("/games/1/notes/1").submit("title", revealed="on")
    assert "Shared by Mira" in ruel.get("/games/1/notes").text
    assert [each.api("/games/1/notes/1", changed, "PUT").status_code for each in (gm, ruel)] == [
        403
    ] * 2
    assert ruel.api("/games/1/notes/1", method="DELETE").status_code == 403
    mira.get("/games/1/notes/1").submit("title", revealed="me")
    assert [titles(each) for each in people] == [[], ["Clue"], []]


def test_a_gm_keeps_a_note_from_the_other_gms_or_gives_it_to_them(people):
    gm, mira, _ = people
    gm.api("/games/1/members/2", {"role": "gm"}, "PATCH")
    write(gm, "Ours")
    write(gm, "Mine", private=True)
    gm.api("/games/1/notes/2", {"title": "Mine", "text": "More."}, "PUT")
    assert titles(mira) == ["Ours"]
    taken = mira.api("/games/1/notes/1", {"title": "Ours", "text": "", "private": True}, "PUT")
    assert "cannot be made private" in taken.json["error"]
    assert "both" in write(gm, "Odd", private=True, revealed=True).json["error"]
    gm.get("/games/1/notes/2").submit("title", revealed="gms")
    assert titles(mira) == ["Ours", "Mine"]
    mira.api("/games/1/members/1", {"role": "player"}, "PATCH")
    assert titles(gm) == []


def test_a_deleted_private_note_is_its_writers_and_a_gm_may_delete_a_shared_one(people):
    gm, mira, _ = people
    write(mira, "PLANTED")
    mira.api("/games/1/notes/1", method="DELETE")
    assert "PLANTED" not in all_seen_by(gm, more=["/deleted", "/api/v1/deleted"])
    assert gm.api("/deleted/1/restore", {}).status_code == 404
    assert "PLANTED" in mira.get("/deleted").submit("Restore").text
    write(mira, "Rude", revealed=True)
    mira.mail()
    gm.get("/games/1/notes").submit("Delete")
    assert "your note “Rude”" in text_of(mira.mail()[0])
    assert (titles(mira), mira.api("/deleted/2/restore", {}).status_code) == (["PLANTED"], 403)


def test_private_notes_wait_for_someone_who_left_and_go_with_their_account(site, people):
    gm, mira, ruel = people
    gm.api("/games/1", {"title": "Open", "public": True}, "PUT")
    for title, is_shared in (("PLANTED", False), ("Map", True), ("PLANTED too", True)):
        write(mira, title, revealed=is_shared)
    mira.api("/games/1/notes/3", method="DELETE")
    mira.api("/games/1/members/2", method="DELETE")
    assert titles(mira) == titles(gm) == ["Map"]
    mira.api("/games/1/requests", {})
    gm.api("/games/1/requests/1", {"role": "player"}, "PUT")
    assert titles(mira) == ["PLANTED", "Map"]
    mira.get("/account").submit("confirm", confirm=mira.email)
    rows = every_row()
    assert "PLANTED" not in repr([rows["note"], rows["deletion"]])
    assert f"Shared by {FORMER}" in ruel.get("/games/1/notes").text


def test_a_picture_in_a_private_note_is_as_private_and_a_note_unlocks_no_picture(people):
    gm, mira, _ = people
    hers, hidden = upload(mira), upload(gm)
    note = {"title": "Sketch", "text": f"![]({hers})"}
    mira.api("/games/1/notes", note)
    assert (gm.api(hers).status_code, len(gm.api("/games/1/images").json["images"])) == (404, 1)
    mira.api("/games/1/notes/1", note | {"revealed": True}, "PUT")
    assert gm.api(hers).status_code == 200
    mira.api("/games/1/notes/1", method="DELETE")
    assert gm.api(hers).status_code == 404
    assert "not been shown" in write(mira, "Peek", f"![]({hidden})").json["error"]
    write(mira, "Peek", hidden[len("/images/") :])
    assert mira.api(hidden).status_code == 404


def test_an_export_has_a_stand_in_for_a_deleted_picture(people):
    gm, mira, _ = people
    write(gm, "Map", f"![]({upload(gm)})", revealed=True)
    gm.api("/games/1/images/1", method="DELETE")
    exported = readable(mira.client.get("/games/1/export.zip"))
    assert 'src="gone.svg"' in exported
    assert "This picture is gone." in exported


def test_each_writer_has_a_limit_of_their_own_and_notes_come_in_pages(people, monkeypatch):
    gm, mira, _ = people
    monkeypatch.setattr(notes, "MOST_OF_ONE_WRITER", 2)
    monkeypatch.setattr(notes, "ON_A_PAGE", 2)
    made = [write(each, f"Note {n}", revealed=True) for n in range(3) for each in (gm, mira)]
    assert [each.status_code for each in made] == [201] * 4 + [422] * 2
    first = mira.get("/games/1/notes")
    rest = mira.get(first.soup.find("a", string="Older notes")["href"])
    ids = [each["id"] for page in (first, rest) for each in page.soup.select("section")]
    assert ids == ["note-4", "note-3", "note-2", "note-1"]
