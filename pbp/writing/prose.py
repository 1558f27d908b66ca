"""Markdown as players type it, made into safe HTML in bounded time."""

import re
from collections.abc import Callable
from html import escape
from queue import Empty, SimpleQueue
from xml.etree.ElementTree import Element

import nh3
from markdown import Markdown
from markdown.blockprocessors import HashHeaderProcessor
from markdown.inlinepatterns import InlineProcessor, SimpleTagInlineProcessor
from markdown.util import AtomicString

from pbp.writing import spoilers

ROLL_MARK = re.compile("\ufdd0([0-9]+)\ufdd1")
"""Holds the place of a roll. Posts cannot contain these characters."""

IMAGE_PATH = r"/images/[0-9a-f]{24}\.webp"
"""The only images shown are our own, so reading a post tells nobody else."""

BUDGET = 6_000_000
"""The work allowed for one post, in `_work`'s units. Past it, prose is shown as plain text."""

_MARKUP = re.compile(r"[][*_`<\\~(\n@\ufdd2]|https?://")
_NESTING = re.compile(r"^(?:[ \t]*+(?:>|[-+*][ \t]|[0-9]++\.[ \t]))++|^[ \t]++", re.M)
_MOST_NESTING = 48
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_NEEDS_MARKDOWN = re.compile(r"[][*_`<\\~&@]|https?://|^[-+>#= \t0-9]", re.M)
_LIST_AFTER_TEXT = re.compile(r"^(?![ \t]|[-+*] |[0-9]+\. )(.+)\n(?=(?:[-+*]|1\.) \S)", re.M)
_LIST_ITEM = re.compile(r"^[ \t]*+(?:[-+*]|[0-9]++\.)[ \t]", re.M)
_INDENT = re.compile(r"^(?: {2}|\t)[ \t]*+(?=[^\s>#])", re.M)
_INDENT_MARK = "\ufdd4"
_FACE = re.compile(r"^>(?=[._]<|:[()])", re.M)
_LINK = re.compile(r"(!?)\[([^][\n]{0,500}+)\]\((?:/|https?:)[^\s()]{1,500}+\)")


def roll_mark(place: int) -> str:
    return f"\ufdd0{place}\ufdd1"


def render_all(texts: list[str]) -> list[str]:
    """The HTML of each piece of one post."""
    left, rendered = BUDGET, []
    for typed in map(spoilers.marked, texts):
        # Markdown drops an indent, except that under a list it means something.
        text = typed if _LIST_ITEM.search(typed) else _INDENT.sub(_INDENT_MARK, typed)
        work = _work(text) if _NEEDS_MARKDOWN.search(text) else None
        if work is None or work > left:
            rendered.append(_plain(text))
        else:
            left -= work
            rendered.append(_markdown(text))
    return [html.replace(_INDENT_MARK, "\u2003\u2003") for html in rendered]


def render(text: str) -> str:
    return render_all([text])[0]


def without_addresses(text: str) -> str:
    """For an excerpt: a link becomes its words, and an image is only named."""
    return _LINK.sub(lambda link: "(image)" if link[1] else link[2], text)


def _work(text: str) -> int:
    """An upper bound on Markdown's effort, which grows with marks times length in each block."""
    depths = [len(found) for found in _NESTING.findall(text)]
    if max(depths, default=0) > _MOST_NESTING:
        return BUDGET + 1
    blocks = text.split("\n\n")
    scanning = sum(len(_MARKUP.findall(block)) * (len(block) + 500) for block in blocks)
    return scanning + 1500 * len(blocks) + 500 * sum(depths)


def _plain(text: str) -> str:
    paragraphs = (
        escape(each, quote=False) for each in _PARAGRAPH_BREAK.split(text.strip()) if each
    )
    html = "\n".join("<p>" + each.replace("\n", "<br>\n") + "</p>" for each in paragraphs)
    opening = f'<{spoilers.TAG} class="spoiler" tabindex="0">'
    return html.replace(spoilers.OPEN, opening).replace(spoilers.CLOSE, f"</{spoilers.TAG}>")


class _SpacedHeading(HashHeaderProcessor):
    """ "# Dawn" is a heading, and "#3 goes first" is not."""

    RE = re.compile(r"(?:^|\n)(?P<level>#{1,6}) (?P<header>[^\n]*)(?:\n|$)")


class _BareLink(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        url = m[0].rstrip(".,;:!?'’”*_~")
        if url.endswith(")") and "(" not in url:
            url = url.rstrip(").,;:!?")
        link = Element("a", href=url)
        link.text = AtomicString(url)
        return link, m.start(), m.start() + len(url)


class _Made(InlineProcessor):
    """A pattern, and the element that its match becomes."""

    def __init__(self, pattern: str, make: Callable[[re.Match[str]], Element]) -> None:
        super().__init__(pattern)
        self.make = make

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        return self.make(m), m.start(), m.end()


def _element(tag: str, text: str | None, attributes: dict[str, str]) -> Element:
    element = Element(tag, attributes)
    element.text = text
    return element


_OUR_OWN = {
    # First of all, so that no other mark-up can straddle a spoiler's edge.
    ("spoiler", 200): (
        f"{spoilers.OPEN}([^{spoilers.CLOSE}]*+){spoilers.CLOSE}",
        lambda m: _element(spoilers.TAG, m[1], {"class": "spoiler", "tabindex": "0"}),
    ),
    # A shrug, a product and an [action](with an aside) only look like mark-up.
    ("as_typed", 185): (
        r"¯\\_\(ツ\)_/¯|(?<=[0-9])\*(?=[0-9])|\]\((?=[\w ,'’!?-]{0,200}+\))",
        lambda m: _element("span", AtomicString(m[0]), {}),
    ),
    ("image", 165): (
        rf"!\[([^][\n\x02]{{0,500}}+)\]\(({IMAGE_PATH})\)",
        lambda m: _element("img", None, {"src": m[2], "alt": m[1], "loading": "lazy"}),
    ),
    ("mention", 20): (
        r"(?<![\w<])@[^\W\d_]\w*",
        lambda m: _element("span", AtomicString(m[0]), {"class": "mention"}),
    ),
}


def _new_markdown() -> Markdown:
    markdown = Markdown(extensions=["nl2br", "sane_lists"], output_format="html")
    markdown.preprocessors.deregister("html_block")
    # Left on, these would swallow "<sigh>", "[OOC]: brb", an indented paragraph or a scene break.
    for block in ("code", "reference", "setextheader"):
        markdown.parser.blockprocessors.deregister(block)
    for inline in ("html", "entity", "automail", "reference", "short_reference"):
        markdown.inlinePatterns.deregister(inline)
    for image in ("image_link", "image_reference", "short_image_ref"):
        markdown.inlinePatterns.deregister(image)
    markdown.parser.blockprocessors.register(_SpacedHeading(markdown.parser), "hashheader", 70)
    markdown.inlinePatterns.register(
        _BareLink(r"\bhttps?://[^\s<>\"\x02\ufdd0]+"), "bare_link", 115
    )
    markdown.inlinePatterns.register(
        SimpleTagInlineProcessor(r"(~~)(?![\s~])([^~]++)~~", "del"), "del", 65
    )
    for (name, priority), (pattern, make) in _OUR_OWN.items():
        markdown.inlinePatterns.register(_Made(pattern, make), name, priority)
    markdown.ESCAPED_CHARS.append("/")
    return markdown


def _safe_attribute(tag: str, name: str, value: str) -> str | None:
    return ROLL_MARK.sub("", value)


_CLEANER = nh3.Cleaner(
    tags={"p", "br", "hr", "em", "strong", "del", "code", "a", "blockquote", "ul", "ol", "li"}
    | {"h3", "h4", "img", "span", spoilers.TAG},
    attributes={
        "a": {"href", "title"},
        "ol": {"start"},
        "img": {"src", "alt", "loading"},
        "span": {"class"},
        spoilers.TAG: {"class", "tabindex"},
        "*": set(),
    },
    attribute_filter=_safe_attribute,
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
)
# An instance keeps state while it works, so each is lent to one thread at a time.
_idle: SimpleQueue[Markdown] = SimpleQueue()


def _markdown(text: str) -> str:
    try:
        markdown = _idle.get_nowait()
    except Empty:
        markdown = _new_markdown()
    html = markdown.reset().convert(_FACE.sub(r"\\>", _LIST_AFTER_TEXT.sub(r"\1\n\n", text)))
    _idle.put(markdown)
    # A post's headings rank below the page's own.
    return _CLEANER.clean(
        re.sub(r"<(/?)h([1-6])>", lambda h: f"<{h[1]}h{3 + (h[2] != '1')}>", html)
    )
