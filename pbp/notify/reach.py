"""Whether notices reach a person. Nothing may promise them one without asking here."""

from collections.abc import Iterable
from enum import Enum

from pbp.common.words import listing
from pbp.notify.channels import CHANNELS, MAIL, route_of
from pbp.notify.outbox import is_wanted
from pbp.settings import Settings
from pbp.store.tables.accounts import Account
from pbp.store.tables.games import Member


class Obstacle(Enum):
    """Why notices do not reach someone, in words that follow “because”: to them, and to others."""

    NO_SERVER = "this site sends no mail", "this site sends no mail"
    STOPPED = "mail to you has been stopped", "their mail bounces"
    NOT_JOINED = "you have not joined yet", "they have not joined yet"
    TURNED_OFF = "you have turned this game’s mail off", "their mail is off"

    def __init__(self, to_them: str, to_others: str) -> None:
        self.to_them, self.to_others = to_them, to_others


def obstacle_for_account(account: Account | None, settings: Settings) -> Obstacle | None:
    """What keeps mail from an account's main address, or with None from any address at all."""
    if not settings.sends_mail:
        return Obstacle.NO_SERVER
    return Obstacle.STOPPED if account and account.mail_stopped else None


def obstacle_for(member: Member, settings: Settings, kind: str = "turn") -> Obstacle | None:
    """What keeps this kind of notice from a seat's holder. None if it would reach them."""
    has_a_way = settings.sends_mail or route_of(member).working
    return obstacle_at_seat(member, kind) if has_a_way else Obstacle.NO_SERVER


def obstacle_at_seat(member: Member, kind: str = "turn") -> Obstacle | None:
    """Like `obstacle_for`, on a site that is known to send mail."""
    if member.mail_stopped and not route_of(member).working:
        return Obstacle.STOPPED
    if not member.account_id:
        return Obstacle.NOT_JOINED
    return None if is_wanted(member, kind) else Obstacle.TURNED_OFF


def channels_to(member: Member, settings: Settings) -> list[str]:
    """The channels that would tell them of their move."""
    if obstacle_for(member, settings):
        return []
    route = route_of(member)
    names = {contact.channel for contact in route.working}
    if route.by_mail and settings.sends_mail and not member.mail_stopped:
        names.add(MAIL)
    return [name for name in CHANNELS if name in names]


def notices_to(member: Member, settings: Settings) -> str:
    """What they would get, such as “an email and a notification”. Empty if nothing."""
    names = channels_to(member, settings)
    return listing([CHANNELS[name] for name in names]) if names else ""


def reaches_any(members: Iterable[Member], settings: Settings, kind: str = "turn") -> bool:
    return any(not obstacle_for(member, settings, kind) for member in members)
