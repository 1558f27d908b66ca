"""Setting up each preset on a phone, for a party of four in a game with a large cast."""

import json

import pytest
from playwright.sync_api import expect
from support.command import running

from pbp.rules.systems import SYSTEMS
from pbp.threads.presets import NAMED

pytestmark = pytest.mark.browser

PARTY = ["Mira", "Old Tomas", "Kiko", "Maximiliana Featherstonehaugh-Cholmondeley of the Marsh"]
FOES = ["Captain Sable", "Sergeant Bo", "The Drowned Abbot of the Ninth Lantern", "Ox", "Wen"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    fighters = [f'name = "{name}"\nside = "Crew"' for name in PARTY]
    fighters += [f'name = "{name}"\nside = "Foes"\nnpc = true' for name in FOES]
    file = tmp_path_factory.mktemp("presets") / "fight.toml"
    file.write_text("\n[[fighter]]\n".join(["[duel]", *fighters]))
    with running("demo", file, "--port", 0, "--workers", 1, "--json") as process:
        yield json.loads(process.stdout.readline())


def open_preset(demo, browser_of, preset, **options):
    gm = browser_of(base_url=demo["url"], **options)
    gm.goto(demo["people"]["GM"]["login"])
    gm.goto(f"/games/1/fights/new?preset={preset}")
    return gm


@pytest.mark.parametrize("preset", NAMED)
def test_a_preset_takes_two_screens_with_the_scene_and_forecast_in_the_first(
    demo, browser_of, look, preset
):
    gm = open_preset(demo, browser_of, preset)
    height = gm.evaluate("document.documentElement.scrollHeight")
    assert height <= 2 * gm.viewport_size["height"]
    expect(gm.get_by_label("Set the scene")).to_be_in_viewport(ratio=1)
    if any(preset in each.setting_up.presets for each in SYSTEMS.values() if each.forecasting):
        expect(gm.locator(".at-a-glance")).to_be_in_viewport(ratio=1)
    look(gm, f"preset-{preset}")


def test_characters_are_tapped_in_and_out_without_javascript(demo, browser_of):
    gm = open_preset(demo, browser_of, "boss-fight", java_script_enabled=False)
    gm.get_by_label("Set the scene").fill("The bell stops.")
    foes = gm.locator("#side-1")
    foes.get_by_role("button", name="Remove this fighter").click()
    foes.get_by_role("button", name="Add Captain Sable").click()
    expect(foes.get_by_label("Name", exact=True)).to_have_value("Captain Sable")
    expect(gm.locator(".at-a-glance")).to_contain_text("Captain Sable")
    gm.get_by_role("button", name="Begin the fight").click()
    expect(gm.locator("#post-1")).to_contain_text("The bell stops.")


def test_quick_taps_change_the_sides_in_place_and_keep_what_was_typed(demo, browser_of, look):
    gm = open_preset(demo, browser_of, "boss-fight")
    gm.evaluate("window.isSamePage = true")
    foes = gm.locator("#side-1")
    foes.get_by_role("button", name="Remove this fighter").click()
    expect(foes.locator(".member")).to_have_count(0)
    foes.evaluate("""(side) => {
      const tap = (name) => side.querySelector(`[aria-label="Add ${name}"]`).click();
      ["Ox", "Ox", "Wen"].forEach(tap);
      side.querySelector("[name=s1-name]").value = "Smugglers";
      side.querySelector("[name=s1-name]").dispatchEvent(new Event("change", { bubbles: true }));
    }""")
    expect(foes.locator(".member")).to_have_count(2)
    expect(gm.locator(".at-a-glance")).to_contain_text("Smugglers")
    foes.get_by_role("button", name="Someone new").click()
    expect(foes.get_by_label("Name", exact=True).last).to_be_focused()
    gm.keyboard.type("The Heron")
    assert gm.evaluate("window.isSamePage")
    look(gm, "preset-tapped")
    gm.reload()
    expect(foes.get_by_label("Name", exact=True).nth(1)).to_have_value("Wen")


def test_a_tap_that_does_not_reach_the_site_says_so_and_loses_nothing(demo, browser_of):
    gm = open_preset(demo, browser_of, "boss-fight")
    gm.get_by_label("Set the scene").fill("The bell stops.")
    add_ox = gm.locator("#side-1").get_by_role("button", name="Add Ox")
    gm.context.set_offline(True)
    add_ox.click()
    expect(gm.get_by_role("alert")).to_contain_text("Tap again")
    gm.context.set_offline(False)
    add_ox.click()
    gm.get_by_role("button", name="Begin the fight").click()
    expect(gm.locator("#post-1")).to_contain_text("The bell stops.")
    expect(gm.locator(".sides")).to_contain_text("Ox")


def test_the_forecast_follows_the_form_and_opens_in_full(demo, browser_of, look):
    gm = open_preset(demo, browser_of, "boss-fight", color_scheme="dark")
    gm.locator("[name=s1f0-name]").fill("The Heron")
    gm.keyboard.press("Tab")
    expect(gm.locator(".at-a-glance")).to_contain_text("The Heron")
    expect(gm.get_by_text("on average")).to_be_hidden()
    look(gm, "preset-dark")
    gm.get_by_text("The forecast", exact=True).click()
    expect(gm.get_by_text("on average")).to_be_visible()
    look(gm, "preset-forecast")
