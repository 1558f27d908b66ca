"""Which parts of a sheet a post must keep from the players."""

from pbp.rules.parsing.segment import ASIDE, Segment
from pbp.rules.posting import FOR_GMS, Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Fight

_NOT_FOR_ALL = ("as", "voice", "whisper", ASIDE)


class _Unseen(set[int]):
    """The places of a post's lines that leave nothing for a player to read."""


def is_secret(posting: Posting, fighter: Fighter, item: str) -> bool:
    """`item` is a key such as "field:HP" or "skill:Lore". Nothing of an extra is revealed."""
    return fighter.npc and item not in posting.cast.revealed().get(fighter.character or 0, ())


def public_fields(fight: Fight, fighter: Fighter) -> dict[str, str]:
    """In a fight that is being shown, whose fighters have their live sheets."""
    revealed = fight.revealed.get(fighter.name, ())
    return {name: v for name, v in fighter.fields.items() if not fighter.npc or name in revealed}


def is_unmet(posting: Posting, fighter: Fighter) -> bool:
    """An NPC whom the players do not know of, so that even its conditions are secret."""
    fight = posting.scene.fight
    is_on_the_board = fight and fight.status != "setup" and fighter.name in fight.names
    return not (is_on_the_board or posting.cast.is_met(fighter))


def hide_line(posting: Posting, with_all_it_does: bool) -> None:
    posting.secrets[posting.place] = FOR_GMS
    if with_all_it_does:
        posting.notes(_Unseen).add(posting.place)


def whisper_if_all_is_hidden(posting: Posting, segments: list[Segment]) -> None:
    """Players would see an empty post, so it goes to the GMs and those whom its asides are for."""
    unseen = posting.notes(_Unseen)
    if not unseen or not all(event.secrecy for event in posting.events):
        return
    if all(at in unseen or each.verb in _NOT_FOR_ALL for at, each in enumerate(segments)):
        hearers = sorted({each for to in posting.asides.values() for each in to})
        posting.whispered_to = hearers or [each.id for each in posting.cast.people if each.is_gm]


def is_only_for_gms(posting: Posting) -> bool:
    if posting.whispered_to is None:
        return False
    readers = {posting.poster.id, *posting.whispered_to}
    return readers <= {each.id for each in posting.cast.people if each.is_gm}
