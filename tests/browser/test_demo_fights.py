"""The README's first fight, a pool fight and a grid Wheel, played from the demo's seats."""

import json
import re
import textwrap
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.command import running
from support.composer import press_post, tap
from support.smtp import eventually

pytestmark = pytest.mark.browser

BRAWL = """
title = "Two thugs"
[pool]
defence = "reserve"
[[fighter]]
name = "Mira"
side = "Friends"
pool = 4
[[fighter]]
name = "Kiko"
side = "Friends"
[[fighter]]
name = "Tall thug"
side = "Thugs"
npc = true
tactic = "reckless"
[[fighter]]
name = "Short thug"
side = "Thugs"
npc = true
pool = 2
tactic = "defensive"
"""
ROOFS = """
title = "Across the roofs"
skills = ["Athletics"]
[wheel]
anchor = "The fire spreads"
beats = ["The laundry catches."]
seconds = 2
grid = {size = [8, 6], tails = 2, slow = ["B2", "B3"], blocked = ["D1", "D2"], opposed = ["C5"]}
[[fighter]]
name = "Mira"
at = "A1"
[[fighter]]
name = "Old Tomas"
at = "A5"
skills = {Athletics = 4}
"""


@contextmanager
def demo(page, folder, toml=None):
    if toml:
        (folder / "fight.toml").write_text(toml)
    with running("demo", *folder.glob("fight.toml"), "--port", 0, "--json") as process:
        page.goto(json.loads(process.stdout.readline())["people"]["Mira"]["login"])
        yield


def post_as(page, seat, text):
    page.get_by_label("Demo seats").get_by_role("link", name=seat).click()
    page.locator("#text").fill(text)
    press_post(page)


def test_the_readmes_first_fight(tmp_path, browser_of, look):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    mira, tomas = map(textwrap.dedent, re.findall(r"   ```\n(.*?)\n   ```", readme, re.S))
    page = browser_of()
    with demo(page, tmp_path):
        post_as(page, "Mira", mira)
        expect(page.locator(".gamble")).to_contain_text("Needed 6 or less")
        post_as(page, "Old Tomas", tomas)
        expect(page.get_by_role("img", name="is in Turn 2 of 4")).to_be_visible()
        page.locator("#post-1").evaluate("post => post.scrollIntoView()")
        for whole in ("#glance", "#post-1", "#post-3 .world"):
            expect(page.locator(whole)).to_be_in_viewport(ratio=0.99)
        look(page, "demo")
        page.emulate_media(color_scheme="dark")
        look(page, "demo-dark")
        page.get_by_role("link", name="Mail").click()
        eventually(lambda: page.reload() and page.get_by_text("The keel clips").count())
        look(page, "demo-mail")


def test_a_pool_fight_without_javascript(tmp_path, browser_of):
    page = browser_of(java_script_enabled=False)
    with demo(page, tmp_path, BRAWL.replace("pool = 4", "pool = 10")):
        for _ in range(12):
            page.goto(page.url.partition("#")[0])
            if not (awaited := page.locator(".demo a:has(i)")).count():
                break
            awaited.first.click()
            target = page.locator(".track.side-1:not(.out) strong").first.inner_text()
            tap(page, "Attack", target)
            page.get_by_role("button", name="Post", exact=True).click()
        expect(page.locator(".told-result")).to_have_count(1)


def test_a_round_is_sealed_and_then_shown_worked_out(tmp_path, browser_of, look):
    page = browser_of()
    with demo(page, tmp_path, BRAWL):
        post_as(page, "Mira", "I pick up a stool.\n/attack tall guard 2")
        expect(page.get_by_text("Your secret move")).to_be_visible()
        page.get_by_role("link", name="Kiko").click()
        expect(page.locator("#post-2")).not_to_contain_text("guard 2")
        post_as(page, "Kiko", "/guard")
        expect(page.locator(".result.round")).to_contain_text(
            "Mira attacks Tall thug, holding back 2"
        )
        look(page, "pool")
        page.get_by_role("link", name="GM").click()
        page.goto(page.url.replace("/threads/1", "/games/1/fights/new?preset=brawl"))
        look(page, "setup-pool")


def test_a_wheel_with_a_grid(tmp_path, browser_of, look):
    page = browser_of()
    with demo(page, tmp_path, ROOFS):
        post_as(page, "Mira", "/move H6")
        expect(page.get_by_role("alert")).to_contain_text("10 tails of reach left")
        post_as(page, "Mira", "/move c2")
        expect(page.locator(".legend")).to_contain_text("Mira at C2, with 6 tails left")
        post_as(page, "Old Tomas", "/move C5")
        expect(page.get_by_role("alert")).to_contain_text("opposed")
        post_as(page, "Old Tomas", "/move C5 with Athletics")
        expect(page.locator(".legend")).to_contain_text("Old Tomas at C5, with 10 tails left")
        expect(page.get_by_text("The laundry catches.")).to_be_visible()
        look(page, "grid")
        page.get_by_role("link", name="GM").click()
        page.get_by_role("link", name="Hidden beats").click()
        look(page, "beats")
