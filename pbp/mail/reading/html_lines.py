"""Laying HTML out as the lines that its writer saw.

Tree builders take quadratic time on broken or deeply nested HTML, and markdownify puts a blank
line after every <div>, which would cut a declaration short. So this reads tags in one flat pass.
"""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape
from typing import NamedTuple

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<hidden>style|script|title)(?=[\s>]).*?(?:</(?P=hidden)\s*+>|\Z)"
    r"|<(?P<closes>/?)(?P<name>[a-z][\w:-]*+)(?=[\s/>])"
    r"""(?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)(?:>|\Z)"""
    r"|<[!?][^>]*+(?:>|\Z)",
    re.I | re.S,
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+))""")
_SPACES = re.compile(r"[ \t\r\n\f]++")
_ENDLESS_NUMBER = re.compile(r"&#\d{10,}+;?")
_NO_MARGIN = re.compile(r"margin(?:-bottom)?: ?0(?:\.0+1?)?[a-z]{0,2} ?(?:;|$)")
_NO_BORDER = re.compile(r"border: ?(?:none|0)")
_KEEPS_BREAKS = re.compile(r"white-space: ?pre")

_BLOCKS = re.compile(
    r"p|div|blockquote|pre|h[1-6]|[oud]l|li|d[dt]|table|tr|section|article|header|footer|center"
)
_PARAGRAPHS = re.compile(r"p|h[1-6]")
_EMPHASIS = {"b": "b", "strong": "b", "i": "i", "em": "i"}
_MOST_DEPTH = 10


class Piece(NamedTuple):
    text: str
    emphasis: str
    """The letters of its tags: "b", "i", both or neither."""
    link: str


class HtmlLine(NamedTuple):
    depth: int
    bullet: str
    text: str
    pieces: Sequence[Piece] = ()


class _Open(NamedTuple):
    name: str
    depth: int = 0
    keeps_breaks: bool = False
    is_paragraph: bool = False
    link: str = ""


def html_lines(html: str) -> list[HtmlLine]:
    page = _Page()
    done = 0
    for token in _TOKEN.finditer(html):
        page.write(html[done : token.start()])
        done = token.end()
        if token["closes"]:
            page.close(token["name"].lower())
        elif token["name"]:
            page.open(token["name"].lower(), token["attributes"])
    page.write(html[done:])
    page.end_line()
    return page.lines


class _Page:
    def __init__(self) -> None:
        self.lines: list[HtmlLine] = []
        self.stack = [_Open("")]
        self.open_count: Counter[str] = Counter()
        self.pieces: list[Piece] = []
        self.bullet = ""
        self.numbers: list[int] = []
        """For each open list, its next number, or 0 if it has bullets."""

    def open(self, name: str, written: str) -> None:
        if name == "br":
            self.end_line(even_if_empty=True)
        elif name == "hr":
            self._end_paragraph()
            self._add("---")
            self._end_paragraph()
        elif name == "img":
            self._add_emoji(_attributes(written).get("alt", ""))
        elif name in ("td", "th"):
            self.write(" ")
        elif name in _EMPHASIS or name in ("a", "span") or _BLOCKS.fullmatch(name):
            self._push(_opened(name, _attributes(written), self.stack[-1]))

    def _push(self, element: _Open) -> None:
        if element.is_paragraph:
            self._end_paragraph()
        elif _BLOCKS.fullmatch(element.name):
            self.end_line()
        if element.name in ("ol", "ul"):
            self.numbers.append(int(element.name == "ol"))
        elif element.name == "li":
            self._next_bullet()
        self.stack.append(element)
        self.open_count[element.name] += 1

    def _next_bullet(self) -> None:
        self.bullet = "- "
        if self.numbers and self.numbers[-1]:
            self.bullet = f"{self.numbers[-1]}. "
            self.numbers[-1] += 1

    def close(self, name: str) -> None:
        is_block = bool(_BLOCKS.fullmatch(name))
        while self.open_count[name]:
            element = self.stack[-1]
            if _BLOCKS.fullmatch(element.name):
                if not is_block:
                    return  # A stray </b> must not end a quote.
                self.end_line()
            self._pop()
            if element.name == name:
                return

    def _pop(self) -> None:
        element = self.stack.pop()
        self.open_count[element.name] -= 1
        if element.name in ("ol", "ul"):
            self.numbers.pop()
        if element.is_paragraph:
            self._end_paragraph()

    def write(self, written: str) -> None:
        if not written:
            return
        text = unescape(_ENDLESS_NUMBER.sub("", written))
        if not self.stack[-1].keeps_breaks:
            text = _SPACES.sub(" ", text)
            follows_space = not self.pieces or self.pieces[-1].text.endswith(" ")
            self._add(text.lstrip(" ") if follows_space else text)
            return
        first, *others = text.replace("\r", "").split("\n")
        self._add(first)
        for line in others:
            self.end_line(even_if_empty=True)
            self._add(line)

    def _add_emoji(self, alt: str) -> None:
        if 0 < len(alt) <= 8 and not any(character.isalnum() for character in alt):
            self._add(alt)

    def _add(self, text: str) -> None:
        if text:
            text = text.replace("\xa0", " ")
            emphasis = {tag for name, tag in _EMPHASIS.items() if self.open_count[name]}
            self.pieces.append(Piece(text, "".join(sorted(emphasis)), self.stack[-1].link))

    def end_line(self, even_if_empty: bool = False) -> None:
        if self.pieces or even_if_empty:
            text = "".join(piece.text for piece in self.pieces)
            self.lines.append(HtmlLine(self.stack[-1].depth, self.bullet, text, self.pieces))
            self.pieces, self.bullet = [], ""

    def _end_paragraph(self) -> None:
        self.end_line()
        if self.lines and self.lines[-1].text:
            self.lines.append(HtmlLine(self.stack[-1].depth, "", ""))


def _attributes(written: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(_ENDLESS_NUMBER.sub("", written)) if written else []
    return {name.lower(): unescape("".join(value)) for name, *value in found}


def _opened(name: str, attributes: dict[str, str], parent: _Open) -> _Open:
    style = attributes.get("style", "").lower()
    # Gmail's indent button makes a blockquote without a border.
    is_indent = _NO_BORDER.search(style) and "border-left" not in style and "type" not in attributes
    is_quote = name == "blockquote" and not is_indent
    # In Outlook every line is a <p>, without margins.
    is_line = "mso" in attributes.get("class", "").lower() or _NO_MARGIN.search(style)
    link = attributes.get("href", "") if name == "a" else parent.link
    return _Open(
        name,
        depth=min(parent.depth + is_quote, _MOST_DEPTH),
        keeps_breaks=parent.keeps_breaks or name == "pre" or bool(_KEEPS_BREAKS.search(style)),
        is_paragraph=bool(_PARAGRAPHS.fullmatch(name)) and not is_line,
        link=link if link.startswith(("http://", "https://")) and len(link) < 2000 else "",
    )
