"""A wound is named and a called check is rolled, on a phone."""

import json

import pytest
from playwright.sync_api import expect
from support.command import running
from support.composer import press_post, tap
from support.playing import CREW

pytestmark = pytest.mark.browser

NET = "sword arm caught in the net"


def test_one_tap_rolls_it_with_what_was_written(tmp_path, browser_of, look):
    (tmp_path / "fight.toml").write_text(CREW + "[pool]\nnarrate = true", "utf-8")
    with running("demo", tmp_path / "fight.toml", "--port", 0, "--workers", 1, "--json") as process:
        demo = json.loads(process.stdout.readline())
        gm, mira = browser_of(), browser_of()
        for page, name in ((gm, "GM"), (mira, "Mira")):
            page.goto(demo["people"][name]["login"])
        gm.goto(demo["thread_url"])
        gm.locator("#text").fill(
            "/correct status Mira harmed\n/call Mira: Athletics vs 7 stakes: the weir takes her"
        )
        press_post(gm)
        mira.goto(demo["thread_url"])
        tap(mira, "Guard", "Old Tomás")
        mira.get_by_label("How you are hurt").locator("visible=true").fill(NET)
        mira.locator("#text").fill("I kick for the bank.")
        look(mira, "called")
        mira.get_by_role("button", name="Roll Athletics").click()
        expect(mira.locator("article").last).to_contain_text("I kick for the bank.")
        expect(mira.locator("article").last).to_contain_text("At stake: the weir takes her.")
        expect(mira.locator("#board .hurt")).to_have_text(NET)
        expect(mira.get_by_role("button", name="Roll Athletics")).to_have_count(0)
        gm.reload()
        gm.locator("#text").fill("/skip Old Tomás, Sable")
        press_post(gm)
        look(gm, "narrating")
