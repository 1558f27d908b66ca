"""Pinning, locking and archiving threads."""

from support.site import DUEL


def test_threads_are_pinned_locked_and_archived(site):
    gm, mira, _ = site.fight(DUEL)
    mira.get("/games/1/threads/new").submit("title", title="Chat", kind="ooc", text="Hello.")
    assert "cannot be locked" in gm.get("/threads/1").submit("locked", locked="on").text
    gm.get("/threads/1").submit("pinned", pinned="on")
    gm.get("/threads/2").submit("archived", archived="on")
    assert mira.api("/threads/2/posts", {"text": "More."}).status_code == 403
    assert gm.post("The last word.", thread=2)["id"] == 2
    page = mira.get("/games/1")
    assert "Pinned · Fight" in page.text
    assert "Out of character" in page.soup.select_one("details .entry").text
