"""An HTML body as Markdown-ish text, with quotes marked by `>`."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

from pbp.mail.reading.html_lines import HtmlLine, Piece, html_lines
from pbp.mail.reading.lines import MOST_LINES, has_roll, verb_of
from pbp.mail.reading.marks import END_MARK, TOP_MARK


def html_to_text(html: str, room: int) -> str:
    """markdownify is slow, so after `room` pieces the words are kept without emphasis or links."""
    if html.count("<") + html.count("\n") >= 2 * MOST_LINES:
        # Far too much to lay out. With a line for each tag, it is handed on as too long to post.
        return html.replace("<", "\n<")
    written = []
    in_declaration = False
    for line in html_lines(html):
        text = line.text
        # Markup would move a verb off the start of its line, or stick to a tag or a die.
        in_declaration = bool(verb_of(text) or (in_declaration and text.strip()))
        if not in_declaration and len(line.pieces) <= room and _may_have_markup(line):
            room -= len(line.pieces)
            text = _markdown(line.pieces)
        bullet = "" if verb_of(text) or not text.strip() else line.bullet
        written.append("> " * line.depth + bullet + text)
    return "\n".join(written)


def _may_have_markup(line: HtmlLine) -> bool:
    if line.depth or not any(piece.emphasis or piece.link for piece in line.pieces):
        return False
    text = line.text.strip()
    # An attribution is known by its last character, and code and quotes by their first.
    keeps_its_shape = text.endswith((":", "：")) or text.startswith((">", "```", "--"))
    return not (keeps_its_shape or has_roll(text) or TOP_MARK in text or END_MARK in text)


def _markdown(pieces: Sequence[Piece]) -> str:
    from markdownify import markdownify

    runs = groupby(pieces, lambda piece: (piece.emphasis, piece.link))
    html = "".join(_html("".join(piece.text for piece in run), *style) for style, run in runs)
    return markdownify(f"<span>{html}</span>", escape_asterisks=False, escape_underscores=False)


def _html(text: str, emphasis: str, link: str) -> str:
    html = escape(text)
    for tag in emphasis:
        html = f"<{tag}>{html}</{tag}>"
    # Mail programs make links of bare addresses by themselves.
    is_named = link and text.strip() not in link
    return f'<a href="{escape(link)}">{html}</a>' if is_named else html
