"""Clearing away what an import added, in short steps. It can be stopped and begun again."""

import time
from typing import Any

from peewee import ModelSelect, fn

from pbp.characters import characters, identities
from pbp.common import clock
from pbp.deleting.games import has_posted
from pbp.games import departures
from pbp.images.unused_images import mentioned_in
from pbp.importing.hidden import NOT_BEGUN
from pbp.importing.job import Job, added_by, key_of
from pbp.store import ids
from pbp.store.tables.bookmarks import Bookmark
from pbp.store.tables.cards_and_tables import StoredDeck, StoredSpread, StoredTable
from pbp.store.tables.chapters import Chapter, chapters_of
from pbp.store.tables.characters import Character
from pbp.store.tables.deletions import Deletion
from pbp.store.tables.games import Game, Member
from pbp.store.tables.images import Image, ImageUse
from pbp.store.tables.imports import DONE, EXPORT, HANDED_OVER, Import, Imported
from pbp.store.tables.links import Link
from pbp.store.tables.notes import Note
from pbp.store.tables.schedule import Wait
from pbp.store.tables.sheet_changes import SheetChange
from pbp.store.tables.threads import Appearance, Draw, Post, Thread

_POSTS_IN_A_STEP = 500


def clear_away(job: Job, was_shown: bool) -> None:
    """Whatever people have made or used here since is kept."""
    threads = added_by(job.batch, Thread)
    if was_shown:
        job.stage(99, len(threads))
    with job.step():
        for thread in filter(None, map(_thread, threads)):
            if not _has_other_posts(job, thread):
                thread.change(deleted=True, begun_in=NOT_BEGUN)
    is_an_export = Imported.select().where(Imported.batch == job.batch.id, Imported.kind == EXPORT)
    for thread in filter(None, map(_thread, threads)):
        # Posts made here since may rest on an export's fight and dice, so all of it stays.
        if not (is_an_export.exists() and _has_other_posts(job, thread)):
            _clear_thread(job, thread.id)
        job.advance()
    _clear_the_games_own(job, was_shown)
    for character_id in added_by(job.batch, Character):
        with job.step():
            _clear_character(job, character_id, was_shown)
    _clear_images(job)
    for member_id in added_by(job.batch, Member):
        with job.step():
            _clear_seat(job, member_id, was_shown)
    with job.step():
        # A seat that was shown stays noted, so that the same author gets it again.
        spent = Imported.delete().where(Imported.batch == job.batch.id)
        seats = [Member._meta.table_name, HANDED_OVER]
        (spent.where(Imported.kind.not_in(seats)) if was_shown else spent).execute()


def _thread(thread_id: int) -> Thread | None:
    found: Thread | None = Thread.even_deleted().where(Thread.id == thread_id).first()
    return found


def _has_other_posts(job: Job, thread: Thread) -> bool:
    is_another = Post.imported.is_null() | (Post.imported != job.batch.id)
    newest = Post.select(Post.id).where(Post.thread == thread.id, is_another)
    return bool(newest.order_by(Post.number.desc()).first())


def _clear_thread(job: Job, thread_id: int) -> None:
    own = Post.select(Post.id).where(Post.thread == thread_id, Post.imported == job.batch.id)
    while some := [each.id for each in own.order_by(Post.number).limit(_POSTS_IN_A_STEP)]:
        with job.step():
            _forget_deletions(job, "post", some)
            Post.delete().where(Post.id.in_(some)).execute()
        job.advance(0)
        time.sleep(0.005)  # The lock is not fair, and others may be waiting for it.
    with job.step():
        if not (thread := _thread(thread_id)):
            return
        posts = Post.select(Post.number, Post.created_at).where(Post.thread == thread_id)
        if not (last := posts.order_by(Post.number.desc()).first()):
            _forget_deletions(job, "thread", [thread_id])
            ids.erase(Thread, thread_id)
        elif last.number < thread.version:
            thread.change(version=last.number, latest=min(thread.latest, last.number))
            thread.change(updated_at=min(thread.updated_at, last.created_at))
            for mark in (Bookmark.read, Bookmark.told):
                beyond = (Bookmark.thread == thread_id) & (mark > last.number)
                Bookmark.update({mark: last.number}).where(beyond).execute()


def _clear_the_games_own(job: Job, was_shown: bool) -> None:
    """What has been rewritten since is kept, and so are decks and tables once any is drawn from."""
    in_game = Thread.even_deleted(Thread.id).where(Thread.game == job.game_id)
    drawn = Draw.select().where(Draw.thread.in_(in_game), Draw.picks.is_null(False))
    are_in_play = was_shown and drawn.exists()
    tables: dict[Any, str] = {Note: "note", Chapter: "chapter"}
    tables |= {} if are_in_play else {StoredDeck: "deck", StoredTable: "table", StoredSpread: ""}
    for table, kind in tables.items():
        noted = (Imported.batch == job.batch.id) & (Imported.kind == table._meta.table_name)
        for each in list(Imported.select().where(noted)):
            with job.step():
                is_it = (table.id == each.target) & (table.game == job.game_id)
                row = ModelSelect(table, table._meta.sorted_fields).where(is_it).first()
                if row and (not was_shown or _is_untouched(row, each.key)):
                    _forget_deletions(job, kind, [row.id])
                    row.remove()
                each.remove()  # SQLite may give its id to another.
    with job.step():
        if (game := Game.find(job.game_id)) and not Chapter.find(game.current_chapter):
            left = chapters_of(game.id)
            game.change(current_chapter=left[-1].id if left else None)


def _is_untouched(row: Any, key: str) -> bool:
    if isinstance(row, Chapter):
        return not Thread.even_deleted().where(Thread.game == row.game_id, Thread.chapter == row.id)
    return key == key_of(getattr(row, "text", None))


def _clear_character(job: Job, character_id: int, was_shown: bool) -> None:
    if not was_shown:
        Character.delete().where(Character.id == character_id).execute()
        return
    in_game = Post.select().join(Thread).where(Thread.game == job.game_id)
    named = fn.REPLACE(Thread.scene, "}", ",").contains(f'"character":{character_id},')
    uses = (
        in_game.where(Post.character == character_id),
        Appearance.select().where(Appearance.character == character_id),
        SheetChange.select().where(
            SheetChange.character == character_id, SheetChange.made_at > job.batch.created_at
        ),
        Thread.even_deleted().where(Thread.game == job.game_id, named),
    )
    if not any(each.exists() for each in uses):
        _forget_deletions(job, "character", [character_id])
        SheetChange.delete().where(SheetChange.character == character_id).execute()
        identities.forget(character_id)
        if Game.find(job.game_id):
            characters.refresh_portraits(job.game_id)


def _clear_images(job: Job) -> None:
    """One that a post, a sheet or a note has come to show is kept."""
    noted = Imported.select(Imported.key).where(
        Imported.batch == job.batch.id, Imported.kind == Image._meta.table_name
    )
    is_unposted = ~fn.EXISTS(ImageUse.select().where(ImageUse.image == Image.id))
    unposted = Image.even_deleted(Image.id, Image.name).where(
        Image.game == job.game_id, is_unposted
    )
    own = list(unposted.where(Image.name.in_(noted)))
    mentioned = mentioned_in(job.game_id, {each.name for each in own}) if own else set()
    for image in (each for each in own if each.name not in mentioned):
        with job.step():
            _forget_deletions(job, "image", [image.id])
            Image.delete().where(Image.id == image.id, is_unposted).execute()


def _clear_seat(job: Job, member_id: int, was_shown: bool) -> None:
    """A seat that was shown keeps its row, since a whisper or a reaction may name it."""
    member = Member.find(member_id)
    if not member or member.account_id:
        return
    others = Imported.select().join(Import).where(Import.game == job.game_id)
    others = others.where(Imported.kind == Member._meta.table_name, Imported.target == member_id)
    others = others.where(Import.id != job.batch.id)
    if not was_shown:
        if not others.exists():
            member.remove()
    elif not (member.left_at or others.where(Import.state == DONE).exists() or has_posted(member)):
        member.change(left_at=clock.now(), invited_email=None)
        Link.delete().where(Link.member == member_id).execute()
        awaited = Wait.select(Wait.thread).where(Wait.member == member_id)
        concerned = (Thread.status == "running") | Thread.id.in_(awaited)
        for thread in list(Thread.select().where(Thread.game == job.game_id, concerned)):
            departures.sync_with_players(thread)


def _forget_deletions(job: Job, kind: str, targets: list[int]) -> None:
    listed = (Deletion.game == job.game_id) & (Deletion.kind == kind)
    Deletion.delete().where(listed, Deletion.target.in_(targets)).execute()
