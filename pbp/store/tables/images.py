"""Tables of uploaded images, and of the posts that show them."""

from peewee import (
    BigIntegerField,
    BlobField,
    ForeignKeyField,
    IntegerField,
    TextField,
)

from pbp.store.deletable import Deletable
from pbp.store.prebuilt_queries import Row
from pbp.store.tables.games import InGame
from pbp.store.tables.threads import Post


class Image(InGame, Deletable):
    name = TextField(unique=True)
    """Random, so that its address says nothing of other images."""
    uploader = BigIntegerField(null=True)
    """A member's id. The uploader may always see the image."""
    size = IntegerField()
    created_at = BigIntegerField()
    content = BlobField()
    unused_since = BigIntegerField(null=True)
    """When it was first found to be shown nowhere."""


class ImageUse(Row):
    """A post that holds an image's address, so that its readers are found without a search."""

    image = ForeignKeyField(Image, on_delete="CASCADE", index=False)
    post = ForeignKeyField(Post, on_delete="CASCADE")
    post_id: int

    class Meta:
        indexes = ((("image", "post"), True),)
