"""A game's sheet and a character's page, by tapping on a phone."""

import json

import pytest
from playwright.sync_api import expect
from support.command import running

pytestmark = pytest.mark.browser
LONG = "Unwaveringdeterminationinthefaceofoverwhelmingodds"


def test_a_gm_lays_out_a_sheet_and_a_player_lives_in_it(browser_of, look):
    with running("demo", "--port", 0, "--workers", 1, "--json") as process:
        demo = json.loads(process.stdout.readline())
        gm = browser_of(base_url=demo["url"])
        player = browser_of(base_url=demo["url"], color_scheme="dark")
        for page, person in zip((gm, player), demo["people"].values(), strict=False):
            page.goto(person["login"])

        gm.goto("/games/1/sheet?ready=duel")
        gm.get_by_label("Add a field to Standing").click()
        new = gm.get_by_role("group", name="A new field")
        expect(new).to_be_in_viewport()
        new.get_by_label("Name").fill(LONG)
        new.get_by_label("Starts as").fill("999999999/999999999")
        look(gm, "game-sheet")
        new.get_by_label("Name").press("Enter")
        expect(gm.get_by_text("Saved.")).to_be_visible()

        player.goto("/threads/1")
        player.get_by_role("link", name="’s sheet").first.click()
        gm.goto(player.url)
        gm.get_by_text("Award XP").click()
        gm.locator("#award").get_by_label("XP").fill("5")
        gm.get_by_label("For what").fill("the rescue")
        gm.get_by_role("button", name="Award it").click()
        gm.get_by_text("Add a condition").click()
        gm.get_by_label("What lasts").fill("A broken collarbone")
        gm.get_by_role("button", name="Add the condition").click()

        player.reload()
        resolve = player.locator(".stat", has_text="Resolve")
        resolve.locator("summary").click()
        resolve.get_by_label("By").fill("2")
        resolve.get_by_role("button", name="Take off").click()
        expect(resolve.locator("progress")).to_have_attribute("value", "3")
        player.get_by_text("Spend XP").click()
        player.locator("#spend").get_by_label("XP").fill("9")
        player.get_by_label("What it buys").select_option(label="Renown, now 0")
        player.get_by_label("It becomes").fill("1")
        player.get_by_role("button", name="Spend it").click()
        expect(player.locator("#spend .bad")).to_be_in_viewport()
        resolve.locator("summary").click()
        look(player, "sheet-refused")
        player.locator("#spend").get_by_label("XP").fill("2")
        player.get_by_role("button", name="Spend it").click()
        expect(player.locator("#xp")).to_contain_text("Renown 0 → 1")

        gm.reload()
        look(gm, "sheet")
        player.get_by_role("link", name="Change fields").click()
        look(player, "sheet-fields")

        plain = browser_of(base_url=demo["url"], java_script_enabled=False)
        plain.context.add_cookies(gm.context.cookies())
        plain.goto("/games/1/sheet")
        for _ in range(2):
            plain.get_by_label("Move Coin up").click()
        plain.get_by_role("button", name="Save the sheet").click()
        expect(plain.locator("[name=s0f1-name]")).to_have_value("Coin")

        gm.goto("/games/1/characters/new")
        gm.get_by_label("Name").fill(LONG)
        gm.get_by_label("Played by").select_option("npc")
        gm.get_by_role("button", name="Save").click()
        gm.get_by_label("Resolve: 5/5").check()
        gm.get_by_role("button", name="Save what they see").click()
        look(gm, "npc-sheet")
        player.goto(gm.url)
        expect(player.locator(".stat")).to_have_text(["Resolve 5/5"])
        look(player, "npc-revealed")
