"""Costs on a small site and a large one: python tests/bench/large_site.py [GAMES]

One game is played through the site, and its rows are then copied. Each copy has 2 people, a running
fight and 100 posts. The default of 10,000 makes 1,000,000 posts. SQLite only.
"""

import sys
import time
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))
from beside_spirit import POST
from support.site import DUEL, Site

from pbp import clock
from pbp.play.deadlines import ring_due_clocks
from pbp.settings import Settings
from pbp.store.database import connected, db, open_database, writing
from pbp.store.forum import SearchText
from pbp.store.migrating import migrate
from pbp.store.people import Account, Character, Game, Member
from pbp.store.schedule import Bookmark, Notice, Wait
from pbp.store.threads import Appearance, Draw, Post, Record, Thread

FIGHT = f'deadline = "48h"{DUEL}npc = true'
APART = 1000
"""How far each copy's ids are from the last one's."""
LONGEST = 20_000
PLAYER = f"""'"player":2', '"player":' || (2 + n * {APART})"""
REWRITTEN = {
    "email": "n || email",
    "scope": f"'game' || (1 + n * {APART})",
    **{name: f"replace({name}, {PLAYER})" for name in ("scene", "sheet", "step")},
}
PAGES = [
    *("/", "/desk", "/account", "/admin", "/games", "/games/1", "/games/1/people"),
    *("/games/1/characters/1", "/search?q=rider", "/search?q=lantern+nowhere"),
    *(f"/threads/1{page}" for page in ("", "?from=30", "/rolls", "/recap", "/story", "/version")),
    *("/api/v1/me", "/api/v1/games/1", "/api/v1/threads/1", "/api/v1/threads/1/posts"),
]


def copy(table, times, changed, where="1"):
    columns = [field.column_name for field in table._meta.sorted_fields]
    values = ", ".join(changed.get(name, f'"{name}"') for name in columns)
    names = ", ".join(f'"{name}"' for name in columns)
    db.execute_sql(
        f"WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies LIMIT {times}),"
        f' first AS MATERIALIZED (SELECT * FROM "{table._meta.table_name}" WHERE {where})'
        f' INSERT INTO "{table._meta.table_name}" ({names})'
        f" SELECT {values} FROM copies CROSS JOIN first"
    )


def grow(games):
    tables = (Account, Game, Member, Character, Thread, Post, SearchText, Record, Draw, Appearance)
    with connected(), writing():
        for table in (*tables, Wait, Bookmark):
            ids = [name for name in table._meta.columns if name == "id" or name.endswith("_id")]
            moved = {name: f"{name} + n * {APART}" for name in ids}
            copy(table, games - 1, moved | REWRITTEN, "number <= 100" if table is Post else "1")
            if table is Post:
                SearchText.delete().where(SearchText.post > 100).execute()


def lengthen():
    with connected(), writing():
        last = Thread.get_by_id(1).version
        changed = {"id": "NULL", "number": f"{last} + n"}
        copy(Post, LONGEST - last, changed, "thread_id = 1 AND number = 50")
        Thread.update(version=LONGEST, latest=LONGEST).where(Thread.id == 1).execute()


def timed(act, times=15):
    def once():
        started = time.perf_counter()
        act()
        return (time.perf_counter() - started) * 1000

    return median(once() for _ in range(times))


def costs(site, gm, numbers):
    def get(path):
        answer = gm.client.get(path, headers={"Authorization": f"Bearer {gm.token}"})
        assert answer.status_code == 200, path

    found = {path: timed(lambda path=path: get(path)) for path in PAGES}
    found["a post with a roll"] = timed(lambda: gm.post(f"{next(numbers)} [[d20]] {POST}"))
    with connected():
        Notice.delete().execute()
    return found | {"a tick with nothing due": timed(site.tick)}


def ring_all():
    with connected():
        due_at = clock.now() - 48 * 3600 - 60
        with writing():
            waits = Wait.update(started_at=due_at, since=due_at, wake_at=due_at).execute()
        seconds = timed(ring_due_clocks, times=1) / 1000
        return f"{waits:,} deadlines made {Notice.select().count():,} notices in {seconds:.1f} s"


def main(folder, games):
    settings = Settings(folder, base_url="http://localhost")
    open_database(settings)
    with connected():
        migrate()
    site, numbers = Site(settings, None), count()
    gm, mira = site.fight(FIGHT)
    for _ in range(99):
        mira.post(f"{next(numbers)} {POST}")
    small = costs(site, gm, numbers)
    grow(games)
    lengthen()
    large = costs(site, gm, numbers)
    print(f"{'ms':28} {'1 game':>8} {games:8,} {'times':>6}")
    for name, was in small.items():
        print(f"{name:28} {was:8.2f} {large[name]:8.2f} {large[name] / was:6.1f}")
    print(ring_all())


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 10_000)
