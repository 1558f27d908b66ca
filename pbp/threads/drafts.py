"""Saved, unsent text. A save that would overwrite text its page never saw makes a second draft."""

import re
import secrets
from itertools import product
from typing import NamedTuple

from peewee import ModelDelete, ModelSelect
from rapidfuzz.distance import Indel

from pbp.common import clock
from pbp.common.refusal import Refusal
from pbp.common.words import clean
from pbp.games.seats import Visit
from pbp.rules.parsing.declarations import MOST_CHARACTERS
from pbp.store.prebuilt_queries import first, prebuilt, prebuilt_update
from pbp.store.tables.drafts import SavedDraft
from pbp.store.tables.threads import posts_between, thread_lock
from pbp.threads.reading.bookmarks import bookmark_in
from pbp.writing.parts import read_parts, text_of

MOST_IN_A_THREAD = 20
MOST_CHARACTERS_KEPT = 2 * MOST_CHARACTERS


class Origin(NamedTuple):
    """The draft that a text began from, and the page that it was typed on."""

    key: str
    version: int
    writer: str
    """The page's random id. A page may always overwrite what it saved itself."""

    @classmethod
    def of(cls, tag: str, writer: str) -> "Origin":
        found = re.fullmatch(r"([\w-]{1,40})\.([0-9]{1,9})", tag, re.ASCII)
        key, version = (found[1], int(found[2])) if found else ("", 0)
        return cls(key, version, writer if re.fullmatch(r"[\w-]{1,40}", writer, re.ASCII) else "")

    def owns(self, draft: SavedDraft) -> bool:
        is_same_version = (draft.key, draft.version) == (self.key, self.version)
        return is_same_version or (bool(self.writer) and draft.writer == self.writer)


class Words(NamedTuple):
    text: str
    speaker: str = ""
    seen: int | None = None
    """The last post that the writer had seen. It tells whether a move in the text is stale."""
    filled: str = ""
    """What the composer's form held, if a move in the text came from it or words are set aside."""


def tag_of(draft: SavedDraft | None) -> str:
    """What a page or a script sends back to say which version it has."""
    return f"{draft.key}.{draft.version}" if draft else f"{_new_key()}.0"


def drafts_in(at: Visit) -> list[SavedDraft]:
    """The latest first."""
    return _drafts_of(at.thread.id, at.seat.member.id) if at.seat.member else []


def save(
    at: Visit, words: Words, origin: Origin, writer: str = "", refusal: str = ""
) -> SavedDraft | None:
    """Saves text that a person submitted. A form gives no `writer`, since its page is replaced."""
    words = _clean_words(at, words)
    with thread_lock(at.thread.id):
        if not refusal and _is_posted(at, words):
            return None
        return _store(at, words, origin, writer, refusal)


def save_as_typed(at: Visit, words: Words, origin: Origin) -> SavedDraft | None:
    """A page's automatic save. None if the text is empty, or has been posted meanwhile."""
    words = _clean_words(at, words)
    with thread_lock(at.thread.id):
        twin = next((each for each in drafts_in(at) if _holds(each, words)), None)
        if twin:
            return _store(at, words, origin, twin.writer, twin.refusal)
        return None if _is_posted(at, words) else _store(at, words, origin, origin.writer, "")


def is_continued(at: Visit, text: str) -> bool:
    """Whether some draft begins with this text, so that an old copy of it adds nothing."""
    return any(each.text.startswith(text.rstrip()) for each in drafts_in(at))


def is_written_anew(at: Visit, text: str, origin: Origin) -> bool:
    """Whether no line of the draft is left in this text, so the draft's `seen` does not apply."""
    old = next((each.text for each in drafts_in(at) if origin.owns(each)), "")
    was, now = ([line for line in each.split("\n") if line.strip()][:200] for each in (old, text))
    return bool(was) and not any(
        Indel.normalized_similarity(first[:300], second[:300]) > 0.6 or first in second
        for first, second in product(was, now)
    )


def discard(at: Visit, origin: Origin) -> None:
    with thread_lock(at.thread.id):
        for draft in filter(origin.owns, drafts_in(at)):
            draft.remove()


def save_joined(at: Visit, words: Words, origin: Origin, other: Origin) -> None:
    """Saves the text with another draft appended. It keeps the earlier `seen` of the two."""
    with thread_lock(at.thread.id):
        if added := next(filter(other.owns, drafts_in(at)), None):
            seen = min(
                each for each in (words.seen, added.seen, at.thread.version) if each is not None
            )
            text = f"{words.text.rstrip()}\n\n{added.text}".lstrip()
            words = Words(text, words.speaker or added.speaker, seen)
            added.remove()
            save(at, words, origin)
        elif not is_continued(at, words.text):  # A repeated request has nothing to add.
            save(at, words, origin)


def remove_posted(at: Visit, origin: Origin, text: str) -> None:
    """Deletes the draft of a text that was posted. What another device has saved since stays."""
    key, version, writer = origin
    _delete_posted(at.thread.id, at.seat.person.id, key, version, writer or "nobody", clean(text))


def _clean_words(at: Visit, words: Words) -> Words:
    at.seat.require_player()
    if len(words.text) > MOST_CHARACTERS_KEPT:
        raise Refusal(f"A draft has at most {MOST_CHARACTERS_KEPT:,} characters.")
    seen = at.thread.version if words.seen is None else min(words.seen, at.thread.version)
    # Without the fields, the draft still has every word, as declarations.
    filled = words.filled if len(words.filled) <= 2 * MOST_CHARACTERS_KEPT else ""
    return Words(clean(words.text), clean(words.speaker)[:200], seen, filled)


def _holds(draft: SavedDraft, words: Words) -> bool:
    return (draft.text, draft.speaker) == (words.text, words.speaker)


def _store(at: Visit, words: Words, origin: Origin, writer: str, refusal: str) -> SavedDraft | None:
    drafts = drafts_in(at)
    twin = next((each for each in drafts if _holds(each, words)), None)
    own = next(filter(origin.owns, drafts), None)
    is_blank = not (words.text.strip() or words.filled)
    if own and (is_blank or twin not in (None, own)):
        own.remove()
    if is_blank:
        return None
    values = {"writer": writer, "refusal": refusal, "saved_at": clock.now()}
    values |= {"place": 1 + max((each.place for each in drafts if each is not twin), default=0)}
    if twin:
        # Only a page that was showing the form's fields can have emptied them.
        values["filled"] = words.filled or ("" if twin is own else twin.filled)
        twin.change(seen=max(twin.seen or 0, words.seen or 0), **values)
    elif own:
        own.change(version=own.version + 1, **words._asdict(), **values)
    elif len(drafts) >= MOST_IN_A_THREAD:
        raise Refusal(f"You have {MOST_IN_A_THREAD} drafts in this thread. Discard one first.")
    else:
        # A used key is not reused, or an old page's tag could match the new draft.
        is_fresh = origin.key and not origin.version and origin.key not in [d.key for d in drafts]
        own = SavedDraft.add(
            thread=at.thread.id,
            member=at.seat.person.id,
            key=origin.key if is_fresh else _new_key(),
            version=1,
            **words._asdict(),
            **values,
        )
    return twin or own


def _is_posted(at: Visit, words: Words) -> bool:
    """Whether this text was just posted. A save that arrives late must not bring it back."""
    bookmark = bookmark_in(at)
    if not bookmark or bookmark.posted <= (words.seen or 0):
        return False
    post = first(posts_between(at.thread.id, bookmark.posted, bookmark.posted))
    typed = _letters(words.text)
    return bool(post and typed and _letters(text_of(read_parts(post.parts))).startswith(typed))


def _letters(text: str) -> str:
    """Without spaces and emphasis marks, some of which a stored post has lost."""
    return re.sub(r"[\s*_]++", "", text)


def _new_key() -> str:
    return secrets.token_urlsafe(9)


@prebuilt
def _drafts_of(thread_id: int, member_id: int) -> "ModelSelect[SavedDraft]":
    theirs = SavedDraft.select().where(
        SavedDraft.thread == thread_id, SavedDraft.member == member_id
    )
    return theirs.order_by(SavedDraft.place.desc())


@prebuilt_update
def _delete_posted(
    thread_id: int, member_id: int, key: str, version: int, writer: str, text: str
) -> "ModelDelete":
    is_same_version = (SavedDraft.key == key) & (SavedDraft.version == version)
    is_this_one = is_same_version | (SavedDraft.writer == writer) | (SavedDraft.text == text)
    return SavedDraft.delete().where(
        SavedDraft.thread == thread_id, SavedDraft.member == member_id, is_this_one
    )
