"""Tables about Discord."""

from peewee import ForeignKeyField, TextField

from pbp.store.prebuilt_queries import Row
from pbp.store.tables.accounts import Account, Session
from pbp.store.tables.images import Image
from pbp.store.tables.webhooks import Webhook


class DiscordLink(Row):
    """A Discord user who has proved that they own an account, and may play as it."""

    account = ForeignKeyField(Account, unique=True, on_delete="CASCADE")
    account_id: int
    session = ForeignKeyField(Session, on_delete="CASCADE")
    session_id: int
    """It is a way into the account, so whatever ends all of those ends this too."""
    user = TextField(unique=True)
    name = TextField()


class DiscordPing(Row):
    """The Discord user whom an account wants mentioned when it is their move."""

    account = ForeignKeyField(Account, unique=True, on_delete="CASCADE")
    user = TextField()


class SharedPortrait(Row):
    """A portrait that anyone with its key may fetch, since a webhook has shown it."""

    webhook = ForeignKeyField(Webhook, on_delete="CASCADE")
    image = ForeignKeyField(Image, on_delete="CASCADE")
    image_id: int
    key = TextField(unique=True)
