"""People can be reached by channels beside mail, such as push."""

from peewee import (
    BigAutoField,
    BigIntegerField,
    BooleanField,
    Database,
    ForeignKeyField,
    IntegerField,
    Model,
    TextField,
)


class Table(Model):
    id = BigAutoField()

    class Meta:
        legacy_table_names = False


# These four are only for the keys to point at.
class Account(Table): ...


class Session(Table): ...


class Member(Table): ...


class Thread(Table): ...


class Contact(Table):
    account = ForeignKeyField(Account, on_delete="CASCADE")
    session = ForeignKeyField(Session, null=True, on_delete="CASCADE")
    channel = TextField()
    address = TextField()
    details = TextField()
    label = TextField()
    created_at = BigIntegerField()
    next_try = BigIntegerField()
    failure = TextField(null=True)

    class Meta:
        indexes = ((("channel", "address"), True),)


class Delivery(Table):
    contact = ForeignKeyField(Contact, on_delete="CASCADE")
    member = ForeignKeyField(Member, on_delete="CASCADE")
    thread = ForeignKeyField(Thread, null=True, on_delete="CASCADE")
    kind = TextField()
    post = IntegerField()
    detail = TextField()
    told = IntegerField()
    replaces_mail = BooleanField()
    created_at = BigIntegerField()
    due_at = BigIntegerField(index=True)
    is_held = BooleanField()


def up(migrator: object, db: Database) -> None:
    db.execute_sql("ALTER TABLE account ADD COLUMN muted_channels TEXT NOT NULL DEFAULT ''")
    for table in ("account", "member"):
        db.execute_sql(
            f"ALTER TABLE {table} ADD COLUMN has_contacts BOOLEAN NOT NULL DEFAULT FALSE"
        )
    with db.bind_ctx([Contact, Delivery]):
        db.create_tables([Contact, Delivery])
