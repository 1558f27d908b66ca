"""A fight as a story without its mechanics, and a chart of who was ahead."""

import re
from dataclasses import dataclass
from itertools import groupby

from peewee import Expression

from pbp.games.seats import Visit
from pbp.rules.state import Fight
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


@dataclass(frozen=True)
class Swing:
    """Each line runs from 0, at the foot of the chart, to 1."""

    unit: str
    lines: dict[str, list[float]]
    foot: str
    top: str


def passages(at: Visit, first: int = 1) -> list[Passage]:
    posts = shown_between(at, first, first + POSTS_ON_A_PAGE - 1)
    found = []
    for post in posts:
        if not post.void and not post.whispered_to:
            pieces = (each for each in tell(post, at.scene.fight).pieces if each.story)
            for by, own in groupby(pieces, lambda piece: piece.by):
                html = _DICE_OF_A_ROLL.sub("", "".join(each.story for each in own))
                found.append(Passage(by or post.byline or post.author, html))
    return found


def swing(at: Visit, first: int = 1) -> Swing | None:
    """Over the same posts as `passages`."""
    fight = at.scene.fight
    if not (fight and fight.contest and (system := system_of(fight.setup))):
        return None
    states = [state for state in _states(at, fight, first) if state.contest]
    return Swing(system.unit, *system.display.swing(states)) if states else None


def _states(at: Visit, now: Fight, first: int) -> list[Fight]:
    """The fight before each of these posts that moved it, and after the last."""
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
    later = list(records.where(Record.number >= following).limit(1))
    steps = [read_step(record.step or "") for record in (*within, *later)]
    moved = [step.before for step in steps if step.before]
    return moved + ([] if later else [now])
