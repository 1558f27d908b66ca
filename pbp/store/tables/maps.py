"""The table of what each post did to its thread's map."""

from peewee import IntegerField, TextField

from pbp.store.tables.threads import InThread


class MapVersion(InThread):
    post = IntegerField()
    began = IntegerField(null=True)
    """Which of the thread's maps this is: its `Map.began`. Null if the post left no map."""
    depth = IntegerField()
    """How many rows back the last whole map is. At 0, the patch makes the map from nothing."""
    patch = TextField()
    """A Patch, as JSON."""

    class Meta:
        indexes = ((("thread", "post"), True),)
