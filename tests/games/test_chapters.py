"""Chapters, and the game's page as a table of contents."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from support.looking import all_seen_by
from support.site import DUEL

from pbp.games import chapters
from pbp.store.database import connected
from pbp.store.tables.threads import Thread


@pytest.fixture
def people(site):
    return site.fight(DUEL)


def add_chapter(gm, title, **more):
    return gm.api("/games/1/chapters", {"title": title, **more}).json["id"]


def add_thread(person, title, **more):
    return person.api("/games/1/threads", {"title": title, "text": "Rain.", **more}).json["id"]


def on_the_page(person):
    soup = person.get("/games/1").soup
    return [
        (each.text, [title.text for title in each.find_next("ul").select("strong")])
        for each in soup.select(".chapter")
    ]


def in_the_api(person):
    return [(each["title"], each["threads"]) for each in person.api("/games/1/chapters").json]


def test_a_gm_orders_a_game_by_its_pages(people):
    gm, mira, _ = people
    gm.get("/games/1/chapters").submit("title", title="Teahouse", gathers="on")
    gm.get("/games/1/chapters").submit("title", title="Ledgr")
    gm.get("/games/1/chapters/2").submit("title", title="Ledger")
    add_thread(gm, "The weir")
    add_thread(mira, "Chat", kind="ooc")
    assert on_the_page(mira) == [
        ("Ledger", ["The weir"]),
        ("Teahouse", ["The salt quay"]),
        ("At the table", ["Chat"]),
    ]
    assert "Your move" in mira.get("/games/1").soup.select_one("a[href^='/threads/1']").text
    assert "Your move" not in gm.get("/games/1").text

    gm.get("/games/1/chapters/1").submit("Make it current")
    add_thread(gm, "Flashback")
    gm.get("/games/1/threads?of=2").submit("to", to="1")
    page = gm.get("/games/1/chapters")
    for _ in range(2):  # The second is from an old tab.
        page.submit("↓")
    assert in_the_api(gm) == [("Ledger", []), ("Teahouse", [1, 2, 4])]
    assert "Tick the threads" in gm.get("/games/1/threads?in=1").submit("to").problem


def test_a_gm_orders_a_game_by_the_api_and_it_is_exported_so(people):
    gm, mira, _ = people
    first, later = add_chapter(gm, "One"), add_chapter(gm, "Later", current=False)
    fight = gm.api("/games/1/fights", {"toml": DUEL}).json["id"]
    gm.api("/threads/1/chapter", {"chapter": later}, "PUT")
    gm.api(f"/games/1/chapters/{later}", {"place": 1, "title": "Zero"}, "PATCH")
    assert in_the_api(gm) == [("Zero", [1]), ("One", [fight])]
    game = gm.api("/games/1").json
    assert {each["id"]: each["chapter"] for each in game["threads"]} == {1: later, fight: first}
    assert [each["current"] for each in game["chapters"]] == [False, True]
    with ZipFile(BytesIO(mira.client.get("/games/1/export.zip").data)) as export:
        assert b"<h2>Zero</h2>" in export.read("index.html")
        assert json.loads(export.read("game.json"))["chapters"] == [
            {"id": later, "title": "Zero", "threads": [1], "current": None}
        ]


def test_a_chapter_with_nothing_for_a_reader_changes_nothing_that_they_see(people):
    gm, mira, ruel = people
    add_chapter(gm, "One", gathers=True)
    before = on_the_page(mira), mira.api("/games/1").json
    hidden = add_chapter(gm, "PLANTED")
    gm.api("/games/1/fights", {"toml": DUEL})
    add_thread(gm, "Apart", members=[3])
    assert (on_the_page(mira), mira.api("/games/1").json) == before
    asked = [f"/games/1/threads?in={hidden}", "/games/1/threads?in=1", "/games/1/threads?of=3"]
    assert "PLANTED" not in all_seen_by(mira, more=asked)
    assert mira.get(asked[0]).text == mira.get("/games/1/threads?in=999").text
    assert mira.api(f"/games/1/chapters/{hidden}").status_code == 404
    assert in_the_api(ruel) == [("One", [1]), ("PLANTED", [3])]


def test_a_deleted_chapter_keeps_its_threads_and_gets_them_back(people):
    gm, mira, _ = people
    add_chapter(gm, "One")
    add_chapter(gm, "Two", gathers=True)
    gm.api("/threads/1/chapter", {"chapter": 1}, "PUT")
    old_tab = gm.get("/games/1/threads?of=1")
    gm.api("/threads/1/chapter", {"chapter": 2}, "PUT")
    gm.get("/games/1/chapters/2").submit("Delete the chapter")
    add_thread(gm, "The weir")
    assert on_the_page(mira) == [("One", ["The weir"]), ("Other scenes", ["The salt quay"])]
    assert "has been deleted" in old_tab.submit("to").problem
    gm.get("/deleted").submit("Restore")
    assert in_the_api(mira) == [("One", [2]), ("Two", [1])]


def test_another_games_chapters_and_threads_cannot_be_used(people, monkeypatch):
    gm, *_ = people
    gm.api("/games", {"title": "Another"})
    foreign = gm.api("/games/2/chapters", {"title": "Foreign"}).json["id"]
    assert gm.api("/threads/1/chapter", {"chapter": foreign}, "PUT").status_code == 422
    assert gm.api(f"/games/1/chapters/{foreign}", method="DELETE").status_code == 404
    form = gm.get("/account").form("name")[1]
    gm.send("/games/2/threads/move", form | {"thread": 1, "to": foreign})
    with connected():
        assert Thread.get_by_id(1).chapter is None
    monkeypatch.setattr(chapters, "MOST_IN_A_GAME", 1)
    assert "at most 1 chapters" in gm.api("/games/2/chapters", {"title": "More"}).json["error"]


def test_the_page_stays_short_with_hundreds_of_threads_and_each_can_be_reached(people):
    gm, mira, _ = people
    for number in range(5):
        chapter = add_chapter(gm, f"Chapter {number}", gathers=True)
        scene = add_thread(gm, "A scene")
        with connected():
            copy = {**Thread.get_by_id(scene).__data__, "chapter": chapter}
            del copy["id"]
            Thread.insert_many([copy] * 119).execute()
    listed = on_the_page(mira)
    assert [len(titles) for _, titles in listed] == [10, 5, 0, 0, 1]
    assert listed[-1] == ("Chapter 0", ["The salt quay"])
    first = mira.get("/games/1/threads?in=1")
    rest = mira.get(first.soup.find("a", string="Later threads")["href"])
    assert [len(page.soup.select(".entry")) for page in (first, rest)] == [100, 21]
    assert gm.get("/games/1/threads?of=121").form("to")[1]["thread"] == "121"
