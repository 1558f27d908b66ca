"""A person's devices: each is one browser's push subscription, kept as a contact."""

from urllib.parse import urlsplit

import msgspec

from pbp.common.refusal import Refusal
from pbp.common.value import as_json
from pbp.notify import contacts
from pbp.notify.channels import PUSH, contacts_of
from pbp.push.encryption import browsers_key, decoded
from pbp.settings import Settings
from pbp.store.locks import writing
from pbp.store.tables.accounts import Account, Session
from pbp.store.tables.channels import Contact
from pbp.webhooks.http_calls import CallFailed, addresses_of, parse_url

MOST_DEVICES = 20
_MACHINES = ("iPhone", "iPad", "Android", "Windows", "Mac", "CrOS", "Linux")
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}


class Keys(msgspec.Struct):
    p256dh: str
    auth: str


class Subscription(msgspec.Struct):
    """A browser's PushSubscription. Its other fields, such as `expirationTime`, are not needed."""

    endpoint: str
    keys: Keys


def devices_of(account: Account) -> list[Contact]:
    return [each for each in contacts_of(account) if each.channel == PUSH]


def add(session: Session, subscription: Subscription, user_agent: str, settings: Settings) -> None:
    """The device gets pushes for as long as `session` lasts. Adding it again changes nothing."""
    _check_keys(subscription.keys)
    _check_endpoint(subscription.endpoint, settings)
    with writing():
        account = Account.get_by_id(session.account_id)
        others = [each for each in devices_of(account) if each.address != subscription.endpoint]
        # A browser has one subscription at a time, but a script may add many with one token.
        replaced = [e for e in others if e.session_id == session.id and session.kind == "browser"]
        if len(others) - len(replaced) >= MOST_DEVICES:
            raise Refusal(
                f"You can have notifications on at most {MOST_DEVICES} devices. "
                "Turn one off on your account page."
            )
        keys, label = as_json(subscription.keys), _name_of(user_agent) or session.label
        for each in replaced:
            contacts.move(each, subscription.endpoint)
        contacts.add(account, PUSH, subscription.endpoint, keys, label or "A browser", session)


def remove(account: Account, endpoint: str) -> None:
    for each in devices_of(account):
        if each.address == endpoint:
            contacts.drop(each)


def keys_of(device: Contact) -> tuple[bytes, bytes]:
    keys = msgspec.json.decode(device.details, type=Keys)
    return decoded(keys.p256dh), decoded(keys.auth)


def can_be_offered(site: str) -> bool:
    """Browsers allow push only over HTTPS, or to a site on their own machine."""
    url = urlsplit(site)
    return url.scheme == "https" or url.hostname in ("localhost", "127.0.0.1", "::1")


def _check_keys(keys: Keys) -> None:
    try:
        browsers_key(decoded(keys.p256dh))
    except ValueError:
        raise Refusal("“keys.p256dh” must be a P-256 public key, in base64url.") from None
    try:
        is_whole = len(decoded(keys.auth)) == 16
    except ValueError:
        is_whole = False
    if not is_whole:
        raise Refusal("“keys.auth” must be 16 bytes, in base64url.")


def _check_endpoint(endpoint: str, settings: Settings) -> None:
    no_link = Refusal("A push endpoint is an https:// link of at most 1,000 characters.")
    try:
        url = parse_url(endpoint)
    except Refusal:
        raise no_link from None
    if "@" in url.netloc or (url.scheme != "https" and not settings.private_webhooks):
        raise no_link
    try:
        addresses_of(url, settings.private_webhooks)
    except CallFailed as error:
        raise Refusal(f"The push service cannot be used: {error}") from None


def _name_of(user_agent: str) -> str:
    """Enough for someone to tell their own devices apart. Empty if it is no browser."""
    machine = next((each for each in _MACHINES if each in user_agent), "")
    browser = next((name for mark, name in _BROWSERS.items() if mark in user_agent), "The app")
    return machine and f"{browser} on {machine.replace('CrOS', 'a Chromebook')}"
