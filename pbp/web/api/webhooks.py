"""A game's webhooks."""

from typing import Annotated

from msgspec import Meta

from pbp.web import visitor
from pbp.web.api.routing import Body, operation
from pbp.web.pages import my_seat
from pbp.webhooks import webhooks

_GAME = "/games/<id:game_id>"


class NewWebhook(Body):
    service: str
    url: str
    thread: Annotated[int, Meta(description="The only thread to send.")] | None = None


class Webhook(NewWebhook, kw_only=True):
    id: int
    secret: str
    failure: str | None


@operation("GET", f"{_GAME}/webhooks")
def list_webhooks(game_id: int) -> list[Webhook]:
    """A game's webhooks."""
    return [
        Webhook(
            each.service,
            each.url,
            each.only_thread,
            id=each.id,
            secret=each.secret,
            failure=each.failure,
        )
        for each in webhooks.webhooks_of(my_seat(game_id))
    ]


@operation("POST", f"{_GAME}/webhooks", status=204)
def add_webhook(game_id: int, body: NewWebhook) -> None:
    """Add a webhook, for one of the services that the manual lists."""
    webhooks.add(my_seat(game_id), body.service, body.url, visitor.settings(), body.thread)


@operation("DELETE", f"{_GAME}/webhooks/<id:webhook_id>", status=204)
def remove_webhook(game_id: int, webhook_id: int) -> None:
    """Remove a webhook."""
    webhooks.remove(my_seat(game_id), webhook_id)
