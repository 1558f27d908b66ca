"""A map as JSON, for the API, the page's script and exports. It is made from a `SeenMap`."""

from hashlib import sha256
from typing import Annotated

from msgspec import Meta, Struct

from pbp.characters import characters
from pbp.games.seats import NotFound, Visit
from pbp.images.images import path_of
from pbp.maps import ground, history
from pbp.maps.faces import Face, faces_on
from pbp.rules.map import reach
from pbp.rules.map.fog import SeenMap
from pbp.rules.map.model import LAYERS, Frame, Layer
from pbp.rules.map.squares import square_name


class MapToken(Struct):
    name: str
    square: str
    npc: bool
    initials: str
    side: Annotated[int, Meta(description="From 0, for its colour.")]
    out: bool
    portrait: Annotated[str | None, Meta(description="A path, which also works under /api/v1.")]


class MapPicture(Struct):
    path: Annotated[str, Meta(description="Its edges are the grid's. It holds nothing fogged.")]
    original: Annotated[str | None, Meta(description="The whole upload's path, for GMs.")]
    frame: Annotated[
        Frame | None,
        Meta(description="For GMs: the grid's left, top, width and height on it, from 0 to 1."),
    ]


class MapView(Struct):
    post: Annotated[int, Meta(description="It is the map just after this post.")]
    columns: int
    rows: int
    tails: Annotated[int, Meta(description="To a square.")]
    hidden: Annotated[bool, Meta(description="The GM is preparing it, and nobody else sees it.")]
    slow: list[str]
    opposed: list[str]
    blocked: list[str]
    fog: list[str]
    tokens: list[MapToken]
    picture: MapPicture | None
    moves: Annotated[
        list[reach.Reach], Meta(description="One for each token that the caller runs.")
    ]


def require_map(at: Visit, post: int | None = None) -> SeenMap:
    if not (seen := history.seen_at(at, post)):
        raise NotFound
    return seen


def is_past(at: Visit, post: int | None) -> bool:
    return post is not None and post < at.thread.version


def view_of(at: Visit, post: int | None = None, token: str = "") -> MapView:
    """With `token`, only that one's moves are given. A past map has none."""
    view = without_moves(at, require_map(at, post), post if is_past(at, post) else None)
    if at.may_post and not is_past(at, post):
        cast, skills = characters.known_to(at.seat), at.seat.game.skills.splitlines()
        view.moves = reach.reaches(at.scene, at.seat.person, cast, skills, token)
    return view


def without_moves(at: Visit, seen: SeenMap, past: int | None = None) -> MapView:
    here, then = f"/threads/{at.thread.id}/map", "" if past is None else f"post={past}"

    def token_for(face: Face) -> MapToken:
        path = face.portrait and f"{here}/portraits/{portrait_key(face)}{then and f'?{then}'}"
        return MapToken(
            face.name, face.square, face.npc, face.initials, face.side, face.is_out, path
        )

    picture = None
    if cut := ground.cut_for(seen, at.seat.game.id, at.seat.is_gm):
        path = f"{here}/picture.jpg?v={ground.version_of(seen, cut)}{then and f'&{then}'}"
        for_gms = (path_of(cut.image), cut.frame) if at.seat.is_gm else (None, None)
        picture = MapPicture(path, *for_gms)
    return MapView(
        at.thread.latest if past is None else past,
        seen.size[0],
        seen.size[1],
        seen.tails,
        seen.is_hidden,
        **{str(layer): _squares(seen, layer) for layer in LAYERS},
        tokens=list(map(token_for, faces_on(seen, at, past is not None))),
        picture=picture,
        moves=[],
    )


def portrait_key(face: Face) -> int:
    """Tokens with one portrait share an address, which changes with the portrait."""
    return int.from_bytes(sha256((face.portrait or "").encode()).digest()[:6])


def _squares(seen: SeenMap, layer: Layer) -> list[str]:
    return [square_name(each) for each in sorted(seen.area(layer))]
