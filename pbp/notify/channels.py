"""The channels that notices travel by, and which of them reach a person."""

from typing import NamedTuple

from peewee import Expression, ModelSelect

from pbp.common import clock
from pbp.store.prebuilt_queries import prebuilt
from pbp.store.tables.accounts import Account, Session
from pbp.store.tables.channels import Contact
from pbp.store.tables.games import Member

MAIL, PUSH, DISCORD = "mail", "push", "discord"
CHANNELS = {MAIL: "an email", PUSH: "a notification", DISCORD: "a message in Discord"}
"""Each channel's name, and what a page calls one of its notices."""


class Route(NamedTuple):
    """Where one person's notices go."""

    contacts: list[Contact]
    by_mail: bool

    @property
    def working(self) -> list[Contact]:
        return [each for each in self.contacts if not each.failure]


def route_of(member: Member) -> Route:
    """It needs no query for someone who has only mail."""
    account = Account.find(member.account_id) if member.has_contacts else None
    return route_of_account(account) if account else Route([], by_mail=True)


def route_of_account(account: Account) -> Route:
    """Mail that they have turned off comes all the same while nothing else reaches them."""
    muted = muted_channels(account)
    route = Route([each for each in contacts_of(account) if each.channel not in muted], True)
    return route._replace(by_mail=MAIL not in muted or not route.working)


def muted_channels(account: Account) -> set[str]:
    return set(account.muted_channels.split())


def contacts_of(account: Account) -> list[Contact]:
    return _live_contacts(account.id, clock.now()) if account.has_contacts else []


def is_live(now: int) -> Expression:
    """A condition on contacts: that it needs no session, or that its session is still open."""
    is_unexpired = Session.expires_at.is_null() | (Session.expires_at > now)
    its_session = Session.select(Session.id).where(Session.id == Contact.session)
    is_open = Contact.session.in_(its_session.where(Session.kind != "signed_out", is_unexpired))
    return Contact.session.is_null() | is_open


@prebuilt
def _live_contacts(account_id: int, now: int) -> "ModelSelect[Contact]":
    return Contact.select().where(Contact.account == account_id, is_live(now)).order_by(Contact.id)
