"""A GM orders a game on a phone, with no JavaScript."""

import json

import pytest
from playwright.sync_api import expect
from support.command import running

pytestmark = pytest.mark.browser


def test_chapters_are_made_ordered_and_filled_by_touch(browser_of):
    with running("demo", "--port", 0, "--workers", 1, "--json") as process:
        demo = json.loads(process.stdout.readline())
        gm = browser_of(base_url=demo["url"], java_script_enabled=False, has_touch=True)
        gm.goto(demo["people"]["GM"]["login"])
        gm.goto("/games/1/chapters")
        for title in ("The fall", "Prologue"):
            gm.get_by_label("Title").fill(title)
            gm.get_by_role("button", name="Add the chapter").tap()
        gm.get_by_label("Move Prologue earlier").tap()
        expect(gm.locator(".ordering strong")).to_have_text(["Prologue", "The fall"])
        gm.get_by_role("link", name="Other scenes").tap()
        gm.get_by_role("checkbox").first.tap()
        gm.get_by_label("Move those ticked").select_option(label="The fall")
        gm.get_by_role("button", name="Move").tap()
        expect(gm.locator("[id^=in-]:has-text('The fall') + ul")).to_contain_text(
            "The falling airship"
        )
