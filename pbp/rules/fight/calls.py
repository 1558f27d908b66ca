"""The checks that a GM has called for. Their players are awaited as `/ask` awaits them."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbp.common.value import Value
from pbp.rules.posting import Posting
from pbp.rules.state import Call, Change


class CallsChanged(Value, Change, frozen=True, tag=True):
    made: tuple[Call, ...] = ()
    ended: tuple[Call, ...] = ()

    def take_back(self, posting: Posting) -> None:
        change_calls(posting, made=self.ended, ended=self.made)


def change_calls(posting: Posting, made: Sequence[Call] = (), ended: Sequence[Call] = ()) -> None:
    """In a way that an undo can take back. A new call replaces one for the same PC and skill."""
    going = {(each.pc, each.skill) for each in (*made, *ended)}
    gone = tuple(each for each in posting.scene.open_calls if (each.pc, each.skill) in going)
    kept = [each for each in posting.scene.open_calls if each not in gone]
    set_calls(posting, [*kept, *(replace(each, post=posting.number) for each in made)])
    posting.changes.append(CallsChanged(tuple(made), gone))


def set_calls(posting: Posting, calls: Sequence[Call]) -> None:
    """Whoever has no call left is no longer awaited, unless they were asked something since."""
    scene, awaited = posting.scene, {each.player for each in calls}
    freed = {(each.player, each.post) for each in scene.calls if each.player not in awaited}
    asked = {who: post for who, post in scene.asked.items() if (who, post) not in freed}
    asked |= {each.player: each.post for each in calls if each.post == posting.number}
    posting.set_scene(calls=tuple(calls), asked=asked)
