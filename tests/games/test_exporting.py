"""Exporting a game."""

import json
from io import BytesIO
from zipfile import ZipFile

from bs4 import BeautifulSoup
from support.pictures import photograph
from support.site import DUEL


def test_an_export_reads_without_pbp(site):
    _, mira, ruel = site.fight(DUEL)
    mira.get("/threads/1").submit(
        "Add the image", text="A map [[1d6]].", image=photograph()
    ).submit("text")
    with ZipFile(BytesIO(ruel.client.get("/games/1/export.zip").data)) as export:
        (image,) = [name for name in export.namelist() if name.startswith("images/")]
        assert f'src="./{image}"' in export.read("thread-1.html").decode()
        assert json.loads(export.read("game.json"))["threads"][0]["posts"] == ruel.posts()
        assert json.loads(export.read("rolls-1.json"))["draws"] == ruel.draws()


def exported_page(person, name):
    with ZipFile(BytesIO(person.client.get("/games/1/export.zip").data)) as export:
        return BeautifulSoup(export.read(name), "html.parser")


def test_links_lead_within_the_export_or_nowhere(site):
    gm, mira, ruel = site.fight(DUEL)
    gm.api("/games/1/threads", {"title": "Hidden", "text": "Hush.", "members": []})
    mira.post("Well met.")
    quote = ruel.get("/threads/1/posts/2/quote").source
    links = (
        "[a](/threads/1) [b](/threads/2/posts/1) [c](/games/1) [d](https://example.com/threads/1)"
    )
    ruel.post(f'{quote}\n\n{links} <a href="/threads/1">')
    page = exported_page(ruel, "thread-1.html")
    assert {each.text: each.get("href") for each in page.select("#post-3 .prose a")} == {
        "Mira": "thread-1.html#post-2",
        "a": "thread-1.html",
        "b": None,
        "c": None,
        "d": "https://example.com/threads/1",
    }
    assert page.find(id="post-2")
    assert '<a href="/threads/1">' in page.find(id="post-3").text


def test_its_pages_show_edits_deletions_and_reactions(site):
    gm, mira, ruel = site.fight(DUEL)
    mira.post("A red door.\n\n/aside GM: A cobra.")
    mira.get("/threads/1/posts/2/edit").submit("text", text="A blue door.\n\n/aside GM: A viper.")
    for person in (gm, ruel):
        person.get("/threads/1/posts/2/react").submit("reaction", reaction="2 👍")
    mira.post("Regretted.")
    mira.api("/threads/1/posts/3", method="DELETE")
    page = exported_page(ruel, "thread-1.html")
    edited = page.find(id="post-2")
    assert (edited.find("del").text.strip(), edited.ins.text.strip()) == ("red", "blue")
    assert edited.select_one(".reactions").text == "👍 GM and Ruel"
    assert "Its prose was deleted." in page.find(id="post-3").text
    assert not any(word in page.text for word in ("Regretted", "cobra", "viper"))


def test_it_marks_the_notes_that_are_not_revealed(site):
    gm, *_ = site.fight(DUEL)
    for title, is_revealed in (("Plot", False), ("Lore", True)):
        gm.api("/games/1/notes", {"title": title, "text": "Words.", "revealed": is_revealed})
    titles = {each.text for each in exported_page(gm, "index.html")("h3")}
    assert {"Plot Not revealed", "Lore"} <= titles


def test_no_cache_may_keep_an_export_or_a_book(site):
    gm, *_ = site.fight(DUEL)
    for file in ("export.zip", "book.epub"):
        assert gm.client.get(f"/games/1/{file}").headers["Cache-Control"] == "private, no-store"
