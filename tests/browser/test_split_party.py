"""A private thread and an aside, by tapping on a phone."""

import json

import pytest
from playwright.sync_api import expect
from support.command import running

pytestmark = pytest.mark.browser


def test_a_party_splits_and_meets_again(browser_of, look):
    with running("demo", "--port", 0, "--workers", 1, "--json") as process:
        demo = json.loads(process.stdout.readline())
        name = list(demo["people"])[1]
        gm, insider, outsider = pages = [browser_of(base_url=demo["url"]) for _ in range(3)]
        for page, person in zip(pages, demo["people"].values(), strict=False):
            page.goto(person["login"])

        gm.goto("/games/1/threads/new")
        gm.get_by_label("Title").fill("The cellar")
        gm.get_by_label("First post").fill("The stair gives way under you.")
        gm.get_by_text("Only for some players").click()
        gm.get_by_label(name, exact=True).check()
        look(gm, "private-new")
        gm.get_by_role("button", name="Start the thread").click()
        expect(gm.get_by_text(f"Only {name} and the GMs see this thread.")).to_be_visible()
        thread = gm.url
        assert outsider.goto(thread).status == 404

        gm.locator("#text").fill("Something breathes in the dark.")
        gm.get_by_text("Dice, whispers and more").click()
        gm.get_by_role("radio", name="Talk").check()
        aside = gm.locator(".offer", has=gm.locator("[value=aside]"))
        aside.get_by_label("Aside", exact=True).check()
        aside.get_by_label(name, exact=True).check()
        aside.get_by_label("What only they read").fill("You know that cough.")
        look(gm, "aside-form")
        gm.get_by_role("button", name="Post", exact=True).click()
        expect(gm.locator("#post-2")).to_be_visible()
        insider.goto(thread)
        expect(insider.locator("#post-2 .hushed")).to_contain_text(f"only for {name} and the GMs")
        look(insider, "aside")

        gm.locator("#heading").get_by_role("link", name="Who can see it").click()
        gm.get_by_label("Open it to everyone").check()
        look(gm, "private-members")
        gm.get_by_role("button", name="Save").click()
        expect(gm.locator("#post-2")).to_be_visible()
        outsider.goto(thread)
        expect(outsider.locator("#post-2 .prose")).to_have_text("Something breathes in the dark.")
