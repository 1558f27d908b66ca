"""Moving what a seat can have only by an import, since nobody has sat in it: posts and more."""

import msgspec

from pbp.common.value import as_json
from pbp.store.tables.games import Member
from pbp.store.tables.images import Image
from pbp.store.tables.imports import HANDED_OVER, Import, Imported
from pbp.store.tables.notes import Note
from pbp.store.tables.sheet_changes import SheetChange
from pbp.store.tables.threads import Post, Thread
from pbp.threads.visibility import read_reactions

_read_audience = msgspec.json.Decoder(list[int]).decode


def move_imported(old: Member, new: Member) -> None:
    """A later import then gives that author's posts to the new seat too. Needs the lock."""
    its_imports = Import.select(Import.id).where(Import.game == old.game_id)
    noted = Imported.update(kind=HANDED_OVER, target=new.id).where(
        Imported.batch.in_(its_imports),
        Imported.kind.in_([Member._meta.table_name, HANDED_OVER]),
        Imported.target == old.id,
    )
    if not noted.execute():
        return

    def moved(ids: list[int]) -> list[int]:
        return list(dict.fromkeys(new.id if each == old.id else each for each in ids))

    for table, column in (
        (Post, Post.author),
        (Note, Note.writer),
        (Image, Image.uploader),
        (SheetChange, SheetChange.member),
    ):
        table.update({column: new.id}).where(column == old.id).execute()
    posts = Post.select(Post.id, Post.reactions, Post.audience).join(Thread)
    posts = posts.where(Thread.game == old.game_id)
    for post in list(posts.where(Post.audience.contains(str(old.id)))):
        post.change(audience=as_json(moved(_read_audience(post.audience or ""))))
    for post in list(posts.where(Post.reactions.contains(str(old.id)))):
        given = read_reactions(post.reactions or "")
        post.change(reactions=as_json({emoji: moved(ids) for emoji, ids in given.items()}))
