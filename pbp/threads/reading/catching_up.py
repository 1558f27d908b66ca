"""For someone coming back: what has changed since they last posted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from pbp.common.words import shortened
from pbp.games.seats import Visit
from pbp.rules.fight.recap import recap
from pbp.rules.state import Fight
from pbp.threads.live_scene import live_scene
from pbp.threads.reading.bookmarks import bookmark_in
from pbp.threads.telling import tell
from pbp.threads.visibility import Shown, shown_between
from pbp.writing.prose import without_addresses
from pbp.writing.spoilers import veiled

MOST_POSTS = 200
MOST_GIST = 300
WORTH_A_RECAP = 5


@dataclass(frozen=True)
class Happening:
    post: int
    by: str
    gist: str
    results: list[str]


@dataclass(frozen=True)
class CatchUp:
    since: int
    writers: dict[str, int]
    happenings: list[Happening]
    has_earlier: bool
    standing: list[str]


def catch_up(at: Visit) -> CatchUp:
    bookmark = bookmark_in(at)
    since = bookmark.posted if bookmark else 0
    first = max(since + 1, at.thread.version - MOST_POSTS + 1)
    posts = [
        post for post in shown_between(at, first, at.thread.version) if post.parts and not post.void
    ]
    fight = live_scene(at).fight_since(since)
    return CatchUp(
        since,
        dict(Counter(post.author for post in posts).most_common()),
        [each for post in posts for each in _happenings(post, at.scene.fight)],
        has_earlier=first > since + 1,
        standing=[veiled(line) for line in recap(fight, seen=at.map)] if fight else [],
    )


def _happenings(post: Shown, fight: Fight | None) -> Iterator[Happening]:
    """One for each voice in the post: its writer's, another fighter's, the world's."""
    pieces = (each for each in tell(post.veiled(), fight).pieces if each.words)
    for by, group in groupby(pieces, lambda piece: piece.by):
        own = list(group)
        written = " ".join(each.words for each in own if each.is_writing)
        yield Happening(
            post.number,
            by or post.byline or post.author,
            shortened(without_addresses(written), MOST_GIST),
            [each.words for each in own if not each.is_writing],
        )
