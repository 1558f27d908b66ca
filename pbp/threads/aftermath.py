"""The card that a GM gets when a fight ends: what it offers, writing it, and dismissing it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pbp.common.value import as_json
from pbp.games.seats import Visit
from pbp.rules.fight import aftermath
from pbp.rules.fight.aftermath import Outcome
from pbp.rules.state import Fight
from pbp.store.tables.characters import characters_of
from pbp.threads.live_scene import live_scene
from pbp.threads.submitting import lock_and_reload, submit
from pbp.writing.parts import parse_post


class Card(NamedTuple):
    fight: Fight
    outcomes: list[Outcome]

    @property
    def lines(self) -> list[str]:
        return aftermath.declarations(self.fight, self.outcomes)

    @property
    def changes_nothing(self) -> bool:
        return not self.lines[1:]


def card_for(at: Visit) -> Card | None:
    if not (at.seat.is_gm and aftermath.awaiting_aftermath(at.scene)):
        return None
    fight = live_scene(at).fight
    assert fight
    kept = {row.id for row in characters_of(at.seat.game.id)}
    sheets = (each for each in fight.fighters if each.character in kept)
    return Card(fight, aftermath.outcomes_of(fight, sheets))


def write(stale: Visit, seen: int, outcomes: Sequence[Outcome]) -> int | None:
    """Returns the post's number. With nothing to change there is no post."""
    with lock_and_reload(stale) as at:
        at.seat.require_gm()
        aftermath.refuse_if_stale(at.scene.fight, seen)
        card = Card(aftermath.require_awaited(at.scene), list(outcomes))
        if card.changes_nothing:
            _put_away(at, card.fight)
            return None
        return submit(at, parse_post("\n".join(card.lines), is_typed=False)).number


def dismiss(stale: Visit, seen: int | None = None) -> None:
    """Does nothing if it is gone already, or if a newer one has taken its place."""
    with lock_and_reload(stale) as at:
        at.seat.require_gm()
        fight = aftermath.awaiting_aftermath(at.scene)
        if fight and (seen is None or fight.ended <= seen):
            _put_away(at, fight)


def _put_away(at: Visit, fight: Fight) -> None:
    at.thread.change(scene=as_json(replace(at.scene, aftermath_of=fight.ended)))
