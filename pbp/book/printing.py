"""A book as a page to print. A long one comes in volumes, so that a browser can lay it out."""

from typing import NamedTuple

from pbp.book.edition import Edition
from pbp.book.front_matter import FrontMatter, front_matter
from pbp.book.manuscript import Leaf, Manuscript, Place
from pbp.common.refusal import Refusal
from pbp.images.images import path_of

VOLUME_BYTES = 2_000_000


class Volume(NamedTuple):
    front: FrontMatter
    leaves: list[Leaf]
    following: Place | None
    """Where the next volume starts."""


def volume(edition: Edition, start: Place | None) -> Volume:
    scenes = (scene.id for division in edition.divisions for scene in division.scenes)
    if start and start.thread not in scenes:
        raise Refusal("The scene that this volume starts in is not in the book. Start it again.")
    manuscript = Manuscript(edition, path_of("{}"))
    story, leaves, size = manuscript.leaves(start), [], 0
    while size < VOLUME_BYTES and (leaf := next(story, None)):
        leaves.append(leaf)
        size += leaf.size
    front = front_matter(manuscript)  # Before looking ahead, which would add to it.
    following = next(story, None)
    return Volume(front, leaves, following.start if following else None)
