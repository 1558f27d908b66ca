"""A thread's posts as HTML. Each is kept once drawn, since people read the same few again."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
from flask import request
from markupsafe import Markup

from pbp.characters.colours import hue_of
from pbp.characters.sheets import portraits_in
from pbp.common import clock
from pbp.common.form_values import number_in
from pbp.common.refusal import Refusal
from pbp.games.seats import Visit
from pbp.rules.fight.succession import tags_at
from pbp.threads import editing
from pbp.threads.reading.bookmarks import ReadPosts
from pbp.threads.telling import tell_parts
from pbp.threads.visibility import Shown
from pbp.web import visitor
from pbp.writing.parts import ParsedPost, parse_post
from pbp.writing.templating import templates

_MOST_BYTES_KEPT = 8000


class _Drawing(msgspec.Struct, array_like=True):
    """All that a post is drawn from. It is the whole key, so a kept post is never stale, and
    never holds more than its reader may see."""

    post: Shown
    here: str
    when: str
    is_unread: bool
    hints: list[str]
    tags: tuple[str, ...]
    portrait: str | None
    has_map: bool
    is_member: bool
    is_gm: bool
    may_post: bool


_read_drawing = msgspec.msgpack.Decoder(_Drawing).decode


def posts_html(at: Visit, posts: list[Shown], read: ReadPosts) -> Markup:
    me, now, hints, seen_map = visitor.account(), clock.now(), _hints(at), at.map
    here, zone = f"/threads/{at.thread.id}", me.timezone if me else "UTC"
    portraits = portraits_in(at.seat.game.portraits)
    reader = bool(at.seat.member), at.seat.is_gm, at.may_post
    drawings = (
        _Drawing(
            post,
            here,
            clock.lately(post.created_at, zone, now),
            post.number not in read,
            hints.get(post.number, []),
            tags_at(at.scene.fight, post.number),
            portraits.get(post.character or 0),
            bool(seen_map and post.number >= seen_map.shown),
            *reader,
        )
        for post in posts
    )
    keys = map(msgspec.msgpack.encode, drawings)
    return Markup("".join([(_draw if len(key) > _MOST_BYTES_KEPT else _kept)(key) for key in keys]))


def _draw(key: bytes) -> str:
    drawing = _read_drawing(key)
    telling = tell_parts(drawing.post.parts, drawing.post.byline, drawing.tags)
    macros: Any = templates().get_template("threads/posts.html").module
    hue = hue_of(drawing.post.character or 0)
    return str(macros.article(telling, hue, *msgspec.structs.astuple(drawing)))


_kept = lru_cache(maxsize=1024)(_draw)


def hints_query(parsed: ParsedPost, number: int) -> str:
    """For the address to which a writer is sent, so that their post is shown with its hints."""
    return f"?hints={number}" if parsed.hints else ""


def _hints(at: Visit) -> dict[int, list[str]]:
    if number := number_in(request.args.get("hints")):
        with suppress(Refusal):  # It is someone else's, or has been deleted since.
            return {number: parse_post(editing.own_text(at, number)).hints}
    return {}
