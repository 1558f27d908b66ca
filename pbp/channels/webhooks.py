"""A game's webhooks: keeping them, and sending them its posts in order."""

import secrets
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pbp import clock
from pbp.channels.calling import Unanswered, addresses_of, call, checked_url
from pbp.channels.services import SERVICES, News
from pbp.play.seats import Seat, clocks_visit
from pbp.play.visibility import shown_between
from pbp.rules.lengths import DAY, HOUR, MINUTE
from pbp.rules.refusal import Refusal
from pbp.rules.summary import summary
from pbp.settings import Settings
from pbp.store.channels import Announcement, Webhook
from pbp.store.database import connected, writing
from pbp.store.people import game_lock
from pbp.store.site import site_address, site_id
from pbp.store.threads import Thread
from pbp.writing.spoilers import veiled

MOST_IN_A_GAME = 5
AT_ONCE = 4
LEASE = 2 * MINUTE
TRIED_FOR = DAY


def webhooks_of(seat: Seat) -> list[Webhook]:
    seat.require_gm()
    return list(Webhook.select().where(Webhook.game == seat.game.id).order_by(Webhook.id))


def add(seat: Seat, service: str, url: str, settings: Settings) -> None:
    seat.require_gm()
    if service not in SERVICES:
        raise Refusal("Choose a service from the list.")
    try:
        addresses_of(checked_url(url), settings.private_webhooks)
    except Unanswered as error:
        raise Refusal(str(error)) from None
    with game_lock(seat.game.id):
        known = [webhook.url for webhook in webhooks_of(seat)]
        if len(known) >= MOST_IN_A_GAME:
            raise Refusal(f"A game has at most {MOST_IN_A_GAME} webhooks.")
        if url not in known:
            secret = f"whsec_{b64encode(secrets.token_bytes(24)).decode()}"
            Webhook.add(game=seat.game.id, service=service, url=url, secret=secret)
            seat.game.change(has_webhooks=True)


def remove(seat: Seat, webhook_id: int) -> None:
    with game_lock(seat.game.id):
        for webhook in webhooks_of(seat):
            if webhook.id == webhook_id:
                webhook.remove()
        seat.game.change(has_webhooks=bool(webhooks_of(seat)))


def send_announcements(settings: Settings) -> None:
    due = Announcement.select(Announcement.webhook).where(Announcement.due_at <= clock.now())
    if webhook_ids := [each.webhook_id for each in due.distinct()]:
        with ThreadPoolExecutor(AT_ONCE) as pool:  # So that a slow one holds up only itself.
            list(pool.map(partial(_catch_up, settings), webhook_ids))


def _catch_up(settings: Settings, webhook_id: int) -> None:
    with connected():
        while (announcement := _lease_oldest(webhook_id)) and (webhook := Webhook.find(webhook_id)):
            try:
                if news := _news(announcement, settings):
                    call(
                        webhook.url,
                        SERVICES[webhook.service][1](news, webhook.secret),
                        settings.private_webhooks,
                    )
            except Unanswered as failure:
                _note_failure(webhook, announcement, failure)
            else:
                with writing():
                    announcement.remove()
                    webhook.change(failure=None)


def _lease_oldest(webhook_id: int) -> Announcement | None:
    """Only the oldest is ever sent, which keeps posts in order with any number of workers."""
    oldest = (
        Announcement.select()
        .where(Announcement.webhook == webhook_id)
        .order_by(Announcement.id)
        .first()
    )
    if not oldest or oldest.due_at > clock.now():
        return None
    with writing():
        is_free = (Announcement.id == oldest.id) & (Announcement.due_at == oldest.due_at)
        return (
            oldest
            if Announcement.update(due_at=clock.now() + LEASE).where(is_free).execute()
            else None
        )


def _news(announcement: Announcement, settings: Settings) -> News | None:
    at = clocks_visit(Thread.get_by_id(announcement.thread_id))
    thread, fight = at.thread, at.scene.fight
    posts = (
        shown_between(at, announcement.post, announcement.post) if thread.status != "setup" else []
    )
    if not posts or not posts[0].parts:
        return None
    told = summary(fight) if fight else None
    if told and told["duel"]:
        told["duel"]["facts"] = [veiled(fact) for fact in told["duel"]["facts"]]
    return News(
        id=f"post_{site_id()}_{thread.id}_{posts[0].number}",
        sent_at=clock.now(),
        game=at.seat.game.title,
        thread=thread.id,
        title=thread.title,
        url=f"{site_address(settings)}/threads/{thread.id}/posts/{posts[0].number}",
        post=posts[0].number,
        author=posts[0].byline or posts[0].author,
        text=posts[0].veiled().text,
        events=posts[0].veiled().events,
        status=thread.headline,
        fight=told,
    )


def _note_failure(webhook: Webhook, announcement: Announcement, failure: Unanswered) -> None:
    waited = clock.now() - announcement.created_at
    with writing():
        webhook.change(failure=str(failure))
        if failure.may_pass and waited < TRIED_FOR:
            due_at = clock.now() + max(failure.wait, min(HOUR, max(5, waited // 2)))
            Announcement.update(due_at=due_at).where(Announcement.id == announcement.id).execute()
        else:
            announcement.remove()
