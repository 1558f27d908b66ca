"""A map's JSON and pictures. Pages fetch them with a session, and the API gives the same."""

from hashlib import sha256

from flask import Blueprint, Response, request

from pbp import limits
from pbp.common.form_values import number_in
from pbp.common.lengths import DAY
from pbp.common.value import as_json
from pbp.games.seats import NotFound
from pbp.limits.costly import costly
from pbp.maps import drawing, faces, ground, views
from pbp.web.pages import my_visit

routes = Blueprint("maps", __name__, url_prefix="/threads/<id:thread_id>")

_KEPT = f"private, max-age={7 * DAY}, immutable"


@routes.get("/map.json")
def as_data(thread_id: int) -> Response:
    view = view_of(thread_id, _post_asked(), request.args.get("token", ""))
    return Response(as_json(view), mimetype="application/json")


@routes.get("/map.png")
def drawn(thread_id: int) -> Response:
    at, post = my_visit(thread_id), _post_asked()
    to_draw = drawing.drawing_of(views.require_map(at, post), at, views.is_past(at, post))
    with costly(limits.MAPS, at.seat.account_id):
        return _picture(drawing.as_png(to_draw), "image/png")


@routes.get("/map/picture.jpg")
def picture(thread_id: int) -> Response:
    """Its address changes with the fog, so a browser may keep it."""
    at = my_visit(thread_id)
    seen = views.require_map(at, _post_asked())
    if not (cut := ground.cut_for(seen, at.seat.game.id, at.seat.is_gm)):
        raise NotFound
    is_lasting = request.args.get("v") == ground.version_of(seen, cut)
    with costly(limits.MAPS, at.seat.account_id):
        return _picture(ground.for_a_page(cut), "image/jpeg", is_lasting)


@routes.get("/map/portraits/<id:key>")
def portrait(thread_id: int, key: int) -> Response:
    at = my_visit(thread_id)
    in_sight = faces.faces_on(views.require_map(at, _post_asked()), at)
    name = next((each.portrait for each in in_sight if views.portrait_key(each) == key), None)
    if not (content := name and faces.image_file(name)):
        raise NotFound
    return _picture(content, "image/webp", is_lasting=True)


def view_of(thread_id: int, post: int | None, token: str) -> views.MapView:
    at = my_visit(thread_id)
    with costly(limits.MAPS, at.seat.account_id):
        return views.view_of(at, post, token)


def _post_asked() -> int | None:
    if "post" not in request.args:
        return None
    if (post := number_in(request.args["post"])) is None:
        raise NotFound
    return post


def _picture(content: bytes, media_type: str, is_lasting: bool = False) -> Response:
    response = Response(content, mimetype=media_type)
    if is_lasting:
        response.headers["Cache-Control"] = _KEPT
    response.set_etag(sha256(content).hexdigest()[:20])
    response.make_conditional(request)
    return response
