"""Imports, their files, what they added, and the marks on imported posts and draws."""

from peewee import (
    BigAutoField,
    BigIntegerField,
    BlobField,
    Database,
    ForeignKeyField,
    IntegerField,
    Model,
    TextField,
)


class Row(Model):
    id = BigAutoField()

    class Meta:
        legacy_table_names = False


class Game(Row):
    """Only for the key to point at."""


class Import(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    made_by = BigIntegerField()
    file_name = TextField()
    size = BigIntegerField()
    state = TextField()
    summary = TextField()
    problem = TextField()
    percent = IntegerField()
    created_at = BigIntegerField()
    due_at = BigIntegerField(null=True, index=True)
    turn = IntegerField()
    tries = IntegerField()


class ImportPiece(Row):
    batch = ForeignKeyField(Import, on_delete="CASCADE", index=False)
    start = BigIntegerField()
    size = IntegerField()
    content = BlobField()

    class Meta:
        indexes = ((("batch", "start"), True),)


class Imported(Row):
    batch = ForeignKeyField(Import, on_delete="CASCADE")
    kind = TextField()
    key = TextField()
    target = BigIntegerField()


def up(migrator: object, db: Database) -> None:
    tables = [Import, ImportPiece, Imported]
    with db.bind_ctx(tables):
        db.create_tables(tables)
    db.execute_sql("ALTER TABLE post ADD COLUMN imported BIGINT")
    db.execute_sql("ALTER TABLE draw ADD COLUMN seal TEXT")
