"""A deleted post is taken out of the Discord channels that it was sent to."""

from peewee import BigAutoField, Database, ForeignKeyField, IntegerField, Model, TextField


class Table(Model):
    id = BigAutoField()

    class Meta:
        legacy_table_names = False


# These two are only for the keys to point at.
class Thread(Table): ...


class Webhook(Table): ...


class RemoteMessage(Table):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    webhook = ForeignKeyField(Webhook, on_delete="CASCADE")
    post = IntegerField()
    remote_id = TextField()
    remote_thread = TextField(null=True)

    class Meta:
        indexes = ((("thread", "post"), False),)


def up(migrator: object, db: Database) -> None:
    db.execute_sql(
        "ALTER TABLE announcement ADD COLUMN is_withdrawal BOOLEAN NOT NULL DEFAULT FALSE"
    )
    with db.bind_ctx([RemoteMessage]):
        db.create_tables([RemoteMessage])
