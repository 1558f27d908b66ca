"""The aftermath's card as a form. Its answers become declarations, which are posted as any are."""

import zlib
from typing import Any

from flask import Blueprint, Response, request

from pbp.common.form_values import Form, lines_in, number_in
from pbp.common.refusal import Refusal
from pbp.common.words import one_line, whole_number
from pbp.games.seats import Visit
from pbp.rules.fight.aftermath import Outcome
from pbp.rules.setup.model import MOST_FIGHTERS
from pbp.threads import aftermath
from pbp.web.errors import status_of
from pbp.web.pages import field, go_to, my_visit, page

routes = Blueprint("aftermath", __name__, url_prefix="/threads/<id:thread_id>")


def card_values(at: Visit) -> dict[str, Any] | None:
    """For the thread's page. `key` changes only when what is filled in does."""
    if not (card := aftermath.card_for(at)):
        return None
    form = {"seen": str(card.fight.ended)}
    for row, each in enumerate(card.outcomes):
        form |= {f"r{row}-name": each.name, f"r{row}-conditions": "\n".join(each.conditions)}
        form |= {} if each.xp is None else {f"r{row}-xp": str(each.xp)}
        form |= {f"r{row}-dead": "on"} if each.is_dead else {}
    return {"form": form, "rows": _rows_in(form), "key": zlib.crc32(ascii(form).encode())}


@routes.post("/aftermath")
def write(thread_id: int) -> Response:
    at, seen = my_visit(thread_id), number_in(field("seen")) or 0
    at.seat.require_gm()
    if field("dismiss"):
        aftermath.dismiss(at, seen)
        return go_to(f"/threads/{thread_id}#write")
    rows = _rows_in(request.form)
    try:
        number = aftermath.write(at, seen, [_outcome_from(request.form, row) for row in rows])
    except Refusal as refusal:
        values = {"at": at, "form": request.form, "rows": rows, "error": str(refusal)}
        return page("threads/aftermath.html", status_of(refusal), **values)
    return go_to(f"/threads/{thread_id}#{f'post-{number}' if number else 'write'}")


def _rows_in(form: Form) -> list[str]:
    """The prefix of each fighter's fields."""
    return [f"r{row}-" for row in range(MOST_FIGHTERS) if f"r{row}-name" in form]


def _outcome_from(form: Form, row: str) -> Outcome:
    name, xp = one_line(form[f"{row}name"]), form.get(f"{row}xp")
    return Outcome(
        name,
        None if xp is None else whole_number(xp.strip() or "0", f"{name}’s XP"),
        tuple(map(one_line, lines_in(form.get(f"{row}conditions", "")))),
        f"{row}dead" in form,
    )
