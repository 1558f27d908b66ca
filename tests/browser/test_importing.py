"""A GM imports a file that is too large for one request, on a phone, from a running site."""

import json
import os
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from support.command import line_with, running
from support.exports import ANA, BEN, channel, message, proxied
from support.tour import picture

pytestmark = pytest.mark.browser

SAID = [
    message(1, ANA, "*Rain* drums on the roof of the Drowned Teahouse."),
    message(2, proxied("Vex", avatarUrl="media/vex.png"), "“I know who did it. ||The mayor.||”"),
    message(3, BEN, "The map:", attachments=[{"url": "media/map.png", "fileName": "map.png"}]),
]


def test_a_large_zip_is_sent_previewed_imported_and_taken_back(browser_of, look, tmp_path):
    with ZipFile(file := tmp_path / "The table - Play - the-tavern [816000].zip", "w") as archive:
        archive.writestr("the-tavern.json", channel(SAID))
        for name in ("vex", "map"):
            archive.writestr(f"media/{name}.png", picture())
        archive.writestr("media/song.mp3", os.urandom(22 * 1024**2))
    with running("demo", "--json", "--port", 0) as server:
        demo = json.loads(line_with('"token"', server))
        page = browser_of()
        page.goto(demo["people"]["GM"]["login"])
        page.goto(f"{demo['url']}/games/1")
        page.get_by_role("link", name="Import", exact=True).click()
        look(page, "import-choose")
        page.get_by_label("The file").first.set_input_files(file)
        page.get_by_role("button", name="Preview").click()
        expect(page.get_by_text("3 posts in 1 thread")).to_be_visible(timeout=60_000)
        look(page, "import-preview")
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_text("Imported from Discord")).to_be_visible(timeout=60_000)
        done = page.url
        page.get_by_role("link", name="Say who is who").click()
        page.locator("summary", has_text="Ana").click()
        look(page, "import-who")
        page.get_by_role("button", name="Hand over").first.click()
        expect(page.get_by_text("Pass this link on to Ana")).to_be_visible()
        page.goto(f"{demo['url']}/games/1")
        page.get_by_role("link", name="the-tavern").click()
        look(page, "import-thread")
        page.goto(done)
        page.get_by_text("Take this import back").click()
        page.get_by_role("button", name="Take it back").click()
        expect(page.get_by_text("This import was taken back")).to_be_visible(timeout=60_000)
