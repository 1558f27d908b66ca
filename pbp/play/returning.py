"""When an absence ends, handing back every PC that was lent or benched for it."""

from pbp import clock
from pbp.play.seats import clocks_visit
from pbp.play.submitting import submit_for_the_clock
from pbp.rules.absence import set_aside
from pbp.store.people import Member, game_lock
from pbp.store.threads import Thread


def welcome_back() -> None:
    for due in list(Member.select().where(Member.away_until <= clock.now())):
        with game_lock(due.game_id):
            member = Member.get_by_id(due.id)
            if member.away_until and member.away_until <= clock.now():
                member.change(away_until=None)
                _hand_back(member)


def _hand_back(member: Member) -> None:
    for thread in Thread.select().where(Thread.game == member.game_id, Thread.status == "running"):
        at = clocks_visit(thread)
        is_seated = member in at.seat.players
        if is_seated and at.scene.fight and (aside := set_aside(at.scene.fight, member.id)):
            submit_for_the_clock(at, "back", aside[0].name)
