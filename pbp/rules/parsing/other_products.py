"""How other forums, tabletops and dice bots hide things, and what to write here instead."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pbp.common.refusal import Refusal
from pbp.common.words import fold, shortened, typo_of
from pbp.rules.dice.notation import HAS_A_DIE

WHISPER = "/whisper NAME, on a line of its own in a post of its own"
ASIDE = f"{WHISPER}, or [private=NAME]the words[/private]"
BLIND = "/blind DICE, on a line of its own"
SPOILER = "||a spoiler||, or /whisper NAME on a line of its own"
SAFETY = "/safety, on a line of its own"

GM_WORDS = ("gm", "gms", "dm", "mj", "sl", "keeper", "referee", "storyteller", "narrator")

_GM = r"(?:the )?(?:gm|dm)s?"
_SECRET = r"secret(?:ly)?|privat(?:e|ely)?|priv|hidden|confidential"
_SECRET_ABROAD = r"priv[eéa]\w*|secre[tw]\w*|segre\w*|geheim\w*|ocult\w*|cach[eé]\w*|скрыт\w*|秘密"
_WHISPER_ABROAD = (
    r"flustern?|susurr\w+|sussurr\w+|chuchot\w+|murmurer?|fluister\w*|szept\w*|viska|шепот|"
    "шепнуть|密语|私聊|耳语|귓속말"
)

# Commands

_HIDDEN_ROLL = re.compile(
    rf"(?:gm|dm|self|blind|super|hide|{_SECRET}|[bhps]){{1,2}}roll|roll(?:gm|dm|blind|{_SECRET})"
)
_HIDDEN_ROLL_SHORT = ("gr", "gmr", "br", "sr", "ssr", "pr", "hr", "rh", "rp", "rs", "tower")
_HIDING = re.compile(
    rf"{_SECRET}|{_SECRET_ABROAD}|{_WHISPER_ABROAD}|hide|ps+t|seal(?:ed)?|talktomyself"
    "|(?:to|for)gm|gm(?:only|note)"
)
_MESSAGING = ("pm", "dm", "gm", "msg", "message", "tell", "note", "reply")
_MESSAGING_SHORT = ("w", "wh", "whis", "t", "to", "m")


def is_a_hidden_roll(word: str, rest: str) -> bool:
    has_dice = bool(HAS_A_DIE.search(rest))
    return bool(_HIDDEN_ROLL.fullmatch(word)) or (word in _HIDDEN_ROLL_SHORT and has_dice)


def ours_for(word: str, rest: str, starts_line: bool, is_to_someone: bool) -> str | None:
    """What to write for another product's command, if it is one that hides something."""
    if is_a_hidden_roll(word, rest):
        return BLIND
    if word.startswith("spoil"):
        return SPOILER
    if word == "xcard" or (word == "x" and starts_line and re.match(r"\W*+(card|$)", rest, re.I)):
        return SAFETY
    if word in _MESSAGING:
        return WHISPER if starts_line or is_to_someone or word in ("gm", "dm") else None
    is_whisper = _HIDING.fullmatch(word) or (word in _MESSAGING_SHORT and is_to_someone)
    return WHISPER if is_whisper else None


# Mark-up


class _Form(NamedTuple):
    example: str
    instead: str
    pattern: str


_TAG = r"secret|private|priv|pvt|confidential|hide|whisper|aside|(?:gm|dm)[ _-]?(?:only|note|eyes)"
_TAG_WITH_NAMES = rf"{_TAG}|hidden|note|pm|gm|dm|to|language"
_OPENING = r"(?:^|[\[(])[ *_]{0,4}+"
FORMS = (
    _Form("[private]", ASIDE, rf"[\[<{{] ?(?:{_TAG}) ?[\]>}}](?!\((?:https?:|/))"),
    _Form('[note="Ana"]', ASIDE, rf"[\[<{{] ?(?:{_TAG_WITH_NAMES}) ?="),
    _Form("[/gm]", ASIDE, rf"[\[<{{] ?/ ?(?:{_TAG_WITH_NAMES}|{_SECRET_ABROAD}) ?[\]>}}]"),
    _Form("[Private to Ana]", ASIDE, rf"\[ ?(?:{_TAG}|hidden|pm) (?:to|for)\b"),
    _Form("(private=Ana)", ASIDE, r"(?:^|\() ?private ?=|\[ ?(?:private|aside) ?[-–—:]"),
    # This is how pbp itself labels an aside, so it has been copied from a page or a mail.
    _Form("Aside, only for", ASIDE, r"(?:^|[|(])\W{0,9}+aside, only for\b"),
    _Form("[Language Elvish:", WHISPER, r"\[ ?language [^][\n:]{1,60}+:"),
    _Form("(secret:", WHISPER, rf"[\[(] ?(?:{_SECRET}|pm) ?:|\[ ?whisper ?:"),
    _Form(
        "For the GM's eyes only:",
        WHISPER,
        rf"{_OPENING}(?:for |to )?{_GM}['’]?s?[ -](?:eyes[ -])?only[ *_]{{0,4}}+(?:[-–—:\])]|$)",
    ),
    _Form("(To GM:", WHISPER, rf"[\[(] ?to {_GM} ?:|{_OPENING}to [\w ]{{1,30}} only ?[:\])]"),
    _Form("@GM secretly:", WHISPER, rf"@\w++,? \(?(?:in )?(?:{_SECRET})[:)]"),
    _Form(
        "[spoiler=GM only]",
        WHISPER,
        rf"\[(?:spoiler|sblock)\w*+=[^][\n]{{0,60}}\b(?:only|{_GM}|private)\b",
    ),
    _Form('<section class="secret">', WHISPER, r"<\w++ [^<>]{0,80}class=.?secret"),
    _Form("<!-- a comment -->", SPOILER, r"<!--"),
    _Form("<details>", SPOILER, r"</?(?:details|spoiler|tg-spoiler)(?: open)?>"),
    _Form(
        '<span class="spoiler">',
        SPOILER,
        r"<(?:span|div|p) (?:hidden>|\w++=[^<>]{0,80}(?:spoiler|hidden|display: ?none))",
    ),
    _Form('[The end](/s "words")', SPOILER, r"\]\( ?[/#](?:s|spoiler)[ )]"),
    _Form("::: spoiler", SPOILER, r"^ *+::: ?(?:spoiler|details)|\{\{ ?spoiler"),
    _Form("[color=white]", SPOILER, r"\[colou?r=.?(?:transparent|white|#fff|#ffffff)\b|\[size=0\]"),
    _Form("| |words| |", SPOILER, r"(?:^|(?<=\s))\| \|[^\s|][^|\n]{0,500}+(?<=\S)\| \|"),
)
_ANY_FORM = re.compile("|".join(f"({form.pattern})" for form in FORMS), re.I | re.M)
# Every form starts a line or starts with one of these. Trying them all at every place is slow.
_WHERE_FORMS_START = re.compile(r"[\[\]<{(@|\n]")
_CLOSING_TAG = re.compile(r"\[/([^\W\d_]{4,20}+)\]")
_OPENING_TAG = re.compile(r"(?<!\\)\[ ?([^\W\d_]{4,20}+)(?:( ?=)| @?(\w++)[^][]{0,60}+\](?!\())")
_ADDRESSED = re.compile(
    rf"{_OPENING}(?:ooc\W{{1,3}}+)?(?:{_SECRET}|whisper(?:ed)?|aside|pm|dm)"
    r"(?: message| note| line)?(?P<to> to| for)? @?(?:the )?(?P<name>\w++)[^][():\n]{0,60}+[:\])]",
    re.I | re.M,
)


def markup_in(text: str, is_name: Callable[[str], bool]) -> tuple[str, str] | None:
    """The first mark-up that would hide something elsewhere, and what to write instead."""
    places = [0, *(each.start() + (each[0] == "\n") for each in _WHERE_FORMS_START.finditer(text))]
    for found in filter(None, (_ANY_FORM.match(text, place) for place in places)):
        if not text.endswith("\\", 0, found.start()):
            return found[0], FORMS[(found.lastindex or 1) - 1].instead
    for found in _CLOSING_TAG.finditer(text):
        name = fold(found[1])
        is_mistyped = typo_of(name, ("spoiler", "private", "secret", "whisper", "hidden"))
        if (is_mistyped and not re.match("i?spoiler", name)) or name == fold("спойлер"):
            return found[0], ASIDE if typo_of(name, ["private"]) else SPOILER
    for found in _OPENING_TAG.finditer(text):
        if typo_of(fold(found[1]), ("private", "aside")) and (found[2] or is_name(found[3])):
            return found[0], ASIDE
    for found in filter(None, (_ADDRESSED.match(text, place) for place in places)):
        # "Private Ryan:" with no bracket and no "to" may be a soldier who speaks.
        is_addressed = found["to"] or found[0].startswith("[") or "aside" in found[0].lower()
        if found["name"].lower() in GM_WORDS or (is_addressed and is_name(found["name"])):
            return found[0], ASIDE
    return None


# Rolls

_FOR_THE_GM = rf"{_SECRET}|blind(?:ly)?|whispered|(?:(?:to|for) )?{_GM}(?: only)?"
_PRIVATE_ROLLS = {
    "p 4d6": rf"^(?:p|{_FOR_THE_GM}):? (?=[0-9]|d[0-9])",
    "d20 -h": rf"(?<!\S)(?:-h|-p|--?(?:{_FOR_THE_GM}))(?!\S)",
    "d20 insight (secret)": rf"[(\[](?:{_FOR_THE_GM})[)\]]",
    "d20 secret": rf"(?<=[0-9%,] )(?:{_FOR_THE_GM})\W*+$",
    "d20 insight in secret": (
        rf"\b(?:(?:secretly|privately|in secret|in private)\W*+$|{_GM}[ -]only"
        rf"|(?:{_SECRET}|blind) roll)"
    ),
}
_PRIVATE_ROLL = re.compile("|".join(_PRIVATE_ROLLS.values()), re.I)


def refuse_private_roll(roll: str) -> None:
    """Refuses a roll marked as private. `/roll d20 secret door` is only a label."""
    if found := _PRIVATE_ROLL.search(roll):
        raise refusal(f"“{found[0].strip()}” in a roll", BLIND)


def refusal(typed: str, instead: str) -> Refusal:
    return Refusal(
        f"{shortened(typed)} hides nothing here, so everyone would read it. Did you mean "
        f"{instead}? To only show it, put it in `backticks`."
    )
