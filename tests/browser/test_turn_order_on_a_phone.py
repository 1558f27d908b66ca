"""A whole fight in turn order on phones, with one player who only answers mail."""

import threading

import pytest
from playwright.sync_api import expect
from support.composer import press_post, tap
from support.replying import REPLY_ADDRESS, reply_to
from support.smtp import text_of
from werkzeug.serving import make_server

from pbp.mail.incoming.receiving import receive
from pbp.store.database import connected

pytestmark = pytest.mark.browser

FIGHT = """
title = "The ford"
deadline = "48h"
fighter = [
    {name = "Mira", side = "Crew", initiative = 30, fields = {HP = "12/12", Sword = "d20+5"}},
    {name = "Goblin 1", side = "Goblins", npc = true, fields = {HP = "7/7"}},
    {name = "Goblin 2", side = "Goblins", npc = true, fields = {HP = "7/7"}},
    {name = "Kiko", side = "Crew", initiative = 0, fields = {HP = "9/9", Arrows = "6/6"}},
]
[initiative]
"""


@pytest.fixture
def reply_address():
    return REPLY_ADDRESS


@pytest.fixture
def url(site):
    server = make_server("127.0.0.1", 0, site.app, threaded=True)
    threading.Thread(target=server.serve_forever).start()
    yield f"http://localhost:{server.port}"
    server.shutdown()


def post(page, text, *chips):
    page.reload()
    page.locator("#text").fill(text)
    tap(page, *chips)
    press_post(page)
    expect(page.locator("#refusal")).to_have_count(0)


def test_it_is_played_to_its_end(site, url, browser_of, look):
    *on_phones, kiko = site.fight(FIGHT)
    gm, mira = pages = browser_of(), browser_of()
    for page, person in zip(pages, on_phones, strict=True):
        cookie = person.client.get_cookie("pbp").value
        page.context.add_cookies([{"name": "pbp", "value": cookie, "url": url}])
        page.goto(f"{url}/threads/1")

    def kiko_replies(text):
        notice = kiko.mail()[-1]
        with connected():
            receive(bytes(reply_to(notice, text)), site.settings)

    look(mira, "turn-order-up")
    post(mira, "I wade in, blade first.\n\n/roll Sword", "End the turn")
    post(gm, "One reels. The other bites Mira.\n/add Goblin 1: HP -4\n/add Mira: HP -3")
    tap(gm, "More moves")
    tap(gm, "Condition for some rounds", "Mira", "2")
    gm.get_by_label("What it is").fill("poisoned")
    press_post(gm)
    post(gm, "", "End the turn")
    post(mira, "I cut at the wounded one: [[d8+3]].", "Leave it for my turn")
    expect(mira.locator("#now .secret")).to_contain_text("I cut at the wounded one")
    look(mira, "turn-order-ahead")
    kiko_replies("I loose an arrow.\n/roll d20+4\n/add Arrows -1\n/done")
    kiko_replies("And another.\n/roll d20+4\n/ahead")
    gm.reload()
    expect(gm.locator("article", has_text="I cut at the wounded one")).to_have_count(1)
    post(gm, "It drops.\n/add Goblin 1: HP -5")
    look(gm, "turn-order-gm")
    gm.get_by_role("button", name="Take out Goblin 1").click()
    expect(gm.locator(".turn-order .is-out")).to_contain_text("Goblin 1")
    post(gm, "The last one turns to run.", "End the turn")
    expect(gm.locator("article").last).to_contain_text("And another.")
    post(gm, "The arrow finds it.\n/set Goblin 2: HP = 0")
    gm.get_by_role("button", name="Take out Goblin 2").click()
    expect(gm.locator("article").last).to_contain_text("Victory for Crew.")
    assert "The fight is over." in text_of(kiko.mail()[-1])
    mira.reload()
    look(mira, "turn-order-over")
    gm.goto(f"{url}/games/1/fights/new?preset=skirmish")
    expect(gm.locator("#forecast")).to_be_hidden()
    gm.get_by_text("How it is fought").click()
    gm.get_by_text("Shared rolls").click()
    look(gm, "turn-order-setup")
