"""Adding and dropping the places where a person is reached, and their choice of channels."""

from collections.abc import Collection

from peewee import Expression

from pbp.common import clock
from pbp.common.refusal import Refusal
from pbp.common.words import listing
from pbp.notify import outbox
from pbp.notify.channels import CHANNELS, contacts_of, muted_channels
from pbp.store.locks import writing
from pbp.store.tables.accounts import Account, Session
from pbp.store.tables.channels import Contact, Delivery
from pbp.store.tables.games import Member


def add(
    account: Account,
    channel: str,
    address: str,
    details: str = "",
    label: str = "",
    session: Session | None = None,
) -> None:
    """An address has one owner, so it is taken from anyone who had it. Its channel is turned on."""
    place = {"channel": channel, "address": address}
    values = {"session": session and session.id, "details": details, "label": label}
    with writing():
        known = Contact.get_or_none(**place)
        if known and known.account_id != account.id:
            drop(known)
        row = Contact.insert(account=account.id, created_at=clock.now(), **place, **values)
        row.on_conflict(
            conflict_target=[Contact.channel, Contact.address],
            preserve=[Contact.account, Contact.session, Contact.details, Contact.label],
            update={Contact.failure: None},
        ).execute()
        account.change(has_contacts=True)
        Member.update(has_contacts=True).where(Member.account == account.id).execute()
        if not known or known.account_id != account.id:
            _mute(account, muted_channels(account) - {channel})


def move(contact: Contact, address: str) -> None:
    """The same place has a new address. What waits for it goes there. Call inside `writing()`."""
    if known := Contact.get_or_none(channel=contact.channel, address=address):
        drop(known)
    contact.change(address=address, next_try=0)


def drop(contact: Contact) -> None:
    """What was still to go there goes by mail, unless something else reaches them."""
    with writing():
        undelivered = list(Delivery.select().where(Delivery.contact == contact.id))
        contact.remove()
        outbox.mail_instead(undelivered)
        account = Account.find(contact.account_id)
        if account and not contacts_of(account):
            account.change(has_contacts=False)
            Member.update(has_contacts=False).where(Member.account == account.id).execute()


def drop_with_sessions(which: Expression) -> None:
    """Deleting a session would take its contacts too, but would lose what waits for them."""
    for contact in list(Contact.select().join(Session).where(which)):
        drop(contact)


def chosen_channels(account: Account) -> list[str]:
    return [name for name in CHANNELS if name not in muted_channels(account)]


def choose_channels(
    account: Account, names: Collection[str], among: Collection[str] = CHANNELS
) -> None:
    """Channels that they were not asked about stay as they are."""
    if not names or not set(names) <= set(among):
        raise Refusal(f"Choose at least one of {listing(list(among))}.")
    with writing():
        _mute(account, (muted_channels(account) | set(among)) - set(names))


def _mute(account: Account, names: set[str]) -> None:
    account.change(muted_channels=" ".join(sorted(names)))
