"""Leaving, handing over, deleting and restoring, on a phone."""

import json

import pytest
from playwright.sync_api import expect
from support.command import running
from support.tour import picture

pytestmark = pytest.mark.browser


@pytest.fixture
def people(browser_of):
    """The GM and the first two players, each at the demo's fight."""
    with running("demo", "--port", 0, "--workers", 1, "--json") as process:
        demo, pages = json.loads(process.stdout.readline()), []
        for person in list(demo["people"].values())[:3]:
            pages.append(browser_of(base_url=demo["url"]))
            pages[-1].goto(person["login"])
        yield pages


def test_a_gm_hands_over_the_fighter_of_someone_who_left(people, look):
    gm, leaver, _ = people
    leaver.goto("/games/1")
    leaver.get_by_text("Leave this game").click()
    leaver.get_by_role("button", name="Leave").click()
    gm.reload()
    expect(gm.get_by_text("Leaving is not defeat")).to_be_visible()
    look(gm, "left")
    gm.goto("/games/1/characters/1/edit")
    look(gm, "left-sheet")
    gm.get_by_label("Played by").select_option("3")
    gm.get_by_role("button", name="Save").click()
    gm.goto("/threads/1")
    expect(gm.locator("article").last).to_contain_text(" plays ")


def test_what_is_deleted_is_listed_and_restored(people, look):
    gm, writer, _ = people
    writer.locator("textarea[name=text]").fill("The rigging sings.")
    writer.get_by_role("button", name="Post", exact=True).click()
    expect(writer.locator("#post-2")).to_be_visible()
    gm.goto("/threads/1/posts/2/delete")
    gm.get_by_role("button", name="Delete the prose").click()
    writer.reload()
    writer.get_by_role("link", name="Your words").click()
    expect(writer.get_by_label("The words")).to_have_value("The rigging sings.")
    look(writer, "deleted-words")

    gm.goto("/games/1/characters/1")
    file = {"name": "teal.png", "mimeType": "image/png", "buffer": picture()}
    gm.get_by_label("Portrait").set_input_files(file)
    gm.get_by_role("button", name="Use this portrait").click()
    for path in ("games/1/images", "threads/1/delete", "games/1/delete"):
        gm.goto(f"/{path}")
        look(gm, path.replace("/", "-"))
    gm.evaluate(
        "(src) => document.body.append(Object.assign(new Image(), { src, alt: 'A lost map' }))",
        f"/images/{'0' * 24}.webp",
    )
    expect(gm.get_by_alt_text("A lost map")).to_have_js_property("naturalWidth", 280)
    gm.get_by_label("Type its title").fill("A game to try")
    gm.get_by_role("button", name="Delete the game").click()
    look(gm, "deleted-game")
    gm.get_by_role("button", name="Restore").click()
    expect(gm.get_by_role("heading", name="Scenes and fights")).to_be_visible()
