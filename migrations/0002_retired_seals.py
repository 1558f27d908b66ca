"""Keep the seals that a restore retires."""

from peewee import (
    BigAutoField,
    BigIntegerField,
    Database,
    ForeignKeyField,
    IntegerField,
    Model,
    TextField,
)


class Thread(Model):
    """Only for the key to point at."""

    id = BigAutoField()


class RetiredSeal(Model):
    id = BigAutoField()
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    draw = IntegerField()
    seal = TextField()
    retired_at = BigIntegerField()

    class Meta:
        legacy_table_names = False
        indexes = ((("thread", "seal"), True),)


def up(migrator: object, db: Database) -> None:
    with db.bind_ctx([RetiredSeal]):
        db.create_tables([RetiredSeal])
