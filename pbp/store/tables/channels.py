"""Tables for the channels beside mail: where people are reached, and what is still to go there."""

from peewee import BigIntegerField, BooleanField, ForeignKeyField, IntegerField, TextField

from pbp.store.prebuilt_queries import Row
from pbp.store.tables.accounts import Account, Session
from pbp.store.tables.games import Member
from pbp.store.tables.threads import Thread


class Contact(Row):
    """One place where a channel reaches an account, such as one browser's push subscription."""

    account = ForeignKeyField(Account, on_delete="CASCADE")
    account_id: int
    session = ForeignKeyField(Session, null=True, on_delete="CASCADE")
    session_id: int | None
    """If it has one, it is used only while that session lasts."""
    channel = TextField()
    address = TextField()
    details = TextField(default="")
    """Whatever else its channel needs, such as keys."""
    label = TextField(default="")
    created_at = BigIntegerField()
    next_try = BigIntegerField(default=0)
    """Nothing is sent before this: a worker is sending, or the last try failed."""
    failure = TextField(null=True)
    """Why the last notice was given up on, or left to mail. Null once one gets through."""

    class Meta:
        indexes = ((("channel", "address"), True),)


class Delivery(Row):
    """A notice on its way to one contact. Like mail, it is put in words only when it is sent."""

    contact = ForeignKeyField(Contact, on_delete="CASCADE")
    contact_id: int
    member = ForeignKeyField(Member, on_delete="CASCADE")
    member_id: int
    thread = ForeignKeyField(Thread, null=True, on_delete="CASCADE")
    thread_id: int | None
    kind = TextField()
    post = IntegerField(default=0)
    detail = TextField(default="")
    told = IntegerField(default=0)
    """The last post that another alert has told this contact of, while this one waited."""
    replaces_mail = BooleanField(default=False)
    """No mail was queued, so one is if this never arrives."""
    created_at = BigIntegerField()
    due_at = BigIntegerField(index=True)
    is_held = BooleanField(default=False)
