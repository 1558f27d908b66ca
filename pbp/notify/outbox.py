"""Putting notices in the outbox, always in the transaction of whatever caused them."""

from collections.abc import Iterable
from typing import Literal

from pbp import clock
from pbp.store.people import Member
from pbp.store.schedule import Notice
from pbp.store.threads import Thread

ThreadNotice = Literal["turn", "reminder", "late", "over", "paused", "whisper"]


def tell(members: Iterable[Member], kind: ThreadNotice, thread: Thread, detail: str = "") -> None:
    for member in members:
        if member.account_id:
            _queue(kind, member=member.id, thread=thread.id, post=thread.version, detail=detail)


def send_sign_in_link(email: str, leads_to: str) -> None:
    _queue("sign_in", email=email, detail=leads_to)


def send_invitation(member: Member, inviter: str) -> None:
    _queue("invitation", member=member.id, detail=inviter)


def _queue(kind: str, **about: object) -> None:
    now = clock.now()
    Notice.add(kind=kind, created_at=now, due_at=now, **about)
