"""Keeping posts' words in the search index. Of its secrets, only asides enter it."""

import re

from pbp.common.words import fold
from pbp.rules.parsing.asides import words_in_aside
from pbp.store.tables.search import SearchText
from pbp.store.tables.threads import Post, Thread
from pbp.writing.parts import Part, read_parts
from pbp.writing.prose import without_addresses
from pbp.writing.spoilers import veiled

# Scripts that are written without spaces are indexed a character at a time.
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]{{1,60}}")
_ASCII_WORD = re.compile("[a-z0-9]{1,60}")


def words_of(text: str) -> list[str]:
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(fold(text))


def scope_of(game_id: int) -> str:
    return f"game{game_id}"


def searchable(byline: str, parts: list[Part]) -> str:
    """Asides come last, so that a phrase which one interrupts is still found."""
    public = [part.text for part in parts if not part.secret]
    asides = [words_in_aside(part.text) for part in parts if part.is_secret_aside and part.text]
    return "\n".join(without_addresses(veiled(each)) for each in (byline, *public, *asides))


def index(thread: Thread, post: Post, parts: list[Part]) -> None:
    SearchText.add(post=post.id, scope=scope_of(thread.game_id), words=_words(post, parts))


def index_again(post: Post) -> None:
    words = _words(post, read_parts(post.parts))
    SearchText.update(words=words).where(SearchText.post == post.id).execute()


def _words(post: Post, parts: list[Part]) -> str:
    return " ".join(words_of(searchable(post.byline, parts)))
