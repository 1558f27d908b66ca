"""A thread's map in an export, as the one who exports it may see it."""

from collections.abc import Iterator

from pbp.games.seats import Visit
from pbp.maps import drawing, ground, views
from pbp.maps.faces import image_file


def files_for(at: Visit) -> Iterator[tuple[str, bytes]]:
    """The map as it is drawn, and its picture alone. A GM gets the whole upload."""
    if not (seen := at.map):
        return
    to_draw = drawing.drawing_of(seen, at)
    yield f"map-{at.thread.id}.png", drawing.as_png(to_draw)
    if cut := to_draw.cut:
        whole = image_file(cut.image) if at.seat.is_gm else None
        yield _picture_file(at), whole or ground.for_a_page(cut)


def view_for(at: Visit) -> views.MapView | None:
    """With the export's own file in place of the site's paths."""
    if not (seen := at.map):
        return None
    view = views.without_moves(at, seen)
    for token in view.tokens:
        token.portrait = None
    if view.picture:
        view.picture = views.MapPicture(_picture_file(at), None, view.picture.frame)
    return view


def _picture_file(at: Visit) -> str:
    return f"map-{at.thread.id}-picture.jpg"
