"""Tables that let a bounce be matched to its mail, and that mail be sent again."""

from peewee import BigIntegerField, ForeignKeyField, IntegerField, TextField

from pbp.store.prebuilt_queries import Row
from pbp.store.tables.accounts import Account
from pbp.store.tables.games import Member
from pbp.store.tables.mail import Sent
from pbp.store.tables.threads import Thread


class ProviderId(Row):
    """The id that the mail server gave a mail. Some servers replace our Message-ID with it."""

    sent = ForeignKeyField(Sent, on_delete="CASCADE")
    sent_id: int
    value = TextField(index=True)


class SentNotice(Row):
    """A notice that has left the outbox, kept for as long as a bounce could put it back."""

    sent = ForeignKeyField(Sent, on_delete="CASCADE")
    sent_id: int
    account = ForeignKeyField(Account, null=True, on_delete="CASCADE")
    account_id: int | None
    member = ForeignKeyField(Member, null=True, on_delete="CASCADE")
    member_id: int | None
    thread = ForeignKeyField(Thread, null=True, on_delete="CASCADE")
    thread_id: int | None
    kind = TextField()
    email = TextField(null=True)
    post = IntegerField()
    detail = TextField()
    created_at = BigIntegerField()
    attempts = IntegerField()
    expires_at = BigIntegerField(index=True)
