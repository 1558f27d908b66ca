"""Keeping a row and a clock for everyone whom a thread is waiting on."""

from pbp.notify import outbox
from pbp.notify.alarms import alarms
from pbp.rules.cast import Person
from pbp.rules.lengths import seconds_in
from pbp.rules.state import Scene
from pbp.rules.turns import duties_of, owed_in_words, owed_since
from pbp.store.people import GM, SPECTATOR, Member
from pbp.store.schedule import Wait, waits_in
from pbp.store.threads import Thread


def person_of(member: Member) -> Person:
    return Person(member.id, member.name, member.role == GM)


def takes_part(member: Member) -> bool:
    return not member.left_at and member.role != SPECTATOR


def update_waits(thread: Thread, scene: Scene, members: list[Member], now: int) -> None:
    """Make the rows match the scene, and tell whoever has something new to do."""
    waits = {wait.member_id: wait for wait in waits_in(thread.id)}
    fight = scene.fight
    is_timed = fight and fight.status == "running" and fight.setup.deadline
    length = seconds_in(fight.setup.deadline or "") if fight and is_timed else None
    for member in members:
        person, wait = person_of(member), waits.get(member.id)
        owed = duties_of(scene, person) if takes_part(member) else []
        if not owed:
            if wait:
                wait.remove()
            continue
        since_post = max(owed_since(scene, duty, person) for duty in owed)
        fresh_clock = {"started_at": now, "length": length, "stopped_at": None, "rung_until": 0}
        is_new = not wait or since_post > wait.since_post
        if not wait:
            wait = Wait.add(
                thread=thread.id,
                member=member.id,
                owed="",
                since_post=since_post,
                since=now,
                **fresh_clock,
            )
        elif is_new:
            wait.change(since_post=since_post, since=now, **fresh_clock)
        elif wait.length != length:
            wait.change(**fresh_clock)
        resumed = wait.stopped_at and not wait.wake_at and not scene.pause
        wait.change(owed=owed_in_words(owed))
        wind(wait, scene, member, now)
        if (is_new and not scene.pause) or resumed:
            outbox.tell([member], "turn", thread)


def wind(wait: Wait, scene: Scene, member: Member, now: int) -> None:
    """Stop or restart a clock as a pause or an absence requires, and set its next alarm."""
    away_until = member.away_until if (member.away_until or 0) > now else None
    if scene.pause or away_until:
        wait.change(stopped_at=wait.stopped_at or now, wake_at=None if scene.pause else away_until)
        return
    started_at = wait.started_at + (now - wait.stopped_at if wait.stopped_at else 0)
    ahead = [alarm.after for alarm in alarms(scene, wait.length) if alarm.after > wait.rung_until]
    wait.change(
        started_at=started_at, stopped_at=None, wake_at=started_at + ahead[0] if ahead else None
    )
