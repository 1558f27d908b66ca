"""A game may define its own sheet."""

from peewee import BigAutoField, Database, ForeignKeyField, Model, TextField


class Game(Model):
    """Only for the key to point at."""

    id = BigAutoField()


class SheetLayout(Model):
    id = BigAutoField()
    game = ForeignKeyField(Game, on_delete="CASCADE", unique=True)
    layout = TextField()

    class Meta:
        legacy_table_names = False


def up(migrator: object, db: Database) -> None:
    with db.bind_ctx([SheetLayout]):
        db.create_tables([SheetLayout])
