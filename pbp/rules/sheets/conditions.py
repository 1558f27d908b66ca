"""/condition and /heal: what lasts from one scene to the next."""

from pbp.common.refusal import Refusal
from pbp.common.words import listing, names_that_fit, quoted, unquoted, whole_name
from pbp.rules.parsing.segment import Segment, required_text
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.sheets import death
from pbp.rules.sheets.edits import ConditionEdit, edit
from pbp.rules.sheets.events import SheetChanged, sentence
from pbp.rules.sheets.live import live_sheet
from pbp.rules.sheets.naming import read_line
from pbp.rules.sheets.secrecy import hide_line, is_unmet

_EXAMPLE = "a broken collarbone"


def give_or_heal(posting: Posting, segment: Segment) -> None:
    fighters, rest, why = read_line(posting, segment, _EXAMPLE)
    typed = required_text(segment, _EXAMPLE, rest.rstrip(". ") if unquoted(rest) else "")
    hidden = [is_unmet(posting, each) for each in fighters]
    for fighter, is_hidden in zip(fighters, hidden, strict=True):
        sheet = live_sheet(posting, fighter)
        if segment.verb == "heal":
            made = ConditionEdit(_held(sheet, typed), is_healed=True)
            words = f"{fighter.name} is rid of a condition: {made.text}"
        elif held := whole_name(typed, sheet.conditions):
            raise Refusal(f"{fighter.name} already has the condition {quoted(held)}.")
        else:
            made, words = ConditionEdit(typed), f"{fighter.name} has a lasting condition: {typed}"
        after = edit(posting, fighter, made, why)
        if not posting.poster.is_gm:
            death.refuse_raising(sheet, after)
        if death.is_among([made.text]):
            words = f"{fighter.name} is {'alive again' if made.is_healed else 'dead'}"
        posting.events.append(SheetChanged(segment.verb, sentence(words, why), is_hidden))
    if any(hidden):
        hide_line(posting, with_all_it_does=all(hidden))


def _held(sheet: Fighter, typed: str) -> str:
    """A word of a condition is enough to name it."""
    if len(fits := names_that_fit(typed, sheet.conditions)) == 1:
        return fits[0]
    if not sheet.conditions:
        raise Refusal(f"{sheet.name} has no condition to heal.")
    choices = listing([quoted(each) for each in fits or sheet.conditions], "or")
    problem = "more than one condition" if fits else "no condition"
    raise Refusal(f"{sheet.name} has {problem} like {quoted(typed)}. Did you mean {choices}?")
