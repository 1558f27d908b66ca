"""Fights in set-up, which a GM may begin in a scene. Their own threads are then put away."""

from pbp.games.seats import Seat
from pbp.rules.cast import Prepared
from pbp.rules.fight.succession import Succession
from pbp.rules.state import whole_setup
from pbp.rules.stored import read_scene
from pbp.store.tables.threads import Thread

_MOST_OFFERED = 30


def prepared_for(seat: Seat) -> list[Prepared]:
    """The latest first."""
    if not seat.is_gm:
        return []
    threads = Thread.select().where(Thread.game == seat.game.id, Thread.status == "setup")
    scenes = ((each.id, read_scene(each.scene)) for each in threads.order_by(Thread.id.desc()))
    return [
        Prepared(n, whole_setup(each.fight, each.scripts), each.map)
        for n, each in scenes
        if each.fight
    ]


def scenes_with_room(seat: Seat) -> list[Thread]:
    """Where a GM might begin one: the liveliest scenes that have no fight under way."""
    scenes = Thread.select(Thread.id, Thread.title).where(
        Thread.game == seat.game.id, Thread.status.in_(["story", "over"]), ~Thread.is_archived
    )
    return list(scenes.order_by(Thread.updated_at.desc()).limit(_MOST_OFFERED))


def follow(scene: Thread, succession: Succession) -> None:
    """One that is put away is hidden as a deleted one is, but only an undo brings it back."""
    for start in succession.undone:
        _set_place(start.prepared, None)
    if succession.started:
        _set_place(succession.started.prepared, scene.id)


def _set_place(prepared: int | None, scene: int | None) -> None:
    if prepared:
        Thread.update(deleted=bool(scene), begun_in=scene).where(Thread.id == prepared).execute()
