"""What happens as a wait goes on, and when. Each alarm rings once."""

from typing import Literal, NamedTuple

from pbp.notify.hours import Hours
from pbp.rules.duel.standing import is_rotating
from pbp.rules.lengths import DAY
from pbp.rules.state import Scene
from pbp.store.schedule import Wait


class Alarm(NamedTuple):
    at: int
    name: str
    does: Literal["open", "remind", "deadline", "late"]


def alarms_ahead(wait: Wait, scene: Scene, hours: Hours) -> list[Alarm]:
    """Those that have not rung, soonest first."""
    start, length = wait.started_at, wait.length
    if length:
        due = start + length
        found = [
            Alarm(due, "deadline", "deadline"),
            Alarm(due + max(length, DAY), "last", "remind"),
        ]
        if warning := hours.time_to_warn(start, due):
            found.append(Alarm(warning, "warning", "remind"))
    else:
        found = [
            Alarm(start + 3 * DAY, "first", "remind"),
            Alarm(start + 7 * DAY, "last", "remind"),
            Alarm(start + 10 * DAY, "late", "late"),
        ]
    fight = scene.fight
    if fight and fight.duel and is_rotating(fight, fight.duel) and not scene.pause:
        found.append(Alarm(start + (max(1, length // 2) if length else DAY), "open", "open"))
    return sorted(alarm for alarm in found if alarm.name not in wait.rung.split())
