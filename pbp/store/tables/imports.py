"""Tables of imports: the file while it is needed, and what each import has added."""

from peewee import BigIntegerField, BlobField, ForeignKeyField, IntegerField, TextField

from pbp.store.prebuilt_queries import Row
from pbp.store.tables.games import InGame

UPLOADING, READING, PREVIEWED, IMPORTING = "uploading", "reading", "previewed", "importing"
DONE, TAKING_BACK, TAKEN_BACK = "done", "taking back", "taken back"
GIVING_UP, FAILED = "giving up", "failed"
HANDED_OVER = "handed over"
"""The kind of an author whose seat was merged into another."""
EXPORT = "export"
"""The kind that tells one of pbp's own exports from another."""


class Import(InGame):
    made_by = BigIntegerField()
    """A GM's member id."""
    file_name = TextField()
    size = BigIntegerField()
    state = TextField()
    summary = TextField(default="")
    """A Summary, as JSON."""
    problem = TextField(default="")
    percent = IntegerField(default=0)
    created_at = BigIntegerField()
    due_at = BigIntegerField(null=True, index=True)
    """When a worker should next look at it. Whoever is at work on it keeps putting this off."""
    turn = IntegerField(default=0)
    """Goes up whenever it changes hands, so that its last holder stops."""
    tries = IntegerField(default=0)


class ImportPiece(Row):
    """A part of an uploaded file. It is in the database, since a worker may be another machine."""

    batch = ForeignKeyField(Import, on_delete="CASCADE", index=False)
    start = BigIntegerField()
    size = IntegerField()
    content = BlobField()

    class Meta:
        indexes = ((("batch", "start"), True),)


class Imported(Row):
    """One thing that an import added."""

    batch = ForeignKeyField(Import, on_delete="CASCADE")
    batch_id: int
    kind = TextField()
    """A table's name, "messages", EXPORT or HANDED_OVER."""
    key = TextField(default="")
    """A digest of what the file calls it. For "messages", many, with spaces between."""
    target = BigIntegerField()
    """Its id here. For "messages", that of their thread."""
