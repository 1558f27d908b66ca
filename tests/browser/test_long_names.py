"""Every page fits a phone, however long and unbroken the names and titles on it are."""

import pytest
from support.tour import Tour

pytestmark = pytest.mark.browser

GAME, TITLE, ANCHOR = "Saltcrown" * 22, "Duckboards" * 20, "Bellrope" * 25
PC, NPC, PERSON, SIDE = "Maximiliana" * 5, "Drownedabbot" * 5, "Cholmondeley" * 5, "Lantern" * 8
FIGHT = f"""
title = "{TITLE}"
deadline = "48h"
[duel]
[wheel]
segments = 4
anchor = "{ANCHOR}"
[[fighter]]
name = "Mira"
[[fighter]]
name = "{PC}"
side = "Mira"
advantages = ["{SIDE}"]
skills = {{ {SIDE} = 3 }}
[[fighter]]
name = "{NPC}"
side = "{SIDE}"
npc = true
"""
# Shows a page with every fold open, and names what sticks out of the screen.
TOO_WIDE = """(html) => {
  document.body = new DOMParser().parseFromString(html, "text/html").body;
  document.querySelectorAll("details").forEach((each) => (each.open = true));
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth <= clientWidth) return [];
  const isOut = (each) => each.getBoundingClientRect().right > clientWidth;
  const out = [...document.querySelectorAll("body *")].filter(isOut);
  return [scrollWidth, ...out.slice(0, 3).map((each) => `${each.tagName}.${each.className}`)];
}"""


def pages_of(tour):
    for rule in tour.site.app.url_map.iter_rules():
        if "GET" in rule.methods and not rule.rule.startswith("/api/"):
            yield tour.person_for(rule.endpoint), tour.path(rule)
    yield tour.gm, "/games/1/fights/new?preset=set-piece"
    yield tour.gm, "/games/1/threads?in=1"
    yield from ((tour.gm, f"/search?game={game}&q={q}") for game, q in (("", TITLE), (1, NPC)))
    yield from ((tour.mira, path) for path in ("/", "/games/1", "/threads/1"))


def test_no_page_is_wider_than_a_phone(site, browser_of):
    gm, mira, _ = site.fight(FIGHT)
    gm.api("/games/1", {"title": GAME, "about": GAME, "public": True}, "PUT")
    mira.api("/games/1/mail", {"mail": "all"}, "PUT")
    site.guest(gm, PERSON)
    gm.api("/games/1/notes", {"title": TITLE, "text": GAME, "revealed": True})
    for title in (TITLE, GAME):
        gm.api("/games/1/chapters", {"title": title, "gathers": True})
    for text in (f"{GAME} [[1d20]]", f"/roll 2d6 {SIDE}"):
        gm.post(text)
    deleted = gm.api("/games/1/threads", {"title": TITLE, "text": "Gone."}).json["id"]
    gm.api(f"/threads/{deleted}", method="DELETE")
    tour, too_wide = Tour(site, gm, mira), {}
    page = browser_of()
    page.set_viewport_size({"width": 320, "height": 640})
    styles = "".join(gm.get(f"/static/{name}").source for name in ("pbp.css", "setup.css"))
    page.set_content(f"<!doctype html><style>{styles}</style>")
    for person, path in pages_of(tour):
        html = person.client.get(path, follow_redirects=True).data
        if html.startswith(b"<!doctype html>") and (
            found := page.evaluate(TOO_WIDE, html.decode())
        ):
            too_wide[path] = found
    assert too_wide == {}
