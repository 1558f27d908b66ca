"""Refusing words that were meant as a declaration, or for one, and would not be read."""

import re
from itertools import pairwise

from pbp.common.refusal import Refusal
from pbp.common.words import fold
from pbp.rules.parsing.asides import is_tagged
from pbp.rules.parsing.masking import INDENT
from pbp.rules.parsing.segment import ASIDE, PROSE, Segment, cut_off, refuse_extra_words
from pbp.rules.verbs.catalogue import VERBS

# A call for safety is never refused, /undo may be given a post's number, and /begin a title.
_READ_OWN = ("safety", "undo", "begin")
_AFTER_A_BULLET = re.compile(
    rf"^{INDENT}(?:[-+*•] |[0-9]{{1,3}}[.)] |[\"'“”‘„«] ?|[*_]){{1,6}}[/／]([a-z]++)(?![/\w])",
    re.I | re.M,
)
_MODIFIERS = re.compile(r"(?: ?[+-] ?(?:[0-9]*+d)?[0-9]++){1,50}|adv|dis")


def refuse_unread_words(segments: list[Segment]) -> None:
    for segment in segments:
        if segment.declares and not VERBS[segment.verb].inputs and segment.verb not in _READ_OWN:
            refuse_extra_words(segment.verb, segment.line)
        for found in _AFTER_A_BULLET.finditer(segment.live):
            if (verb := found[1].lower()) in VERBS:
                raise Refusal(
                    f"/{verb} would not be played after a bullet or a quotation mark. Start that "
                    f"line with the slash itself. To only mention it, write \\/{verb} or put it "
                    "in `backticks`."
                )
    for segment, following in pairwise(segments):
        is_after_a_roll = segment.verb in ("roll", "blind") and following.verb == PROSE
        if is_after_a_roll and _MODIFIERS.fullmatch(fold(following.first_live_line)):
            raise cut_off(following.first_live_line, segment.verb)
        leads_on = segment.verb == ASIDE and segment.text.endswith((":", ","))
        if leads_on and following.verb == PROSE and not is_tagged(segment.source):
            raise Refusal(
                "A blank line ends an /aside, so everyone would read what follows this one. For "
                "several paragraphs, write [private=NAME] before them and [/private] after."
            )
