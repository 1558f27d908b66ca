"""Whole posts go to Discord, and its users can play."""

from peewee import BigAutoField, Database, ForeignKeyField, Model, TextField


class Table(Model):
    id = BigAutoField()

    class Meta:
        legacy_table_names = False


# These four are only for the keys to point at.
class Account(Table): ...


class Session(Table): ...


class Webhook(Table): ...


class Image(Table): ...


class DiscordLink(Table):
    account = ForeignKeyField(Account, unique=True, on_delete="CASCADE")
    session = ForeignKeyField(Session, on_delete="CASCADE")
    user = TextField(unique=True)
    name = TextField()


class DiscordPing(Table):
    account = ForeignKeyField(Account, unique=True, on_delete="CASCADE")
    user = TextField()


class SharedPortrait(Table):
    webhook = ForeignKeyField(Webhook, on_delete="CASCADE")
    image = ForeignKeyField(Image, on_delete="CASCADE")
    key = TextField(unique=True)


def up(migrator: object, db: Database) -> None:
    db.execute_sql("ALTER TABLE webhook ADD COLUMN has_buttons BOOLEAN NOT NULL DEFAULT FALSE")
    db.execute_sql("ALTER TABLE webhook ADD COLUMN rests_until BIGINT NOT NULL DEFAULT 0")
    db.execute_sql("ALTER TABLE webhook ADD COLUMN only_thread BIGINT")
    db.execute_sql("ALTER TABLE announcement ADD COLUMN unsent TEXT NOT NULL DEFAULT ''")
    tables = [DiscordLink, DiscordPing, SharedPortrait]
    with db.bind_ctx(tables):
        db.create_tables(tables)
