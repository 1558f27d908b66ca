import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

PHONE, DESK = {"width": 390, "height": 844}, {"width": 1280, "height": 900}


@pytest.fixture(scope="session")
def chromium():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    assert path, "The browser tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def browser_of(request, chromium):
    """Opens one person's own browser. Any script or policy error in it fails the test."""
    assert request.node.get_closest_marker("browser"), "make test must not need a browser"
    contexts, errors = [], []

    def open_one(zone="UTC", **options):
        contexts.append(chromium.new_context(viewport=PHONE, timezone_id=zone, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and errors.append(said.text))
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def look():
    """Checks that a page fits a phone and is accessible. SCREENSHOTS=folder keeps pictures."""

    def at(page, name):
        for size in (DESK, PHONE):
            page.set_viewport_size(size)
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder) / f"{name}-{size['width']}.png", full_page=True)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name
        found = Axe().run(page)
        assert not found.violations_count, f"{name}: {found.generate_report()}"

    return at
