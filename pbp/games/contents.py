"""A game's table of contents, as one reader may see it."""

from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from pbp.games import overview
from pbp.games.seats import NotFound, Seat
from pbp.store.tables.chapters import Chapter, chapters_of
from pbp.store.tables.threads import Thread

ROWS_IN_A_SECTION = 10
ROWS_OF_CHAPTERS = 15
"""On the game's page. Past it, an earlier chapter is one line that leads to its own page."""


@dataclass(frozen=True)
class Section:
    key: str
    """A chapter's id, or a word."""
    title: str
    threads: list[Thread]
    chapter: Chapter | None = None

    @property
    def in_story_order(self) -> list[Thread]:
        return sorted(self.threads, key=lambda thread: thread.id)


class Glimpse(NamedTuple):
    """A section on the game's page, and those of its threads that are listed there."""

    section: Section
    listed: list[Thread]


@dataclass(frozen=True)
class Contents:
    threads: list[Thread]
    """The pinned first, and then the latest first. So are each section's."""
    chapters: list[Section]
    """In the story's order."""
    loose: Section
    table: Section

    @property
    def sections(self) -> list[Section]:
        """Between them they hold each thread once."""
        return [*self.chapters, *(each for each in (self.loose, self.table) if each.threads)]

    @property
    def pinned(self) -> Section:
        return Section("pinned", "Pinned", [each for each in self.threads if each.is_pinned])

    @property
    def archive(self) -> Section:
        return Section("archive", "The archive", [t for t in self.threads if t.is_archived])

    @property
    def chapter_of(self) -> dict[int, int]:
        """By the ids of the threads that are in one."""
        return {thread.id: int(each.key) for each in self.chapters for thread in each.threads}

    def section(self, key: str) -> Section:
        for each in (*self.chapters, self.loose, self.table, self.pinned, self.archive):
            if each.key == key:
                return each
        raise NotFound

    def section_of(self, thread_id: int) -> Section:
        for each in self.sections:
            if any(thread.id == thread_id for thread in each.threads):
                return each
        raise NotFound

    def glimpses(self, awaiting: Container[int]) -> list[Glimpse]:
        """The latest chapter first. A running fight, or a thread that awaits them, is never cut."""

        def glimpse(section: Section, most: int = ROWS_IN_A_SECTION) -> Glimpse:
            unarchived = (each for each in section.threads if not each.is_archived)
            listed = [
                thread
                for place, thread in enumerate(unarchived)
                if place < most or thread.status == "running" or thread.id in awaiting
            ]
            return Glimpse(section, listed)

        found, room = [], ROWS_OF_CHAPTERS
        for chapter in reversed(self.chapters):
            found.append(glimpse(chapter, min(room, ROWS_IN_A_SECTION)))
            room -= len(found[-1].listed)
        pinned = [glimpse(self.pinned)] if self.chapters else []
        glimpses = (*pinned, *found, glimpse(self.loose), glimpse(self.table))
        return [each for each in glimpses if each.listed or each.section.chapter]


def contents_for(seat: Seat) -> Contents:
    """Only GMs know of a chapter in which they could read nothing."""
    threads = overview.threads_in(seat)
    chapters = chapters_of(seat.game.id) if seat.game.current_chapter else []
    held: dict[int | None, list[Thread]] = {each.id: [] for each in chapters}
    loose: list[Thread] = []
    table: list[Thread] = []
    for thread in threads:
        held.get(thread.chapter, table if thread.status == "ooc" else loose).append(thread)
    known = [
        Section(str(each.id), each.title, held[each.id], each)
        for each in chapters
        if held[each.id] or seat.is_gm
    ]
    return Contents(
        threads,
        known,
        Section("loose", "Other scenes" if known else "Scenes and fights", loose),
        Section("table", "At the table", table),
    )
