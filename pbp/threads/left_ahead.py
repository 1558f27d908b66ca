"""Telling a player what became of the move that they left ahead. `submitting.py` posts it."""

from dataclasses import replace

from pbp.common.refusal import Refusal
from pbp.common.value import as_json
from pbp.games.seats import Visit
from pbp.notify import outbox
from pbp.rules.fight import ahead
from pbp.rules.state import LeftAhead, Scene
from pbp.store.tables.games import Member
from pbp.threads import drafts, unposted

_NO_PAGE = drafts.Origin("", 0, "")


def as_its_writer(at: Visit, left: LeftAhead) -> Visit:
    return Visit(replace(at.seat, member=_writer_of(at, left)), at.thread)


def note_posted(at: Visit, left: LeftAhead) -> None:
    drafts.remove_posted(at, _NO_PAGE, left.text)
    outbox.tell([_writer_of(at, left)], "ahead", at.thread)


def hand_back(at: Visit, left: LeftAhead, refusal: Refusal | None = None) -> None:
    """Its turn has come, so its writer finds it in their box."""
    left = ahead.handed_back(left, refusal)
    at.thread.change(scene=as_json(ahead.with_move(at.scene, left)))
    words = drafts.Words(left.text, left.fighter)
    unposted.keep_as_draft(at, words, _NO_PAGE, ahead.why_not_posted(left))


def tell_of_those_kept(at: Visit, before: Scene) -> None:
    known = {each.post for each in before.ahead if each.why_kept}
    for left in at.scene.ahead:
        if left.why_kept and left.post not in known:
            outbox.tell([_writer_of(at, left)], "ahead", at.thread, left.fighter)


def _writer_of(at: Visit, left: LeftAhead) -> Member:
    return next(each for each in at.seat.members if each.id == left.by)
