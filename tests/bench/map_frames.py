"""Times frames on the largest map: `python tests/bench/map_frames.py [MOVES] [FOLDER]`.

Chromium is a 390-pixel phone at twice the density, with its processor slowed four times.
Each gesture is MOVES touch events. With a folder, screenshots are kept there.
"""

import logging
import math
import os
import shutil
import sys
import threading
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

sys.path.insert(0, str(Path(__file__).parents[1]))

from bench.maps import FIGHT, GROUND, NO_MAIL, add_tokens, painted
from support.composer import tap
from support.maps import put_image
from support.site import new_site
from support.touching import Fingers

from pbp.web.visitor import COOKIE

PHONE = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 2, "has_touch": True}
COUNT_FRAMES = """() => {
  const times = (window.frameTimes = []);
  const count = (time) => frameTimes === times && times.push(time) && requestAnimationFrame(count);
  requestAnimationFrame(count);
}"""


def circling(turn):
    return [(195 + 130 * math.cos(turn), 300 + 130 * math.sin(turn))]


def pinching(turn):
    apart = 80 + 55 * math.sin(turn)
    return [(195 - apart, 300), (195 + apart, 300)]


def rocking(turn):
    return [(300 + 20 * math.sin(turn), 400)]


def resting(turn):
    return [(195 + turn % 1, 300)]


def measure(page, name, gesture, moves):
    fingers = Fingers(page)
    send = fingers.session.send
    send("Performance.enable", {"timeDomain": "threadTicks"})
    send("Emulation.setCPUThrottlingRate", {"rate": 4})

    def spent():
        return {each["name"]: each["value"] for each in send("Performance.getMetrics")["metrics"]}

    fingers.send("touchStart", *gesture(0))
    page.evaluate(COUNT_FRAMES)
    before = spent()
    for move in range(moves):
        fingers.send("touchMove", *gesture(move / 10))
    after, times = spent(), page.evaluate("() => frameTimes")
    fingers.send("touchEnd")
    send("Emulation.setCPUThrottlingRate", {"rate": 1})
    frames = [later - earlier for earlier, later in pairwise(times)]
    script, tasks = (
        1000 * (after[key] - before[key]) / moves for key in ("ScriptDuration", "TaskDuration")
    )
    row = median(frames), quantiles(frames, n=20)[-1], script, tasks
    print(f"{name:22}" + "".join(f"{each:8.1f}" for each in row))


def use(open_as, moves, keep):
    print(f"{'In ms':22}{'median':>8}{'95th':>8}{'script':>8}{'thread':>8}")
    page = open_as("Mira", "")
    page.get_by_role("link", name="Open the map").click()
    expect(page.locator(".map-says")).to_contain_text("Mira is at", timeout=30_000)
    page.wait_for_load_state("networkidle")
    page.get_by_label("To which square").last.fill("E5")
    keep(page, "player")
    measure(page, "a finger at rest", resting, moves)
    measure(page, "panning, close", circling, moves)
    measure(page, "pinching", pinching, moves)
    page.get_by_role("button", name="Show the whole map").click()
    measure(page, "panning, whole", circling, moves)
    page.close()
    page = open_as("GM", "/map/edit")
    for name, chips in (
        ("painting ground", ["Ground", "Slow"]),
        ("painting fog, wide", ["Fog", "Wide brush"]),
        ("a rectangle of fog", ["Rectangle"]),
        ("stretching the grid", ["Grid"]),
    ):
        tap(page, *chips)
        page.locator(".picture-of-map").evaluate("image => image.decode()")
        keep(page, chips[0])
        measure(page, name, rocking if chips == ["Grid"] else circling, moves)


def main(moves=180, folder=None):
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with (
        TemporaryDirectory() as scratch,
        new_site(Path(scratch), NO_MAIL) as site,
        sync_playwright() as playwright,
    ):
        gm, mira = site.fight(FIGHT)
        add_tokens(gm)
        gm.post(f"{GROUND}\n/fog AA1:AZ25 A40:AZ52")
        painted(4000).save(upload := BytesIO(), "JPEG", quality=92)
        put_image(gm, "/threads/1/map", upload.getvalue())
        server = make_server("127.0.0.1", 0, site.app)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.port}"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_as(name, path):
            context = browser.new_context(**PHONE)
            secret = (gm if name == "GM" else mira).client.get_cookie(COOKIE).value
            context.add_cookies([{"name": COOKIE, "value": secret, "url": url}])
            page = context.new_page()
            page.goto(f"{url}/threads/1{path}")
            return page

        use(
            open_as,
            int(moves),
            lambda page, name: folder and page.screenshot(path=Path(folder, f"{name}.png")),
        )
        print(f"The machine's load was {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores.")
        server.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
