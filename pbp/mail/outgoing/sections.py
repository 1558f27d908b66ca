"""One thread's part of a mail: enough to play from, with the site never opened."""

from dataclasses import dataclass, field

from pbp.characters import characters, living
from pbp.common import clock
from pbp.deadlines.notified import as_if_notified
from pbp.games.seats import NotFound, Visit, visit
from pbp.mail.outgoing.notice_reasons import Reader
from pbp.rules.fight.gauges import gauges
from pbp.rules.fight.recap import help_with, recap, rules_in_brief, sheet_in_words, stakes_in_words
from pbp.rules.state import Fight
from pbp.rules.system_interface.display import Gauge
from pbp.rules.verbs.legal_moves import Option, options
from pbp.store.prebuilt_queries import first
from pbp.store.tables.bookmarks import bookmarks_of
from pbp.store.tables.schedule import Wait, waits_in
from pbp.threads import visibility
from pbp.threads.visibility import Shown
from pbp.writing.spoilers import veiled_excerpt

MOST_POSTS = 100
MOST_CHARACTERS = 150_000


@dataclass
class Section:
    at: Visit
    reasons: list[str]
    posts: list[Shown]
    has_earlier: bool = False
    whisper: int | None = None
    """Set when the section is this one whispered post, and a reply to it is whispered too."""
    due_at: int | None = None
    standing: list[str] = field(default_factory=list)
    """Where the fight stands."""
    gauges: list[Gauge] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)
    """Lines under their headings."""
    owed: list[Option] = field(default_factory=list)
    others: list[Option] = field(default_factory=list)
    help: list[str] = field(default_factory=list)
    """What they need to know to write the move that they owe."""
    is_in_full: bool = False
    """Set when they asked for their sheet, the rules and every move."""
    is_cut: bool = False
    """Set when details were left out to keep it short."""
    reply_to: str = ""
    unnotified_wait: Wait | None = None
    """Set when this mail is the first to notify them of this wait."""

    @property
    def is_overdue(self) -> bool:
        return bool(self.due_at and self.due_at <= clock.now())

    @property
    def needs_as(self) -> bool:
        """Whether they are a GM who may have to say which NPC moves."""
        fight = self.at.scene.fight
        has_npcs = fight and fight.status == "running" and any(e.npc for e in fight.fighters)
        return bool(has_npcs and self.at.seat.is_gm and not all(e.for_gm for e in self.owed))


def reader_of(thread_id: int, account_id: int) -> Reader | None:
    """None if they can no longer see the thread, or have left its game."""
    try:
        at = visit(thread_id, account_id)
    except NotFound:
        return None
    if not at.seat.member:
        return None
    bookmark = first(bookmarks_of(thread_id, at.seat.member.id))
    waits = {wait.member_id: wait for wait in waits_in(thread_id)}
    own = waits.get(at.seat.member.id)
    unnotified_wait = own if own and own.needs_notifying else None
    if unnotified_wait:
        waits[unnotified_wait.member_id] = as_if_notified(unnotified_wait, at.seat.member)
    return Reader(at, bookmark.told if bookmark else 0, waits, unnotified_wait)


def whisper_section(reader: Reader, reasons: list[str], numbers: list[int]) -> Section:
    """Whispers among the same people. A reply answers the last."""
    posts = [post for n in numbers for post in visibility.shown_between(reader.at, n, n)]
    return Section(reader.at, reasons, [post.veiled() for post in posts], whisper=numbers[-1])


def section(
    reader: Reader, reasons: list[str], since: int | None = None, with_sheet: bool = False
) -> Section:
    at = reader.at
    if since is None and (asked := at.scene.asked.get(at.seat.person.id)):
        since = asked - 1  # A reminder of a question must hold the question.
    told = reader.told if since is None else min(since, reader.told)
    start = max(told + 1, at.thread.version - MOST_POSTS + 1)
    # Whispers travel alone, so that no reply meant for one can be posted for all to see.
    posts = [
        post
        for post in visibility.shown_between(at, start, at.thread.version)
        if post.parts and post.whispered_to is None
    ]
    fitting = _latest_that_fit([post.veiled() for post in posts])
    possible = options(at.scene, at.seat.person) if at.seat.may_post else []
    owed, fight = [option for option in possible if option.owed], at.scene.fight_since(told)
    lists = _lists(at, start, with_sheet, with_advice=with_sheet or not owed)
    # Someone who plays by mail alone must know what they risk before their first move.
    if fight and fight.status == "running" and (with_sheet or reader.told < max(1, fight.began)):
        lists = {"At stake": stakes_in_words(fight)} | lists
    return Section(
        at,
        reasons,
        fitting,
        has_earlier=start > told + 1 or len(fitting) < len(posts),
        due_at=reader.wait.due_at if reader.wait else None,
        unnotified_wait=reader.unnotified_wait,
        standing=list(map(veiled_excerpt, _standing(at, fight, with_waits=with_sheet or not owed))),
        gauges=gauges(fight) if fight else [],
        lists={
            heading: list(map(veiled_excerpt, lines)) for heading, lines in lists.items() if lines
        },
        owed=owed,
        others=[option for option in possible if not option.owed],
        help=help_with(fight, at.seat.person, [option.verb for option in owed]) if fight else [],
        is_in_full=with_sheet,
    )


def _latest_that_fit(posts: list[Shown]) -> list[Shown]:
    size = 0
    for count, post in enumerate(reversed(posts)):
        size += len(post.text)
        if size > MOST_CHARACTERS:
            return posts[len(posts) - count :]
    return posts


def _standing(at: Visit, fight: Fight | None, with_waits: bool) -> list[str]:
    paused = [f"{at.scene.pause.name} has paused play."] if at.scene.pause else []
    return paused + (recap(fight, with_waits) if fight else [])


def _lists(at: Visit, start: int, with_sheet: bool, with_advice: bool) -> dict[str, list[str]]:
    """`start` is the mail's first post. What its posts say is not listed again."""
    fight = at.scene.current_fight
    unanswered, beat = visibility.wheel_notes_for_gm(at)
    secrets = [note.in_mail for note in visibility.secret_notes(at) if note.writer or with_advice]
    secrets += [f"Your answer is followed by this beat: {beat}"] if beat else []
    cast = living.live_fighters(at.seat.game.id, characters.played_in(at)) if with_sheet else ()
    rules = rules_in_brief(fight) if with_sheet and fight and fight.status == "running" else []
    return {
        "Your sheet": [line for each in cast for line in sheet_in_words(each)],
        "Hidden from the others": secrets,
        "Not yet answered by the world": [
            f"{each.by} (#{each.post}): {each.text}"
            for each in unanswered[-12:]
            if with_sheet or each.post < start
        ],
        "The rules in brief": rules,
    }
