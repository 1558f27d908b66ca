"""Decks, their spreads and random tables, and what each draw picked from them."""

from peewee import BigAutoField, BooleanField, Database, ForeignKeyField, Model, TextField


class Row(Model):
    id = BigAutoField()

    class Meta:
        legacy_table_names = False


class Game(Row):
    """Only for the keys to point at."""


class StoredDeck(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    deleted = BooleanField()
    key = TextField()
    name = TextField()
    text = TextField(null=True)
    state = TextField()


class StoredSpread(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE", index=False)
    seal = TextField()
    secret = TextField()
    pile = TextField()
    shown = TextField()
    is_open = BooleanField()

    class Meta:
        indexes = ((("game", "seal"), True),)


class StoredTable(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    deleted = BooleanField()
    name = TextField()
    text = TextField()
    entries = TextField()
    secret = TextField()
    is_shared = BooleanField()


def up(migrator: object, db: Database) -> None:
    tables = [StoredDeck, StoredSpread, StoredTable]
    with db.bind_ctx(tables):
        db.create_tables(tables)
    db.execute_sql("ALTER TABLE draw ADD COLUMN picks TEXT")
    db.execute_sql("ALTER TABLE game ADD COLUMN hands_version BIGINT NOT NULL DEFAULT 0")
