"""Noticing orders that would be published as prose, and not sealed."""

import re
from itertools import pairwise

from pbp.common.words import fold, whole_name
from pbp.rules.parsing.commands import Command
from pbp.rules.parsing.segment import PROSE, Segment, cut_off
from pbp.rules.state import Fight
from pbp.rules.verbs.kinds import IsName, Secrecy

_ORDERS = re.compile(r"\b(?:aim|guard|spend|block)(?: for| at)?[ :=]*+[0-9]")
_DEFENDING = ("def", "defend", "defence", "defense", "parry", "block", "gd")


def check_post(fight: Fight, segments: list[Segment]) -> None:
    for segment, following in pairwise(segments):
        is_after_orders = segment.verb in ("attack", "guard") and following.verb == PROSE
        if is_after_orders and _belongs_to(segment, following.first_live_line, fight.names):
            raise cut_off(following.first_live_line, segment.verb)


def _belongs_to(orders: Segment, line: str, fighters: list[str]) -> bool:
    if not orders.line and whole_name(line, fighters) and not line.endswith(("!", "?")):
        return True
    # "Guard 2 falls back" is prose if Guard 2 is a fighter.
    bare = fold(line)
    for name in fighters:
        bare = bare.replace(fold(name), "")
    return bool(_ORDERS.search(bare)) and len(bare.split()) < 8


def _names_a_target(command: Command, is_name: IsName) -> bool:
    return command.next_word.lower() == "aim" or is_name(command.next_word)


def _is_short_for_attack(command: Command, is_name: IsName) -> bool:
    return command.word.lower().startswith("a") and _names_a_target(command, is_name)


SECRECY_OF_ATTACK = Secrecy(has_its_words=_names_a_target, is_meant_by=_is_short_for_attack)
SECRECY_OF_GUARD = Secrecy(
    has_its_words=lambda command, is_name: is_name(command.next_word),
    is_meant_by=lambda command, is_name: command.word.lower() in _DEFENDING,
)
