"""A thread as a story without its mechanics, and a chart of who was ahead in each fight."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from peewee import Expression

from pbp.games.seats import Visit
from pbp.rules.state import Fight, Step
from pbp.rules.stored import read_step
from pbp.rules.system_interface import system_of
from pbp.store.tables.threads import Post, Record
from pbp.threads.telling import tell
from pbp.threads.visibility import shown_between

POSTS_ON_A_PAGE = 500
_DICE_OF_A_ROLL = re.compile(r"<small>[^<]*</small> ")


@dataclass(frozen=True)
class Passage:
    by: str
    html: str
    character: int | None


@dataclass(frozen=True)
class Swing:
    """Each line runs from 0, at the foot of the chart, to 1."""

    unit: str
    lines: dict[str, list[float]]
    foot: str
    top: str
    fight: str
    """Its title."""


def passages(at: Visit, first: int = 1) -> list[Passage]:
    posts = shown_between(at, first, first + POSTS_ON_A_PAGE - 1)
    fighters = at.scene.fight.fighters if at.scene.fight else ()
    # A post may also hold someone else's words, such as a prepared fact.
    ids = {each.name: each.character for each in fighters}
    ids |= {post.byline: post.character for post in posts if post.character}
    found = []
    for post in posts:
        if not post.void and not post.whispered_to:
            pieces = (each for each in tell(post, at.scene.fight).pieces if each.story)
            for by, own in groupby(pieces, lambda piece: piece.by):
                html = _DICE_OF_A_ROLL.sub("", "".join(each.story for each in own))
                character = ids.get(by) if by else post.character
                found.append(Passage(by or post.byline or post.author, html, character))
    return found


def swings(at: Visit, first: int = 1) -> list[Swing]:
    """One for each fight in the same posts as `passages`."""
    contested = (each for each in _states(at, first) if each.contest)
    fights = [list(states) for _, states in groupby(contested, lambda state: state.began)]
    return [
        Swing(system.unit, *system.display.swing(states), states[-1].setup.title)
        for states in fights
        # A single state before another fight is only what that one replaced.
        if (system := system_of(states[-1].setup)) and (states[1:] or states is fights[-1])
    ]


def _states(at: Visit, first: int) -> list[Fight]:
    """The thread's fight before each of these posts that moved it, and after the last."""
    if not at.scene.fight:
        return []
    # As a join, PostgreSQL would walk the thread's posts from the first.
    is_void = Post.select(Post.void).where(
        Post.thread == Record.thread, Post.number == Record.number
    )
    records = (
        Record.select(Record.step)
        .where(
            Record.thread == at.thread.id,
            Record.step.is_null(False),
            Expression(is_void, "=", False),
        )
        .order_by(Record.number)
    )
    following = first + POSTS_ON_A_PAGE
    within = records.where(Record.number >= first, Record.number < following)
    later = records.where(Record.number >= following).limit(POSTS_ON_A_PAGE)
    last = next((step.before for step in _steps(later) if step.moved_fight), at.scene.fight)
    return [each for each in (*(step.before for step in _steps(within)), last) if each]


def _steps(records: Iterable[Record]) -> Iterator[Step]:
    return (read_step(record.step or "") for record in records)
