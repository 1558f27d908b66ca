"""Who may open an image: whoever added it, and whoever can see something that shows it."""

import re

from pbp.characters.sheets import knows_of, portraits_in, read_sheet, sheet_for
from pbp.common.refusal import Refusal
from pbp.games.seats import Seat, Visit, sees_thread
from pbp.store.tables.characters import characters_of
from pbp.store.tables.images import Image, ImageUse
from pbp.store.tables.notes import Note
from pbp.store.tables.threads import Post, Thread
from pbp.threads.visibility import sees_note, sees_post, shown

MOST_IN_A_POST = 100

_IN_AN_ATTRIBUTE = re.compile(r'(?:src|href)="([^"]*+)"')
_NAME = re.compile(r"/images/([0-9a-f]{24})\.webp")


def names_in(text: str) -> set[str]:
    return set(_NAME.findall(text))


def sees_image(seat: Seat, image: Image) -> bool:
    if image.uploader == seat.person.id or image.name in seat.game.about:
        return True
    if image.name == seat.game.banner or _is_on_a_sheet(seat, image.name):
        return True
    posts = Post.select(Post, Thread).join(Thread).switch(Post).join(ImageUse)
    posts = posts.where(ImageUse.image == image.id)
    if any(_shows(seat, post, image.name) for post in posts):
        return True
    notes = Note.select().where(Note.game == seat.game.id, Note.text.contains(image.name))
    if any(sees_note(seat, note) and image.name in names_in(note.text) for note in notes):
        return True
    # An image that nothing shows yet may be meant for a private note, so it is not even for GMs,
    # unless a fight's preparation holds it, as a beat's picture.
    prepared = Thread.select().where(Thread.game == seat.game.id, Thread.scene.contains(image.name))
    return seat.is_gm and not posts.exists() and prepared.exists()


def _shows(seat: Seat, post: Post, name: str) -> bool:
    if not sees_thread(seat, post.thread) or not sees_post(seat, post):
        return False
    addresses = _IN_AN_ATTRIBUTE.findall(shown(Visit(seat, post.thread), post).html)
    return name in names_in(" ".join(addresses))


def _is_on_a_sheet(seat: Seat, name: str) -> bool:
    revealed = seat.game.revealed
    for row in characters_of(seat.game.id):
        is_portrait = portraits_in(seat.game.portraits).get(row.id) == name
        if not is_portrait and name not in row.notes:
            continue
        sheet = read_sheet(row.sheet)
        is_known = knows_of(seat.person, sheet, revealed)
        if is_portrait and (is_known or _has_spoken(seat, row.id)):
            return True
        if is_known and name in names_in(sheet_for(seat.person, sheet, revealed, row.notes).notes):
            return True
    return False


def _has_spoken(seat: Seat, character_id: int) -> bool:
    """A GM who writes as an NPC shows its portrait, even if its sheet is still hidden."""
    posts = Post.select(Post, Thread).join(Thread)
    posts = posts.where(Thread.game == seat.game.id, Post.character == character_id)
    return any(sees_thread(seat, post.thread) and sees_post(seat, post) for post in posts)


def refuse_unseen(seat: Seat, text: str) -> None:
    """Refuses an image that this seat may not see, since posting its address would reveal it."""
    names = names_in(text)
    if len(names) > MOST_IN_A_POST:
        raise Refusal(f"One text holds at most {MOST_IN_A_POST} images.")
    if not all(sees_image(seat, image) for image in _images(seat.game.id, names)):
        raise Refusal("An image here is one that you have not been shown. Take its address out.")


def note_uses(game_id: int, post: Post) -> None:
    for image in _images(game_id, names_in(post.parts)):
        ImageUse.insert(image=image.id, post=post.id).on_conflict_ignore().execute()


def _images(game_id: int, names: set[str]) -> list[Image]:
    """Deleted ones too, since they may be restored."""
    if not names:
        return []
    images = Image.even_deleted(Image.id, Image.name, Image.uploader)
    return list(images.where(Image.game == game_id, Image.name.in_(sorted(names))))
