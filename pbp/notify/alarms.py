"""What happens as a wait goes on, and how far into it."""

from typing import Literal, NamedTuple

from pbp.rules.duel.standing import is_rotating
from pbp.rules.lengths import DAY
from pbp.rules.state import Scene

GENTLE_REMINDERS = (3 * DAY, 7 * DAY)
GM_IS_TOLD = 10 * DAY


class Alarm(NamedTuple):
    after: int
    kind: Literal["open", "remind", "deadline", "late"]


def alarms(scene: Scene, length: int | None) -> list[Alarm]:
    """A wait's alarms in order, given the seconds that its deadline allows."""
    if length:
        # A quarter of the time is left at the first reminder. After the second, silence.
        found = [Alarm(max(1, length * 3 // 4), "remind"), Alarm(length, "deadline")]
        found.append(Alarm(length + max(length, DAY), "remind"))
    else:
        found = [*(Alarm(after, "remind") for after in GENTLE_REMINDERS), Alarm(GM_IS_TOLD, "late")]
    fight = scene.fight
    if fight and fight.duel and is_rotating(fight, fight.duel):
        found.append(Alarm(max(1, length // 2) if length else DAY, "open"))
    return sorted(found)
