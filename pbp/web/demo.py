"""The seat switcher, the guide and the mail viewer. These routes exist only under `pbp demo`."""

import mailbox
from email import message_from_bytes, policy
from email.message import EmailMessage
from functools import cache

import msgspec
from flask import Blueprint, Response, abort, current_app, request
from flask.blueprints import BlueprintSetupState

from pbp.common.form_values import number_in
from pbp.common.toml import read_toml
from pbp.common.value import Value
from pbp.folders import DEMO_GUIDE
from pbp.store.site import demo_places
from pbp.store.tables.accounts import Account
from pbp.store.tables.games import Member
from pbp.store.tables.schedule import Wait
from pbp.web import visitor
from pbp.web.pages import go_to, local_path, page

routes = Blueprint("demo", __name__, url_prefix="/demo")
MOST_SHOWN = 30
_STEP_COOKIE = "pbp_demo_step"


class Step(Value, frozen=True):
    title: str
    seat: str
    place: str
    text: str


@cache
def _steps() -> list[Step]:
    return msgspec.convert(read_toml(DEMO_GUIDE.read_bytes())["steps"], list[Step])


@routes.record_once
def _show_the_switcher(state: BlueprintSetupState) -> None:
    state.app.extensions["demo"] = _switcher


def _switcher() -> dict[str, object]:
    waiting = Member.select().join(Wait)
    if thread := (request.view_args or {}).get("thread_id"):
        waiting = waiting.where(Wait.thread == thread)
    steps = _steps() if demo_places() else []
    number = number_in(request.cookies.get(_STEP_COOKIE)) or 0
    is_guided = 0 < number <= len(steps) and request.endpoint != "demo.guide"
    here = request.path if request.method == "GET" else request.path.removesuffix("/posts")
    stays = here == "/demo/mail" or (here.startswith("/threads/") and here.count("/") == 2)
    return {
        "seats": list(Account.select().order_by(Account.id)),
        "awaited": {member.account_id for member in waiting},
        "steps": steps,
        "step": number if is_guided else None,
        "here": here if stays else "",
    }


@routes.before_request
def _only_on_this_machine() -> None:
    """These routes need no password, so check the Host header against DNS rebinding."""
    host = request.host.rpartition(":")[0] or request.host
    if (
        host not in ("127.0.0.1", "localhost")
        and f"//{request.host}" not in current_app.config["PBP"].base_url
    ):
        abort(404)


@routes.get("/seat/<id:account_id>")
def take_seat(account_id: int) -> Response:
    visitor.sign_in(Account.find(account_id) or abort(404))
    return go_to(local_path(request.args.get("next") or demo_places().get("game", "/threads/1")))


@routes.get("/guide")
def guide() -> Response:
    """Coming back here also puts the step's bar away."""
    if not demo_places():
        abort(404)
    response = page("demo/guide.html", steps=_steps())
    response.delete_cookie(_STEP_COOKIE)
    return response


@routes.get("/guide/<id:number>")
def take_step(number: int) -> Response:
    if not (places := demo_places()) or not 0 < number <= len(_steps()):
        abort(404)
    step = _steps()[number - 1]
    if account := Account.get_or_none(Account.name == step.seat):  # It may have been renamed.
        visitor.sign_in(account)
    response = go_to(places[step.place])
    response.set_cookie(_STEP_COOKIE, str(number), httponly=True, samesite="Lax")
    return response


@routes.get("/mail")
def mail() -> Response:
    me = visitor.signed_in()
    others = {account.email for account in Account.select()} - {me.email}
    maildir = mailbox.Maildir(visitor.settings().maildir)
    letters = []
    for key in sorted(maildir.keys(), key=_arrival, reverse=True):
        message = message_from_bytes(maildir.get_bytes(key), policy=policy.default)
        # Mail to someone without a seat, such as an invitation, shows for everyone.
        if message["To"] not in others:
            letters.append(
                {"to": message["To"], "subject": message["Subject"], "text": _text(message)}
            )
        if len(letters) == MOST_SHOWN:
            break
    return page("demo/mail.html", letters=letters)


def _arrival(key: str) -> tuple[int, int]:
    """A Maildir name starts with its seconds, then "M" and its microseconds."""
    seconds, _, rest = key.partition(".M")
    return int(seconds), int(rest.partition("P")[0])


def _text(message: EmailMessage) -> str:
    body = message.get_body(("plain",))
    return str(body.get_content()) if body else ""
