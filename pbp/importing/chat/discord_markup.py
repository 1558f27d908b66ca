"""Where Discord's Markdown differs from ours."""

import re
from collections.abc import Mapping

from pbp.common import clock

_CODE = re.compile(r"(```.+?```|`[^`\n]++`|https?://\S++)", re.S)
_LANGUAGE = re.compile(r"\A[\w+#-]{0,20}+\n")
_TAG = re.compile(r"<(?:(@!?|@&|#)[0-9]++|a?(:\w++:)[0-9]++|t:([0-9]{1,10}+)(?::\w)?)>")
_UNDERLINED = re.compile(r"(?<![\\_])__(?=\S)(.{1,2000}?)__(?!_)")
_SPOILER_MARK = re.compile(r"(?<!\\)\|\|")
_QUOTE_TO_THE_END = re.compile(r"^>>> (.*)", re.S | re.M)
_END_OF_QUOTE = re.compile(r"^(> .*+\n)(?=[^>\n])", re.M)
_SMALL_PRINT = re.compile(r"^-# ", re.M)
_MAY_DIFFER = re.compile(r"[<>`]|__|\|\||-# ")


def as_markdown(content: str, names: Mapping[str, str]) -> str:
    """`names` has the people whom it mentions, by their ids."""
    if not _MAY_DIFFER.search(content):
        return content
    pieces = _CODE.split(content)
    pieces[::2] = [_prose(each, names) for each in pieces[::2]]
    pieces[1::2] = map(_code, pieces[1::2])
    text = _SMALL_PRINT.sub("", "".join(pieces))
    text = _QUOTE_TO_THE_END.sub(lambda found: "> " + found[1].replace("\n", "\n> "), text)
    return _END_OF_QUOTE.sub(r"\1\n", _with_paired_spoilers(text)).strip("\n")


def _prose(text: str, names: Mapping[str, str]) -> str:
    def in_words(tag: re.Match[str]) -> str:
        if tag[3]:
            return f"{clock.stamp(int(tag[3]), 'UTC')} UTC"
        unnamed = {"#": "#channel", "@&": "@role"}.get(tag[1])
        return tag[2] or unnamed or "@" + names.get(tag[0].strip("<@!>"), "someone")

    return _UNDERLINED.sub(r"[u]\1[/u]", _TAG.sub(in_words, text))


def _code(code: str) -> str:
    """Discord lets a fence share its line with other words."""
    if not code.startswith("```"):
        return code
    return "\n```\n" + _LANGUAGE.sub("", code[3:-3]).strip("\n") + "\n```\n"


def _with_paired_spoilers(text: str) -> str:
    """Discord shows a last, unpaired mark as it is. Here it would cover all that follows."""
    outside_code = _CODE.sub(
        lambda code: code[0] if code[0][0] == "h" else " " * len(code[0]), text
    )
    marks = list(_SPOILER_MARK.finditer(outside_code))
    if len(marks) % 2 == 0:
        return text
    return text[: marks[-1].start()] + r"\|\|" + text[marks[-1].end() :]
