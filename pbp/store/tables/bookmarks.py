"""The table of what each member has read, posted and been mailed in a thread."""

from peewee import (
    Case,
    Expression,
    ForeignKeyField,
    IntegerField,
    ModelSelect,
    ModelUpdate,
    TextField,
)

from pbp.store.prebuilt_queries import prebuilt, prebuilt_update
from pbp.store.tables.games import Member
from pbp.store.tables.threads import InThread


class Bookmark(InThread):
    """A member's place in a thread. Each number is a post's number."""

    member = ForeignKeyField(Member, on_delete="CASCADE")
    member_id: int
    told = IntegerField(default=0)
    """The last post that mail has told them of."""
    read = IntegerField(default=0)
    """They have read every post up to this one."""
    read_later = TextField(default="[]")
    """The first and last of each run of posts that they have read beyond it, as JSON."""
    posted = IntegerField(default=0)
    whispered = IntegerField(default=0)

    class Meta:
        indexes = ((("thread", "member"), True),)


def is_bookmark_of(thread_id: int, member_id: int) -> Expression:
    return (Bookmark.thread == thread_id) & (Bookmark.member == member_id)


@prebuilt
def bookmarks_of(thread_id: int, member_id: int) -> "ModelSelect[Bookmark]":
    return Bookmark.select().where(is_bookmark_of(thread_id, member_id))


def bookmark_for(thread_id: int, member_id: int) -> Bookmark:
    """Creates the bookmark if there is none, so call it inside `writing`."""
    if not (found := bookmarks_of(thread_id, member_id)):
        Bookmark.insert(thread=thread_id, member=member_id).on_conflict_ignore().execute()
    return (found or bookmarks_of(thread_id, member_id))[0]


def note_posted(thread_id: int, member_id: int, number: int) -> None:
    """Their own post is not news to someone who had read all before it."""
    if not _note_posted(thread_id, member_id, number, number - 1):
        bookmark_for(thread_id, member_id)
        _note_posted(thread_id, member_id, number, number - 1)


@prebuilt_update
def _note_posted(thread_id: int, member_id: int, number: int, previous: int) -> "ModelUpdate":
    read = Case(None, [(Bookmark.read == previous, number)], Bookmark.read)
    return Bookmark.update(posted=number, read=read).where(is_bookmark_of(thread_id, member_id))
