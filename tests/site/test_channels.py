"""Webhooks, against a mock on this machine, and the calendar feed."""

import base64
import hmac
import json
from datetime import UTC, datetime

import pytest
from icalendar import Calendar
from support.site import DUEL, allow_private

PINGS = "@everyone <!channel> <@123> <@&456>"


def add(gm, service, url):
    return gm.get("/games/1/webhooks").submit("url", service=service, url=url)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433"])
def test_by_default_a_webhook_cannot_point_at_this_machine(site, mock, host):
    gm, _, _ = site.fight(DUEL)
    assert "not a public address" in add(gm, "json", f"http://{host}:{mock.server_port}/").problem


def test_the_address_is_checked_again_at_each_delivery(site, mock):
    gm, mira, _ = site.fight(DUEL)
    allow_private(site)
    add(gm, "json", mock.url)
    allow_private(site, False)
    mira.post("Hello.")
    site.tick()
    assert mock.got == []
    assert "not a public address" in gm.get("/games/1/webhooks").text


def test_every_service_gets_the_post_with_no_secret_no_ping_and_within_its_limits(site, mock):
    gm, mira, _ = site.fight(DUEL)
    allow_private(site)
    for service in ("discord", "slack", "ntfy", "json"):
        assert add(gm, service, f"{mock.url}/{service}").problem is None
    mira.post("/whisper Ruel\nPLANTED")
    mira.post(f"{PINGS} {'🎲*' * 20_000}\n\n/fact I am faster.\n/then PLANTED")
    site.tick()
    got = {path[1:].partition("?")[0]: (headers, body) for path, headers, body in mock.got}
    assert len(mock.got) == 4
    assert all("PLANTED" not in body and "Waiting on Ruel" in body for _, body in got.values())
    discord, slack = (json.loads(got[name][1]) for name in ("discord", "slack"))
    assert discord["allowed_mentions"] == {"parse": []}
    assert len(discord["content"]) <= 2000
    assert "<" not in slack["text"]
    assert "@everyone" not in discord["content"] + slack["text"]
    assert len(got["ntfy"][1].encode()) < 4096
    headers, body = got["json"]
    secret = gm.get("/games/1/webhooks").text.partition("whsec_")[2].split()[0]
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.{body}".encode()
    expected = base64.b64encode(hmac.digest(base64.b64decode(secret), signed, "sha256")).decode()
    assert headers["webhook-signature"] == f"v1,{expected}"


def test_posts_arrive_in_order_after_a_failure_and_redirects_are_not_followed(site, mock, later):
    gm, mira, _ = site.fight(DUEL)
    allow_private(site)
    add(gm, "json", mock.url)
    mock.statuses = [429, 204, 307]
    for text in ("One", "Two", "Three"):
        mira.post(text)
    for _ in range(3):
        site.tick()
        later(1)
    assert [(path, json.loads(body)["data"]["text"]) for path, _, body in mock.got] == [
        ("/", text) for text in ("One", "One", "Two", "Three")
    ]


def test_only_gms_see_or_change_webhooks(site):
    _, mira, _ = site.fight(DUEL)
    assert mira.get("/games/1/webhooks").status == 403
    assert (
        mira.send("/games/1/webhooks/1/remove", mira.get("/account").form("name")[1]).status == 403
    )


def test_the_calendar_lists_my_deadlines_by_a_private_link_that_can_be_replaced(site):
    _, mira, _ = site.fight(
        'deadline = "21:00 Europe/Berlin"\n' + DUEL.replace("The salt", "A; salt,")
    )
    old, link = (
        mira.get("/account").submit("Make a calendar link").soup.select_one("[readonly]")["value"]
        for _ in range(2)
    )
    (event,) = Calendar.from_ical(site.stranger().get(link).source).walk("VEVENT")
    assert (event["summary"], event["dtend"].dt) == (
        "Deadline: A; salt, quay",
        datetime(2027, 1, 5, 20, tzinfo=UTC),
    )
    assert site.stranger().get(old).status == 404
    mira.token = link.rpartition("/")[2].removesuffix(".ics")
    assert mira.api("/me").status_code == 401
