"""Leaving out what people type among their prose that is not story: dice, and talk at the table."""

import re

from pbp.rules.verbs.catalogue import VERBS

_PARAGRAPH = re.compile(r"(?<=<p>)[^<]*+(?>(?:<(?!/?p>)[^<]*+)*)")
_TAG = re.compile(r"<[^>]*>")
_MAY_HOLD_SOME = re.compile(r"\(\(|ooc|inline-roll|[>\n]/", re.I)
_OOC_LINE = re.compile(r"\s*+(?:ooc\s*+:|[(\[]ooc[)\]])", re.I)
_OOC_WORDS = re.compile(
    r" ?(?:\(\([^()<]*+\)\)|\(ooc\b[^()<]++\)|\[ooc\b[^][<]++\]|<em>OOC: [^<]*+</em>)", re.I
)
# What [ooc] becomes, which is emphasis on each of its lines.
_OOC_TAG = re.compile(r"<em>OOC: [^<]*+</em>(?>(?:<br>\s*+<em>[^<]*+</em>(?=<br>|$))*)")
_QUOTED_VERB = re.compile(r"\s*+/([a-z]++)\s*+")
_ROLL = re.compile(r'<span class="inline-roll"><small>[^<]*+</small> <b>([^<]*+)</b></span>')
_ROLL_IN_BRACKETS = re.compile(rf" ?\({_ROLL.pattern}\)")
_ROLLS_AFTER_A_SENTENCE = re.compile(rf"(?:^|(?<=[.!?…”\">]))(?>(?:\s*+{_ROLL.pattern})+)\s*+$")


def without_table_talk(html: str) -> str:
    """A roll that is part of a sentence, as in "she finds 7 coins", leaves its total."""
    if not _MAY_HOLD_SOME.search(html):
        return html
    html = _PARAGRAPH.sub(lambda found: _paragraph(found[0]), html)
    return _ROLL.sub(r"\1", html)


def _paragraph(html: str) -> str:
    kept, has_words = "", False
    html = _OOC_TAG.sub("<em>OOC: </em>", html)
    for line in html.split("<br>"):
        told = _line(line)
        is_gone = told != line and not _TAG.sub("", told).strip() and "<img" not in told
        kept += "<br>" * (has_words and not is_gone) + told
        has_words = has_words or not is_gone
    return kept


def _line(html: str) -> str:
    quoted = _QUOTED_VERB.match(html)
    verb = VERBS.get(quoted[1]) if quoted else None
    if _OOC_LINE.match(_TAG.sub("", html)) or (verb and not verb.is_story):
        # Its tags stay, since one may open a spoiler that runs on to the next line.
        return "".join(tag for tag in _TAG.findall(html) if not tag.startswith("<img"))
    html = html[quoted.end() :] if quoted and verb else html
    html = _ROLL_IN_BRACKETS.sub("", _OOC_WORDS.sub("", html))
    return _ROLLS_AFTER_A_SENTENCE.sub("", html)
