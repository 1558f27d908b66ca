"""The caller's devices, and their choice of channels."""

from msgspec import Struct

from pbp.notify import contacts
from pbp.push import devices, vapid
from pbp.store.tables.accounts import Account
from pbp.web import visitor
from pbp.web.api.routing import Body, operation


class Device(Struct):
    endpoint: str
    name: str
    failure: str | None


class Push(Struct):
    key: str
    devices: list[Device]


class Endpoint(Struct):
    endpoint: str


class Channels(Body):
    channels: list[str]


@operation("GET", "/me/push")
def get_push() -> Push:
    """The site's public key, with which a browser subscribes, and the caller's devices."""
    return _push_of(visitor.signed_in().id)


@operation("POST", "/me/push", status=201)
def add_push(body: devices.Subscription) -> Push:
    """Send pushes to a browser's PushSubscription, until this token is revoked."""
    devices.add(visitor.session(), body, "", visitor.settings())
    return _push_of(visitor.signed_in().id)


@operation("DELETE", "/me/push", status=204)
def remove_push(body: Endpoint) -> None:
    """Stop pushes to that endpoint."""
    devices.remove(visitor.signed_in(), body.endpoint)


@operation("GET", "/me/channels")
def get_channels() -> Channels:
    """The channels that the caller wants notices by."""
    return Channels(contacts.chosen_channels(visitor.signed_in()))


@operation("PUT", "/me/channels", status=204)
def choose_channels(body: Channels) -> None:
    """Choose the channels, such as ["push"] or ["mail", "push"]."""
    contacts.choose_channels(visitor.signed_in(), body.channels)


def _push_of(account_id: int) -> Push:
    mine = devices.devices_of(Account.get_by_id(account_id))
    return Push(vapid.public_key(), [Device(e.address, e.label, e.failure) for e in mine])
