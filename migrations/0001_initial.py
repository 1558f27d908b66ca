"""The first tables. These are copies that never change: later migrations alter them."""

from peewee import (
    BigAutoField,
    BigIntegerField,
    BlobField,
    BooleanField,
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


class Account(Row):
    email = TextField(unique=True)
    email_proved = BooleanField(default=False)
    name = TextField()
    timezone = TextField(default="UTC")
    quiet_from = IntegerField(default=1320)
    quiet_until = IntegerField(default=480)
    password_hash = TextField(null=True)
    is_admin = BooleanField(default=False)
    has_signed_in = BooleanField(default=False)
    mail_stopped = TextField(null=True)
    created_at = BigIntegerField()


class Alias(Row):
    account = ForeignKeyField(Account, on_delete="CASCADE", index=False)
    email = TextField()

    class Meta:
        indexes = ((("account", "email"), True),)


class Game(Row):
    title = TextField()
    about = TextField(default="")
    skills = TextField(default="")
    is_public = BooleanField(default=False)
    has_webhooks = BooleanField(default=False)
    created_at = BigIntegerField()


class Webhook(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    service = TextField()
    url = TextField()
    secret = TextField()
    failure = TextField(null=True)


class Thread(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    title = TextField()
    status = TextField()
    headline = TextField(default="")
    version = IntegerField(default=0)
    draws = IntegerField(default=0)
    seed = TextField()
    updated_at = BigIntegerField()
    origin = TextField(null=True)
    scene = TextField()


class Announcement(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    webhook = ForeignKeyField(Webhook, on_delete="CASCADE")
    post = IntegerField()
    created_at = BigIntegerField()
    due_at = BigIntegerField(index=True)


class Award(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    character = TextField()
    xp = IntegerField()

    class Meta:
        indexes = ((("thread", "character"), True),)


class Member(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE", index=False)
    account = ForeignKeyField(Account, null=True)
    name = TextField()
    role = TextField()
    invited_email = TextField(index=True, null=True)
    timezone = TextField(null=True)
    mail = TextField(default="turn")
    mail_stopped = BooleanField(default=False)
    away_until = BigIntegerField(index=True, null=True)
    left_at = BigIntegerField(null=True)

    class Meta:
        indexes = ((("game", "account"), True),)


class Bookmark(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    member = ForeignKeyField(Member, on_delete="CASCADE", index=False)
    told = IntegerField()

    class Meta:
        indexes = ((("thread", "member"), True),)


class Character(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    name = TextField()
    sheet = TextField()


class Draw(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    number = IntegerField()
    post = IntegerField()
    purpose = TextField()
    seed = TextField()
    dice = TextField()
    secrecy = TextField(null=True)

    class Meta:
        indexes = ((("thread", "number"), True),)


class Link(Row):
    kind = TextField()
    digest = TextField(unique=True)
    email = TextField(null=True)
    member = ForeignKeyField(Member, null=True, on_delete="CASCADE")
    account = ForeignKeyField(Account, null=True, on_delete="CASCADE", index=False)
    leads_to = TextField(default="/")
    expires_at = BigIntegerField(index=True)


class Notice(Row):
    kind = TextField()
    email = TextField(null=True)
    account = ForeignKeyField(Account, null=True, on_delete="CASCADE")
    member = ForeignKeyField(Member, null=True, on_delete="CASCADE")
    thread = ForeignKeyField(Thread, null=True, on_delete="CASCADE", index=False)
    post = IntegerField(default=0)
    detail = TextField(default="")
    created_at = BigIntegerField()
    due_at = BigIntegerField(index=True, null=True)
    is_held = BooleanField(default=False)
    attempts = IntegerField(default=0)
    failure = TextField(null=True)


class Post(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    number = IntegerField()
    author = ForeignKeyField(Member, null=True, index=False)
    byline = TextField(default="")
    audience = TextField(null=True)
    draw = IntegerField(null=True)
    void = BooleanField(default=False)
    created_at = BigIntegerField()
    by_mail = BooleanField(default=False)
    edited_at = BigIntegerField(null=True)
    deleted = BooleanField(default=False)
    parts = TextField()

    class Meta:
        indexes = ((("thread", "number"), True),)


class Receipt(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    digest = TextField()
    status = IntegerField()
    answer = TextField()
    expires_at = BigIntegerField(index=True)

    class Meta:
        indexes = ((("thread", "digest"), True),)


class Received(Row):
    digest = TextField(unique=True)
    account = ForeignKeyField(Account, null=True, on_delete="CASCADE")
    thread = ForeignKeyField(Thread, null=True, on_delete="SET NULL", index=False)
    post = IntegerField(null=True)
    message_id = TextField(default="")
    subject = TextField(default="")
    outcome = TextField(default="")
    received_at = BigIntegerField()
    expires_at = BigIntegerField(index=True, null=True)
    original = BlobField(null=True)

    class Meta:
        indexes = ((("thread", "post"), False),)


class Record(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    number = IntegerField()
    events = TextField()
    step = TextField(null=True)

    class Meta:
        indexes = ((("thread", "number"), True),)


class Sent(Row):
    message_id = TextField(unique=True)
    email = TextField()
    account = ForeignKeyField(Account, null=True, on_delete="CASCADE", index=False)
    unsubscribe_digest = TextField(unique=True)
    is_answer = BooleanField()
    sent_at = BigIntegerField()
    expires_at = BigIntegerField(index=True)
    text = TextField()


class ReplyKey(Row):
    sent = ForeignKeyField(Sent, on_delete="CASCADE")
    digest = TextField(unique=True)
    member = ForeignKeyField(Member, null=True, on_delete="CASCADE", index=False)
    thread = ForeignKeyField(Thread, null=True, on_delete="CASCADE", index=False)
    seen = IntegerField(default=0)
    whisper = IntegerField(null=True)


class Revision(Row):
    post = ForeignKeyField(Post, on_delete="CASCADE")
    prose = TextField()
    replaced_at = BigIntegerField()


class Session(Row):
    account = ForeignKeyField(Account, on_delete="CASCADE")
    kind = TextField()
    digest = TextField(unique=True)
    label = TextField(default="")
    created_at = BigIntegerField()
    expires_at = BigIntegerField(index=True, null=True)


class SiteValue(Row):
    name = TextField(unique=True)
    value = TextField()


class Tally(Row):
    digest = TextField(unique=True)
    count = IntegerField()
    expires_at = BigIntegerField(index=True)


class Wait(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    member = ForeignKeyField(Member, on_delete="CASCADE")
    owed = TextField()
    duties = TextField()
    since_post = IntegerField()
    since = BigIntegerField()
    started_at = BigIntegerField()
    deadline = TextField(null=True)
    length = BigIntegerField(null=True)
    stopped_at = BigIntegerField(null=True)
    rung = TextField(default="")
    listed_at = BigIntegerField(null=True)
    wake_at = BigIntegerField(index=True, null=True)

    class Meta:
        indexes = ((("thread", "member"), True),)


def up(migrator: object, db: Database) -> None:
    tables = Row.__subclasses__()
    with db.bind_ctx(tables):
        db.create_tables(tables)
