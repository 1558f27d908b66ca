"""Where Discord's Markdown differs from ours.

Discord reads from left to right, and whichever mark opens first holds all up to its closing mark.
"""

import re
from collections.abc import Mapping

from pbp.common import clock
from pbp.importing.inert import literal

_INLINE_PATTERNS = {
    "escaped": r"\\.",
    "fenced": r"```.+?```",
    "stray": r"```|^~{3,}",  # Here these would start code, and uncover the spoilers below.
    "code": r"``[^\n]{1,2000}?``|`[^`\n]++`",
    "spoiler": r"\|\|.+?\|\|",
    "unpaired": r"\|\|",  # Here it would cover all that follows.
    "underlined": r"(?<!_)__(?=_?[^\s_]).{1,2000}?__(?!_)",
    "link": r"https?://[^\s|]++",
    "mention": r"<(?:@!?|@&|#)[0-9]++>",
    "emoji_or_command": r"<(?:a?:\w++|/[\w -]++):[0-9]++>",
    "time": r"<t:[0-9]{1,10}+(?::\w)?>",
    "small_print": r"^-# ",
}
_ANY_INLINE = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _INLINE_PATTERNS.items())
_INLINE = re.compile(_ANY_INLINE, re.S | re.M)
_QUOTE_OR_INLINE = re.compile(
    rf"(?P<quote>^>>> .*|(?>(?:^> [^\n]*+\n?)+))|{_ANY_INLINE}", re.S | re.M
)
_QUOTE_MARK = re.compile(r"\A>>> |^> ", re.M)
_LANGUAGE_OR_COLOUR = re.compile(r"\A[\w+#-]{0,20}+\n|\x1b\[[0-9;]*+m")
_MAY_DIFFER = re.compile(r"[<>`]|__|\|\||-# |~~~")


def as_markdown(content: str, names: Mapping[str, str]) -> str:
    """`names` has the people whom it mentions, by their ids."""
    if not _MAY_DIFFER.search(content):
        return content
    return _QUOTE_OR_INLINE.sub(lambda found: _ours(found, names, False), content).strip("\n")


def as_quote(text: str) -> str:
    return "> " + text.replace("\n", "\n> ")


def _ours(found: re.Match[str], names: Mapping[str, str], is_inside: bool) -> str:
    def inner(text: str) -> str:
        return _INLINE.sub(lambda each: _ours(each, names, True), text)

    text = found[0]
    match found.lastgroup:
        case "quote":  # Without a blank line, ours would take in the next line too.
            return as_quote(inner(_QUOTE_MARK.sub("", text).rstrip("\n"))) + "\n\n"
        case "spoiler":
            return f"||{inner(text[2:-2])}||"
        case "underlined":
            return f"[u]{inner(text[2:-2])}[/u]"
        case "fenced":
            return _code(_LANGUAGE_OR_COLOUR.sub("", text[3:-3]).strip("\n"), is_inside)
        case "stray" | "unpaired":
            return literal(text)
        case "mention":
            unnamed = {"<#": "#channel", "<@&": "@role"}.get(text.rstrip("0123456789>"))
            return unnamed or "@" + names.get(text.strip("<@!>"), "someone")
        case "emoji_or_command":
            name = text[1:].removeprefix("a").rpartition(":")[0]
            return name if name[0] == "/" else f"{name}:"
        case "time":
            return f"{clock.stamp(int(text[:-1].split(':')[1]), 'UTC')} UTC"
        case "small_print":
            return ""
    return text


def _code(code: str, is_inside: bool) -> str:
    """Our blocks of code stand alone, so one in a spoiler or a quote becomes lines of code."""
    if not is_inside:
        return f"\n```\n{code}\n```\n"
    lines = (line.replace("`", "'").strip() for line in code.split("\n"))
    return "\n".join(f"`{line}`" for line in lines if line)
