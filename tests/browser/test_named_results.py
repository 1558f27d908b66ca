"""Outcome bands, Fudge dice and naturals on a phone."""

import json

import pytest
from playwright.sync_api import expect
from support.command import running

pytestmark = pytest.mark.browser
ROLLS = """/set Jab = 2d6 | 10+: in before anyone notices a thing; 7-9: in, but seen; 6-: locked out
She tries the lock, [[Jab]], and finds [[2d6]] coins.
/roll 4dF+Notice to read the room
/roll 3d6 | two sixes: triumph; 6: clean; 4-5: at a cost; 1-3: setback
/roll Jab
/roll 500d20kh1+3 vs 15"""


def test_a_gm_sets_bands_and_a_player_rolls_by_them(browser_of, look):
    with running("demo", "--port", 0, "--workers", 1, "--json") as process:
        demo = json.loads(process.stdout.readline())
        gm = browser_of(base_url=demo["url"])
        player = browser_of(base_url=demo["url"], color_scheme="dark")
        for page, person in zip((gm, player), demo["people"].values(), strict=False):
            page.goto(person["login"])

        gm.goto("/games/1/sheet?ready=fudge")
        gm.get_by_role("button", name="Save the sheet").click()
        gm.get_by_role("link", name="Outcome bands").click()
        gm.get_by_text("Add bands for other dice").click()
        gm.locator("[name=b1-dice]").fill("d8")
        gm.locator("[name=b1-bands]").fill("5+ hit\n1–5 miss")
        gm.get_by_role("button", name="Save the bands").click()
        expect(gm.locator("#wrong")).to_be_in_viewport()
        look(gm, "bands-refused")
        gm.locator("#wrong").fill("5+ hit\n1–4 miss")
        gm.get_by_role("button", name="Save the bands").click()
        player.goto("/games/1/bands")
        expect(player.get_by_text("1 to 4: miss")).to_be_visible()

        player.goto("/threads/1")
        player.locator("textarea[name=text]").fill(ROLLS)
        player.locator(".composer button.main").click()
        expect(player.locator("summary .natural")).to_have_text("Natural 20")
        gm.goto("/threads/1")
        for page, name in ((gm, "named-light"), (player, "named-dark")):
            for each in page.locator("summary:has(.band)").all():
                each.click()
            expect(page.locator(".result .die").get_by_role("img")).to_have_count(4)
            look(page, name)
