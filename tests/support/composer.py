"""Using the composer in a Playwright page."""

from playwright.sync_api import expect


def tap(page, *labels):
    """Taps chips of the move's form by their whole words. Those of other moves are hidden."""
    for label in labels:
        page.get_by_label(label, exact=True).locator("visible=true").click()


def press_post(page):
    """Waits for the answer, which comes with no new page."""
    page.locator("#composer").evaluate("form => (form.dataset.sent = '')")
    page.get_by_role("button", name="Post", exact=True).click()
    expect(page.locator("#composer[data-sent]")).to_have_count(0, timeout=15_000)
    expect(page.locator("article:focus, #refusal:focus")).to_have_count(1, timeout=15_000)


def tick(page, question, *labels):
    group = page.get_by_role("group", name=question).locator("visible=true")
    for label in labels:
        group.get_by_label(label, exact=True).click()


def open_extras(page, heading, *labels):
    page.get_by_role("button", name="Dice, whispers and more").click()
    tap(page, heading, *labels)
