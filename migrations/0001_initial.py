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
    SqliteDatabase,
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
    is_public = BooleanField(index=True, default=False)
    portraits = TextField(default="{}")
    revealed = TextField(default="{}")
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
    is_pinned = BooleanField(default=False)
    is_locked = BooleanField(default=False)
    is_archived = BooleanField(default=False)
    headline = TextField(default="")
    version = IntegerField(default=0)
    latest = IntegerField(default=0)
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


class Appearance(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    character = TextField()
    result = TextField()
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
    member = ForeignKeyField(Member, on_delete="CASCADE")
    told = IntegerField(default=0)
    read = IntegerField(default=0)
    posted = IntegerField(default=0)
    whispered = IntegerField(default=0)
    draft_spent = IntegerField(default=0)
    draft_speaker = TextField(default="")
    draft = TextField(default="")

    class Meta:
        indexes = ((("thread", "member"), True),)


class Character(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    name = TextField()
    sheet = TextField()
    notes = TextField(default="")
    has_news = BooleanField(default=False)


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


class Image(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    name = TextField(unique=True)
    size = IntegerField()
    created_at = BigIntegerField()
    content = BlobField()


class JoinRequest(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    account = ForeignKeyField(Account, on_delete="CASCADE")
    message = TextField()


class Link(Row):
    kind = TextField()
    digest = TextField(unique=True)
    email = TextField(null=True)
    member = ForeignKeyField(Member, null=True, on_delete="CASCADE")
    account = ForeignKeyField(Account, null=True, on_delete="CASCADE", index=False)
    leads_to = TextField(default="/")
    expires_at = BigIntegerField(index=True)


class Note(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE")
    title = TextField()
    text = TextField()
    is_revealed = BooleanField(default=False)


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
    is_leased = BooleanField(default=False)
    attempts = IntegerField(default=0)
    failure = TextField(null=True)


class Post(Row):
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    number = IntegerField()
    author = ForeignKeyField(Member, null=True, on_delete="SET NULL")
    byline = TextField(default="")
    audience = TextField(null=True)
    draw = IntegerField(null=True)
    void = BooleanField(default=False)
    created_at = BigIntegerField()
    by_mail = BooleanField(default=False)
    edited_at = BigIntegerField(null=True)
    deleted = BooleanField(default=False)
    reactions = TextField(null=True)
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


class SearchText(Row):
    post = ForeignKeyField(Post, unique=True, on_delete="CASCADE")
    scope = TextField()
    words = TextField()


class Session(Row):
    account = ForeignKeyField(Account, on_delete="CASCADE")
    kind = TextField()
    digest = TextField(unique=True)
    label = TextField(default="")
    created_at = BigIntegerField()
    expires_at = BigIntegerField(index=True, null=True)


class SheetChange(Row):
    character = ForeignKeyField(Character, on_delete="CASCADE")
    member = ForeignKeyField(Member, on_delete="CASCADE", index=False)
    changes = TextField()
    made_at = BigIntegerField()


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


_ADD = "INSERT INTO search_index (rowid, scope, words) VALUES (new.post_id, new.scope, new.words);"
_DROP = (
    "INSERT INTO search_index (search_index, rowid, scope, words) "
    "VALUES ('delete', old.post_id, old.scope, old.words);"
)
SQLITE_SEARCH = [
    "CREATE VIRTUAL TABLE search_index USING fts5 "
    "(scope, words, content=search_text, content_rowid=post_id, tokenize=ascii, columnsize=0)",
    f"CREATE TRIGGER search_added AFTER INSERT ON search_text BEGIN {_ADD} END",
    f"CREATE TRIGGER search_removed AFTER DELETE ON search_text BEGIN {_DROP} END",
    f"CREATE TRIGGER search_changed AFTER UPDATE ON search_text BEGIN {_DROP} {_ADD} END",
]
POSTGRES_SEARCH = [
    "CREATE INDEX search_index ON search_text "
    "USING gin (to_tsvector('simple', scope || ' ' || words))"
]


def up(migrator: object, db: Database) -> None:
    tables = Row.__subclasses__()
    with db.bind_ctx(tables):
        db.create_tables(tables)
    for statement in SQLITE_SEARCH if isinstance(db, SqliteDatabase) else POSTGRES_SEARCH:
        db.execute_sql(statement)
