"""What happens when a clock rings: a reminder, a move opened to all, or a skip."""

import logging

from pbp import clock
from pbp.notify import outbox
from pbp.notify.alarms import alarms
from pbp.notify.waits import person_of, wind
from pbp.play.seats import Visit, clocks_visit
from pbp.play.submitting import submit_for_the_clock
from pbp.rules.skipping import skippable
from pbp.rules.turns import Duty
from pbp.store.people import Member, game_lock
from pbp.store.schedule import Wait, waits_in
from pbp.store.threads import Thread

log = logging.getLogger(__name__)
_BATCH = 200


def ring_due_clocks() -> None:
    now, tried = clock.now(), set[int]()
    while due := _threads_due(now, tried):
        for thread_id, game_id in due:
            try:
                with game_lock(game_id):
                    _ring(clocks_visit(Thread.get_by_id(thread_id)), now)
            except Exception:
                # One broken thread must not stop the clocks of the others.
                log.exception("The clocks of thread %s failed", thread_id)
                tried.add(thread_id)


def _threads_due(now: int, tried: set[int]) -> list[tuple[int, int]]:
    due = Wait.select(Wait.id, Thread.id, Thread.game).join(Thread).where(Wait.wake_at <= now)
    if tried:
        due = due.where(Wait.thread.not_in(list(tried)))
    waits = due.order_by(Wait.wake_at).limit(_BATCH)
    return list({wait.thread.id: wait.thread.game_id for wait in waits}.items())


def _ring(at: Visit, now: int) -> None:
    members = {member.id: member for member in at.seat.members}
    waits = waits_in(at.thread.id)
    rung = {wait.member_id: _rung(at, wait, members[wait.member_id], now) for wait in waits}
    clocks = [(wait, members[wait.member_id]) for wait in waits]
    skipped = _overdue_duties(at, clocks, now)
    for wait, member in clocks:
        kinds = rung[member.id]
        if any(duty.falls_on(person_of(member)) for duty in skipped):
            continue
        # However many alarms were missed, there is one reminder.
        if kinds & {"remind", "deadline"}:
            outbox.tell([member], "reminder", at.thread, str(wait.since_post))
        if kinds & {"deadline", "late"} and member not in at.seat.gms:
            outbox.tell(at.seat.gms, "late", at.thread, str(member.id))
    if skipped:
        submit_for_the_clock(at, "skip", ", ".join(dict.fromkeys(duty.name for duty in skipped)))
    elif any("open" in kinds and _holds_the_move(at, members[id]) for id, kinds in rung.items()):
        submit_for_the_clock(at, "correct", "rotation open")


def _rung(at: Visit, wait: Wait, member: Member, now: int) -> set[str]:
    """The kinds of alarm that have come due on this clock, which is then wound on."""
    if wait.wake_at is None or wait.wake_at > now:
        return set()
    wind(wait, at.scene, member, now)
    if wait.stopped_at:  # Teammates need not wait for someone who is away.
        return {each.kind for each in alarms(at.scene, wait.length) if each.kind == "open"}
    elapsed = now - wait.started_at
    kinds = {
        each.kind
        for each in alarms(at.scene, wait.length)
        if wait.rung_until < each.after <= elapsed
    }
    wait.change(rung_until=elapsed)
    wind(wait, at.scene, member, now)
    return set(kinds)


def _overdue_duties(at: Visit, clocks: list[tuple[Wait, Member]], now: int) -> list[Duty]:
    """What to skip. A move that teammates share waits for the last running clock among them."""
    fight = at.scene.fight
    if not fight or fight.setup.on_deadline != "skip" or at.scene.pause:
        return []
    owed = skippable(fight)

    def is_overdue(duties: list[Duty]) -> bool:
        theirs = [
            w.due_at for w, m in clocks if any(duty.falls_on(person_of(m)) for duty in duties)
        ]
        running = [due_at for due_at in theirs if due_at]
        return bool(running) and max(running) <= now

    shared = [duty for duty in owed if duty.owed not in ("orders", "action")]
    spared = set() if is_overdue(shared) else {duty.name for duty in shared}
    return [duty for duty in owed if duty.name not in spared and is_overdue([duty])]


def _holds_the_move(at: Visit, member: Member) -> bool:
    owed = skippable(at.scene.fight) if at.scene.fight else []
    return any(
        duty.owed in ("fact", "gamble") and duty.falls_on(person_of(member)) for duty in owed
    )
