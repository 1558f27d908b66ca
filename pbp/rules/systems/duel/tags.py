"""The tags that raise and lower a gamble's chance, and reading them out of its text."""

import re
from collections.abc import Iterator
from functools import cache

from pbp.common.refusal import Refusal
from pbp.common.words import MINUS, fold, listing, one_line, quoted, typo_of
from pbp.rules.cast import Person
from pbp.rules.parsing.segment import Segment
from pbp.rules.state import Fight
from pbp.rules.systems.duel.state import DuelRules, duel_of, opposite, rules_of
from pbp.rules.systems.duel.traits import (
    HINDERED,
    IN_BRACKETS,
    STRENGTH,
    WEAKNESS,
    Traits,
    conditions_to_claim,
    named_for,
)
from pbp.rules.verbs.inputs import Choice

MEANINGS = {
    "+unexpected": "takes the enemy by surprise",
    "+weakness": "exploits a weakness of theirs",
    "+strength": "draws on your own advantage",
    "+environment": "makes use of the surroundings",
    "+reversal": "turns their technique against them",
    "-predictable": "is easy to see coming",
    "-countered": "meets a prepared defence",
    "-repeated": "resembles an earlier one",
    "-hindered": "is hampered by the surroundings, or a lasting condition",
    "-risky": "is unusually dangerous",
}
_AS_NOUNS = {
    "+unexpected": "surprise",
    "+weakness": "their weakness",
    "+strength": "an advantage",
    "+environment": "the place",
    "+reversal": "a reversal",
    "-predictable": "being obvious",
    "-countered": "a ready defence",
    "-repeated": "repetition",
    "-hindered": "the place",
    "-risky": "the risk",
}
RISKY = "-risky"
WORD = r"[^\W\d_][\w\u0300-\u036f]*+"

_RUN = re.compile(rf"(?>(?:[+-]{WORD})+)")
_IN_A_WORD = re.compile(r"[\w-]")
_SIGNED = re.compile(rf"([+-])({WORD})")
_SPACED = re.compile(rf"(\+|(?<![\w-])-)\s++({WORD})")
_FILLER = " \t\n\u00a0,.;:!()[]{}*\"'“”‘’"
_ONLY_TAGS_FOLLOW = re.compile(r"[\s,.;)\]]*+(?:$|[+-])")
_BEFORE_A_TAG = re.compile(r"[\s,;(\[*]")
_UNSIGNED = re.compile(
    # "#risky", "+**strength**", and the second in "+strength, unexpected".
    rf"(?:#|\+[*_]++|[+-](?P<first>{WORD}) ?[,/&] ?)"
    r"(?=(?P<word>[^\W\d_]++)[*_ ]*+(?:$|[-+#,/&.)]))",
    re.M,
)
_GAP = "\1"
# A list's bullet before a tag, or a space after a tag's sign.
_LOOSE_SIGN = re.compile(r"[+-] (?=[+-])|(?<=[+-]) ")
_LIST_ITEM = re.compile(rf"\s*+- ++{WORD}\W*+")
_SPEECH = re.compile(r"^ *+(?:[–—] .*|- .*[.!?…])$", re.M)
_SIGNS = MINUS | str.maketrans("＋－➕➖", "+-+-")
_WRAPPED = re.compile(rf"[(\[{{] ?{_GAP}[ ,.]*+[)\]}}]|(\*{{1,3}}+|\"){_GAP}\1|“{_GAP}”")


def tags_of(rules: DuelRules) -> list[str]:
    own = [f"{'+' if value > 0 else '-'}{name}" for name, value in rules.modifiers.items()]
    return [*MEANINGS, *own]


def tag_choices(fight: Fight, person: Person) -> list[Choice]:
    tags = tags_of(rules_of(fight))
    usual = [Choice(tag, MEANINGS.get(tag, "a tag of this fight’s own")) for tag in tags]
    return [*usual, *condition_choices(fight, person)]


def condition_choices(fight: Fight, person: Person) -> list[Choice]:
    """For whichever of this person's fighters are on the side that gambles next."""
    side = opposite(fight, duel_of(fight).control)
    own = list(filter(person.runs, fight.still_in(side)))
    claims = conditions_to_claim(fight, side, own) if own else {}
    return [Choice(claim, label) for each in claims.values() for claim, label in each.items()]


def chance_with(tags: tuple[str, ...]) -> int:
    return max(1, min(9, 5 + sum(1 if tag[0] == "+" else -1 for tag in tags)))


def tags_in_words(tags: tuple[str, ...], traits: Traits = ()) -> list[str]:
    """For instance ["helped by surprise and the place", "hindered by the risk"]."""
    return [
        f"{how} by {listing(nouns)}"
        for sign, how in (("+", "helped"), ("-", "hindered"))
        if (nouns := [_as_a_noun(tag, traits) for tag in tags if tag[0] == sign])
    ]


def _as_a_noun(tag: str, traits: Traits) -> str:
    noun, named = _AS_NOUNS.get(tag, tag[1:]), "; ".join(named_for(tag, traits))
    if named and tag == HINDERED:  # It is then not the place that hinders.
        return named
    return f"{noun} ({named})" if named else noun


def split_tags(segment: Segment, rules: DuelRules) -> tuple[str, tuple[str, ...], Traits]:
    """A gamble's own words, the tags that it claims, and the traits that it names for them."""
    known, live = _by_word(rules), segment.live.translate(_SIGNS)
    _refuse_spaced(live, known)
    _refuse_unsigned(live, known)
    tags: list[str] = []
    traits: list[tuple[str, str]] = []
    pieces, done = [], 0
    for found in _claims(segment.text, live, known):
        tags.append(_tag(found[1], found[2], known))
        pieces.append(segment.text[done : found.start()])
        done = found.end()
        if tags[-1] in (STRENGTH, WEAKNESS, HINDERED) and (trait := IN_BRACKETS.match(live, done)):
            traits.append((tags[-1], one_line(segment.text[trait.start(1) : trait.end(1)])))
            done = trait.end()
    words = _closed_up(_GAP.join([*pieces, segment.text[done:]]))
    return words, tuple(dict.fromkeys(tags)), tuple(dict.fromkeys(traits))


def _claims(text: str, live: str, known: dict[str, str]) -> Iterator[re.Match[str]]:
    """Each signed word that is a tag, or was meant for one."""
    is_meant = cache(lambda word: fold(word) in known or bool(typo_of(fold(word), known)))
    for run in _RUN.finditer(live):
        # A minus inside a word is a hyphen ("his—weakness"), and one after it a dash ("-risky-").
        minus_counts = not (run.start() and _IN_A_WORD.match(live, run.start() - 1))
        for found in _SIGNED.finditer(live, *run.span()):
            is_aside = found.end() == run.end() and live.startswith("-", run.end())
            is_signed = found[1] == "+" or (minus_counts and not is_aside)
            minus_counts = is_signed and (
                is_meant(found[2]) or _stands_as_a_tag(found, text, known)
            )
            if minus_counts:
                yield found


def _stands_as_a_tag(found: re.Match[str], text: str, known: dict[str, str]) -> bool:
    """Whether a signed word that is no tag was written as one: +sneaky, +strengthSwinging."""
    if any(fold(found[2]).startswith(word) for word in known if word[3:]):
        return True
    if found.start() and not _BEFORE_A_TAG.match(text, found.start() - 1):
        return False  # "sword+shield"
    # A real dash before the last word is punctuation, and a hyphen there is a minus.
    is_last = text[found.start()] == "-" and _ONLY_TAGS_FOLLOW.match(text, found.end())
    return found[1] == "+" or bool(is_last)


def ruled_tags(segment: Segment, rules: DuelRules) -> tuple[str, ...] | None:
    """The tags of a ruling, which holds nothing else. None if it names none at all."""
    if fold(segment.text).strip(_FILLER) == "none":
        return ()
    words, tags, _ = split_tags(segment, rules)
    if strays := [word for word in words.split() if word.strip(_FILLER) not in ("", "and")]:
        raise Refusal(
            f"/{segment.verb} takes only tags, or “none”, and {quoted(strays[0])} is not one. "
            f"{_guess(strays[0].lstrip('+-'), _by_word(rules))}Put remarks on another line."
        )
    return tags or None


def stray_tags(segment: Segment, rules: DuelRules) -> str | None:
    """A line that is nothing but tags, which its writer must have meant for a gamble."""
    known = _by_word(rules)
    for line in _SPEECH.sub("", segment.live).translate(_SIGNS).split("\n"):
        joined = _LOOSE_SIGN.sub("", one_line(line)).replace(" and ", " ")
        words = [fold(word) for _, word in _SIGNED.findall(joined)]
        if not words or _SIGNED.sub("", joined).strip(_FILLER):
            continue
        # "- Strength" in a list of one's own is not a tag, which would have a plus.
        is_listed = _LIST_ITEM.fullmatch(line) and known.get(words[0], "+")[0] == "+"
        if not is_listed and any(word in known or typo_of(word, known) for word in words):
            return line
    return None


def _by_word(rules: DuelRules) -> dict[str, str]:
    return {fold(tag[1:]): tag for tag in tags_of(rules)}


def _tag(sign: str, word: str, known: dict[str, str]) -> str:
    tag = known.get(fold(word))
    if tag is None:
        raise Refusal(
            f"{quoted(sign + word)} is not a tag. {_guess(word, known)}Each tag is one of "
            f"{listing(list(known.values()), 'or')}, with a space after it."
        )
    if tag[0] != sign:
        raise Refusal(f"{sign}{word} has the wrong sign. Did you mean {tag}?")
    return tag


def _guess(typed: str, known: dict[str, str]) -> str:
    word = fold(typed)
    meant = next((each for each in known if word.startswith(each)), None) or typo_of(word, known)
    return f"Did you mean {known[meant]}? " if meant else ""


def _refuse_spaced(live: str, known: dict[str, str]) -> None:
    for found in _SPACED.finditer(live):
        word = fold(found[2])
        tag = known.get(word) or (known.get(typo_of(word, known) or "") if found[1] == "+" else "")
        # In the middle of a sentence a spaced minus is a dash: "I jump - risky, but worth it".
        is_last = tag and tag[0] == "-" and _ONLY_TAGS_FOLLOW.match(live, found.end())
        if tag and (found[1] == "+" or is_last):
            raise Refusal(f"{quoted(found[0])} has a space after its sign. Did you mean {tag}?")


def _refuse_unsigned(live: str, known: dict[str, str]) -> None:
    for found in _UNSIGNED.finditer(live):
        follows_a_tag = not found["first"] or fold(found["first"]) in known
        if follows_a_tag and (tag := known.get(fold(found["word"]))):
            raise Refusal(f"“{found['word']}” needs its sign right before it. Did you mean {tag}?")


def _closed_up(text: str) -> str:
    """Text with the gaps that its tags left closed, along with the punctuation round them."""
    text = re.sub(f"{_GAP}(?>(?:[ ,;]*+{_GAP})*)", _GAP, one_line(text))
    text = _WRAPPED.sub(_GAP, text)
    text = re.sub(rf"(?<=[.!?…]) ?{_GAP}[ ,.;]*+$|[,;:]? ?{_GAP}[ ,;]*+$", "", text)
    return re.sub(f" ?{_GAP}", "", text).strip().removeprefix(".") if _GAP in text else text.strip()
