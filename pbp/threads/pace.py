"""How fast a group plays, which turns a fight's forecast into days."""

from collections.abc import Mapping
from itertools import pairwise
from statistics import fmean
from typing import Any

from peewee import Expression, fn

from pbp import limits
from pbp.common.lengths import DAY
from pbp.games.seats import Seat, Visit
from pbp.limits.costly import costly
from pbp.rules.odds.forecast import forecaster_of
from pbp.rules.odds.report import Report, report
from pbp.rules.state import Fight
from pbp.rules.system_interface import System
from pbp.store.tables.threads import Appearance, Draw, Post, Record, Thread

RECENT, RECENT_POSTS, FEWEST = 100, 500, 3
LONGEST_GAP = 14 * DAY
"""A longer silence was a break, and says nothing of the pace."""


def forecast_for(seat: Seat, fight: Fight, assumed: Mapping[str, int]) -> Report:
    """Only for GMs, since it is worked out from NPCs' sheets and tactics."""
    seat.require_gm()
    system, _ = forecaster_of(fight)
    days = days_each(seat.game.id, system.unit)
    with costly(limits.FORECASTS, seat.account_id):
        return report(fight, assumed, days_each=days)


def pace_of_thread(at: Visit, system: System | None) -> float | None:
    """Days for each of the system's units, or with no system for each Turn of the Wheel."""
    began = at.scene.fight.began if at.scene.fight else 0
    if system and system.rolls_each_unit:
        its_posts = (Thread.id == at.thread.id) & (Post.number >= began)
        return days_each(at.seat.game.id, system.unit, its_posts)
    turns = (
        Post.select(Post.created_at)
        .join(Record, on=(Record.thread == Post.thread) & (Record.number == Post.number))
        .where(Post.thread == at.thread.id, Record.moves_wheel, ~Post.void)
        .where(Record.number > max(at.thread.version - RECENT_POSTS, began - 1))
        .order_by(Post.number.desc())
        .limit(RECENT)
    )
    gaps = [later.created_at - earlier.created_at for later, earlier in pairwise(turns)]
    return fmean(gaps) / DAY if gaps else None


def days_each(game_id: int, unit: str, only: Expression | None = None) -> float | None:
    """The mean time from one draw for this unit to the next, lately. None until there are a few."""
    # The story between two fights of a thread is no part of either's pace.
    its_fight = Appearance.select(fn.MAX(Appearance.fight)).where(
        Appearance.thread == Post.thread, Appearance.fight <= Post.number
    )
    recent = (
        Post.select(Post.thread, fn.COALESCE(its_fight, 0), Post.created_at)
        .join(Draw, on=(Draw.thread == Post.thread) & (Draw.post == Post.number))
        .join(Thread, on=Thread.id == Draw.thread)
        .where(Thread.game == game_id, Draw.purpose.contains(unit), ~Post.void)
        .where(Draw.number > Thread.draws - RECENT)
        .order_by(Draw.id.desc())
        .limit(RECENT)
    )
    rows: Any = (recent if only is None else recent.where(only)).tuples()
    rolled: list[tuple[int, int, int]] = sorted(rows)
    gaps = [
        later - earlier for (*one, earlier), (*other, later) in pairwise(rolled) if one == other
    ]
    gaps = [gap for gap in gaps if gap <= LONGEST_GAP]
    return fmean(gaps) / DAY if len(gaps) >= (FEWEST if only is None else 1) else None
