"""Times the largest map: `python tests/bench/maps.py [ROUNDS] [FOLDER]`.

It is 52 by 52, with 50 portraits, terrain, fog and a 4,000-pixel picture.
Times are the processor's. With a folder, the pictures are kept there.
"""

import random
import sys
import time
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from PIL import Image, ImageDraw

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.maps import put_image
from support.site import new_site

from pbp.games.seats import visit
from pbp.mail.outgoing.mailed_map import pictures_for
from pbp.store.database import connected

FIGHT = '[wheel]\n[wheel.grid]\nsize = [52, 52]\n[[fighter]]\nname = "Mira"\nat = "C3"\n'
GROUND = "/terrain blocked H1:H20 J30:AD30\n/terrain slow M5:T12\n/terrain opposed B24:F27"
CHANCE = random.Random(1)
NO_MAIL = SimpleNamespace(url="")


def painted(side):
    """Broad shapes and fine grain, so that it is as hard to compress as a real one."""
    channels = [Image.effect_noise((12, 12), 45).resize((side, side)) for _ in range(3)]
    grain = Image.effect_noise((side, side), 40).convert("RGB")
    return Image.blend(Image.merge("RGB", channels), grain, 0.2)


def portrait():
    face = Image.new("RGB", (256, 256), tuple(CHANCE.randrange(40, 160) for _ in range(3)))
    pen = ImageDraw.Draw(face)
    pen.circle((128, 260), 100, tuple(CHANCE.randrange(256) for _ in range(3)))
    pen.circle((128, 110), 62, (226, 184, 150))
    for x in (104, 152):
        pen.circle((x, 104), 8, "black")
    return face


def add_tokens(gm):
    squares = {}
    for number in range(49):
        name = f"Raider {number + 1}"
        made = gm.api("/games/1/characters", {"name": name, "npc": True}).json["id"]
        put_image(gm, f"/games/1/characters/{made}/portrait", portrait())
        anywhere = f"{CHANCE.choice('IKLMNOPQRSTUVWXYZ')}{CHANCE.randrange(1, 30)}"
        squares[name] = "E5" if number < 5 else "F8" if number < 7 else anywhere
    assert gm.api("/threads/1/map", {"tokens": squares}, "PATCH").status_code == 204


def timed(work):
    start = time.process_time()
    made = work()
    return 1000 * (time.process_time() - start), made


def for_mail():
    with connected():
        at = visit(1, 2)
        return b"".join(each.content for each in pictures_for(at, at.map))


def main(rounds=9, folder=None):
    with TemporaryDirectory() as scratch, new_site(Path(scratch), NO_MAIL) as site:
        gm, mira = site.fight(FIGHT)
        add_tokens(gm)
        gm.post(f"{GROUND}\n/fog AA1:AZ25 A40:AZ52")
        painted(4000).save(upload := BytesIO(), "JPEG", quality=92)
        put_image(gm, "/threads/1/map", upload.getvalue())
        print(f"The upload has {len(upload.getvalue()) / 1e6:.1f} MB.")
        print(f"For mail, with its picture and portraits to prepare: {timed(for_mail)[0]:.0f} ms")
        elapsed, page = timed(lambda: mira.api("/threads/1/map/picture.jpg").data)
        print(f"For a page, once for each fog: {elapsed:.0f} ms, {len(page) // 1000} kB")
        works = {
            "mail.jpg": for_mail,
            "map.png": lambda: mira.api("/threads/1/map.png").data,
            "player.json": lambda: mira.api("/threads/1/map").data,
            "gm.json": lambda: gm.api("/threads/1/map").data,
        }
        times = {name: [] for name in works}
        for turn in range(int(rounds)):
            gm.post(f"/place Raider 49: J{turn % 25 + 1}")  # So that nothing drawn is reused.
            for name, work in works.items():
                times[name].append(timed(work))
        for name, runs in times.items():
            made = runs[-1][1]
            print(f"{name}: {median(each for each, _ in runs):.0f} ms, {len(made) // 1000} kB")
            if folder:
                Path(folder, name).write_bytes(made)


if __name__ == "__main__":
    main(*sys.argv[1:])
