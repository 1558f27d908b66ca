"""Handing one alert to a device's push service (RFC 8030)."""

import hmac
from collections.abc import Callable
from functools import partial

import msgspec

from pbp.common.lengths import DAY
from pbp.common.words import shortened
from pbp.notify.alerts import Alert
from pbp.notify.delivering import NotDelivered
from pbp.push import vapid
from pbp.push.devices import keys_of
from pbp.push.encryption import encoded, encrypt
from pbp.settings import Settings
from pbp.store.tables.channels import Contact
from pbp.webhooks.http_calls import CallFailed, Request, call

KEPT_FOR = 14 * DAY
"""How long the service keeps a push for a device that is switched off."""
# In characters. At four bytes each, both fit in the 3,993 that every service must take.
_LONGEST_TITLE, _LONGEST_BODY = 200, 600


def prepare(alert: Alert, device: Contact, settings: Settings) -> Callable[[], None]:
    browser, auth = keys_of(device)
    message = {
        "title": shortened(alert.title, _LONGEST_TITLE),
        "body": shortened(alert.says, _LONGEST_BODY),
        "url": alert.path,
        "tag": alert.path,
    }
    headers = {
        "Authorization": vapid.authorization(device.address, settings),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(KEPT_FOR),
        "Urgency": "high" if alert.is_urgent else "normal",
        # The service can read this, so it must not show which people share a thread.
        "Topic": encoded(hmac.digest(auth, alert.path.encode(), "sha256")[:24]),
    }
    body = encrypt(msgspec.json.encode(message), browser, auth)
    return partial(_send, device.address, Request(body, headers, gone=(404, 410)), settings)


def _send(endpoint: str, request: Request, settings: Settings) -> None:
    try:
        call(endpoint, request, settings.private_webhooks)
    except CallFailed as error:
        raise NotDelivered(error.reason, error.is_temporary, error.wait, error.is_gone) from None
