"""A map as it stood at each post. A post that changes it stores only the difference."""

from functools import reduce

import msgspec

from pbp.common.value import as_json
from pbp.games.seats import Visit
from pbp.rules.map.fog import SeenMap, seen_in_the_past
from pbp.rules.map.model import Map
from pbp.rules.map.patches import Patch, between, patched
from pbp.rules.posting import Posting
from pbp.rules.state import Scene
from pbp.store.tables.maps import MapVersion
from pbp.store.tables.threads import Thread

WHOLE_EVERY = 40
"""Rows. No more than these are read to show any post's map."""

_read_patch = msgspec.json.Decoder(Patch).decode


def record(thread: Thread, before: Scene, posting: Posting) -> None:
    old, new = _in_play(before), _in_play(posting.scene)
    if old == new:
        return
    rows = MapVersion.select(MapVersion.depth).where(MapVersion.thread == thread.id)
    last = rows.order_by(MapVersion.post.desc()).first() if old and new else None
    depth = (last.depth + 1) % WHOLE_EVERY if last else 0
    MapVersion.add(
        thread=thread.id,
        post=posting.number,
        began=new and new.began,
        depth=depth,
        patch=as_json(between(old if depth else None, new)),
    )


def seen_at(at: Visit, post: int | None) -> SeenMap | None:
    """The map just after this post, or with None as it is now."""
    if post is None or post >= at.thread.version:
        return at.map
    if not (then := _map_at(at.thread.id, post)):
        return None
    latest = at.scene.map
    if not latest or latest.began != then.began:
        rows = MapVersion.select(MapVersion.post).where(
            MapVersion.thread == at.thread.id, MapVersion.began == then.began
        )
        latest = _map_at(at.thread.id, rows.order_by(MapVersion.post.desc()).get().post)
    assert latest
    return seen_in_the_past(at.seat.person, then, latest)


def _in_play(scene: Scene) -> Map | None:
    """What a GM tries out while a fight is in set-up is no part of its history."""
    return None if scene.fight and scene.fight.status == "setup" else scene.map


def _map_at(thread_id: int, post: int) -> Map | None:
    rows = MapVersion.select().where(MapVersion.thread == thread_id, MapVersion.post <= post)
    latest = list(rows.order_by(MapVersion.post.desc()).limit(WHOLE_EVERY))
    needed = latest[: latest[0].depth + 1] if latest else []
    return reduce(patched, (_read_patch(each.patch) for each in reversed(needed)), None)
