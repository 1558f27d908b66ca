"""Fingers on a map in Chromium, as the touch events that a phone sends."""

from pbp.rules.map.squares import read_square


class Fingers:
    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)

    def send(self, kind, *places):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def drag(self, *paths, steps=4):
        """Each path is one finger's start and end."""
        self.send("touchStart", *(start for start, _ in paths))
        for step in range(1, steps + 1):
            self.send("touchMove", *(along(*path, step / steps) for path in paths))
        self.send("touchEnd")

    def tap(self, place):
        self.send("touchStart", place)
        self.send("touchEnd")


def along(start, end, fraction):
    return [one + (other - one) * fraction for one, other in zip(start, end, strict=True)]


def box_of(page, selector):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(selector).bounding_box()


def on_screen(page, square, within=0.5):
    """Where a square's middle is now, or with `within=0` its first corner."""
    box = box_of(page, ".world-of-map")
    side = box["width"] / page.locator(".pointing").evaluate("svg => svg.viewBox.baseVal.width")
    column, row = read_square(square)
    return box["x"] + (column + within) * side, box["y"] + (row + within) * side
