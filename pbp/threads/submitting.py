"""Making a post. The form, the API, mail and deadlines all post through here."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

from pbp import limits
from pbp.cards_and_tables import decks, random_tables
from pbp.cards_and_tables.storing import store_cards
from pbp.characters import characters, living, records
from pbp.characters.layouts import layout_of
from pbp.characters.sheets import knows_of, revealed_in
from pbp.common import clock
from pbp.common.refusal import Refusal
from pbp.common.value import as_json
from pbp.common.words import listing
from pbp.deadlines.waits import hours_of, is_away, update_clock_after_change, update_waits
from pbp.games.outcome_bands import bands_of
from pbp.games.seats import ONLOOKER, Forbidden, Visit, is_admitted, visit, zone_of
from pbp.images import image_access
from pbp.maps import history as map_history
from pbp.notify.mentions import tell_mentioned
from pbp.notify.new_posts import tell_of_post
from pbp.rules import engine
from pbp.rules.cast import CLOCK, Cast
from pbp.rules.dice.seeds import SeededDice
from pbp.rules.fight import ahead
from pbp.rules.fight.ending import result_in_words
from pbp.rules.fight.succession import Succession
from pbp.rules.fight.turns import waiting_on
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting
from pbp.rules.state import LeftAhead, Scene
from pbp.rules.stored import read_scene
from pbp.rules.verbs.thread_verbs import written_as
from pbp.search.indexing import index
from pbp.store.tables.bookmarks import bookmark_for, note_posted
from pbp.store.tables.games import Member, person_of
from pbp.store.tables.schedule import Wait
from pbp.store.tables.threads import Post, Thread, thread_lock
from pbp.threads import left_ahead, prepared
from pbp.threads.history import History
from pbp.threads.roll_log import log_draw, new_seed
from pbp.threads.saved_rolls import with_saved_rolls
from pbp.writing.parts import ParsedPost, parse_post, parts_of, render_segments


@contextmanager
def locked_visit(thread_id: int, account_id: int | None) -> Iterator[Visit]:
    with thread_lock(thread_id):
        yield visit(thread_id, account_id)


def lock_and_reload(stale: Visit) -> AbstractContextManager[Visit]:
    """Takes the game's lock, and gives the same visit read again under it."""
    return locked_visit(stale.thread.id, stale.seat.account_id)


def submit(
    at: Visit,
    parsed: ParsedPost,
    seen: int | None = None,
    speaker: str | None = None,
    whisper_to: list[int] | None = None,
) -> Post:
    """Post as the visitor, under the lock. A refusal is raised before anything is written."""
    at.seat.require_player()
    if parsed.calls_safety and at.may_post:
        # The rest of the post is left out, since it would show who called for safety.
        return submit_for_the_clock(at, "safety", "")
    parsed = with_saved_rolls(at, prepared.with_drafted_opening(at, parsed), speaker)
    posting = check_post(at, parsed, seen, speaker, whisper_to)
    limits.count(limits.POSTS, at.seat.account_id)
    return _apply(at, parsed, posting)


def check_post(
    at: Visit,
    parsed: ParsedPost,
    seen: int | None,
    speaker: str | None,
    whisper_to: list[int] | None = None,
    with_advice: bool = True,
) -> Posting:
    if not at.may_post:
        raise Forbidden("This thread is locked or archived, so only GMs can post in it.")
    posting = Posting(
        at.scene, cast_for(at, parsed), History(at.thread), at.seat.person, at.thread.version + 1
    )
    posting.whispered_to, posting.is_typed = whisper_to, parsed.is_typed
    engine.check(posting, parsed.segments, seen, speaker, with_advice)
    image_access.refuse_unseen(at.seat, "\n".join(parsed.html))
    return posting


def submit_for_the_clock(at: Visit, verb: str, text: str) -> Post:
    """Posts one declaration with no author. It is not parsed, so a name in it cannot roll dice."""
    parsed = render_segments([Segment(verb, f"/{verb} {text}".strip(), text, text)])
    return _apply(at, parsed, _check_for_the_clock(at, parsed))


def submit_player_change(at: Visit, change: Callable[[Posting], None]) -> Post:
    """Posts the effects of a player's leaving, return or lateness, as events with no text."""
    parsed = render_segments([])
    posting = _check_for_the_clock(at, parsed)
    change(posting)
    return _apply(at, parsed, posting)


def _check_for_the_clock(at: Visit, parsed: ParsedPost) -> Posting:
    posting = Posting(
        at.scene, cast_for(at, parsed), History(at.thread), CLOCK, at.thread.version + 1
    )
    engine.check(posting, parsed.segments)
    return posting


def headline_of(scene: Scene, status: str) -> str:
    fight = scene.fight
    if scene.awaiting_now:
        awaited = "the players" if scene.asked else "the GM"
        return "Paused." if scene.pause else f"Waiting on {awaited}."
    if not fight or status in ("setup", "story"):
        return ""
    if fight.result:
        return result_in_words(fight.result)
    return "Paused." if scene.pause else f"Waiting on {listing(waiting_on(fight))}."


def cast_for(at: Visit, parsed: ParsedPost) -> Cast:
    seat = at.seat
    names_a_day = any(segment.verb == "away" for segment in parsed.segments)
    zone = zone_of(seat.member) if names_a_day else "UTC"
    return Cast(
        people=tuple(map(person_of, at.players)),
        away=frozenset(each.id for each in at.players if is_away(each, clock.now())),
        outsiders=tuple(
            person_of(each) for each in seat.players if not is_admitted(each, at.thread)
        ),
        today=clock.local(clock.now(), zone).date(),
        characters=cache(lambda: characters.known_to(seat)),
        all_characters=cache(lambda: characters.all_in(seat.game.id)),
        skills=tuple(seat.game.skills.splitlines()),
        is_met=lambda fighter: knows_of(ONLOOKER, fighter, seat.game.revealed),
        prepared=cache(lambda: prepared.prepared_for(seat)),
        is_in_character=at.thread.status != "ooc",
        is_private=at.thread.is_private,
        decks=cache(lambda: decks.decks_of(seat.game.id)),
        tables=cache(lambda: random_tables.by_name(seat)),
        sheet=cache(living.sheet_of),
        revealed=lambda: revealed_in(seat.game.revealed),
        layout=cache(lambda: layout_of(seat.game.id)),
        bands=lambda: bands_of(seat.game),
    )


def _apply(at: Visit, parsed: ParsedPost, posting: Posting) -> Post:
    """Makes a checked post, and then any that were left for the turns which it brings."""
    _update_bookmarks(at, posting)
    post = _settle_and_store(at, parsed, posting)
    if posting.scene.ahead:
        while left := ahead.due((now := Visit(at.seat, at.thread)).scene):
            _play_move_ahead(left_ahead.as_its_writer(now, left), left)
        left_ahead.tell_of_those_kept(now, before=at.scene)
    return post


def _play_move_ahead(at: Visit, left: LeftAhead) -> None:
    """It is in someone else's transaction, so no refusal may escape."""
    if left.why_kept:
        left_ahead.hand_back(at, left)
        return
    try:
        parsed = parse_post(engine.as_a_whole_turn(at.scene, left))
        posting = check_post(at, parsed, None, left.fighter, with_advice=False)
    except Refusal as refusal:
        left_ahead.hand_back(at, left, refusal)
        return
    posting.scene = ahead.without(posting.scene, left)
    _settle_and_store(at, parsed, posting)
    left_ahead.note_posted(at, left)


def _settle_and_store(at: Visit, parsed: ParsedPost, posting: Posting) -> Post:
    """Rolls a checked post's dice, stores it, and updates everything that depends on it."""
    thread, before, now = at.thread, at.scene, clock.now()
    dice = SeededDice(bytes.fromhex(thread.seed))
    engine.settle(posting, dice)
    records.enrol(thread, before, posting)
    living.store_edits(thread, posting)
    store_cards(at.seat.game, posting)
    post = _store_post(thread, parsed, posting, dice, now)
    History(thread).update(posting)
    map_history.record(thread, before, posting)
    _update_thread(thread, before, posting, post)
    _update_absence(at.seat.member, posting, now)
    if posting.scene != before:
        with living.counting_fight_xp(thread, before, posting):
            records.update_from_fights(thread, before, posting)
        prepared.follow(thread, posting.notes(Succession))
        update_waits(thread, posting.scene, at.seat.members, now)
    tell_of_post(at.seat.game, thread, before, posting, at.seat.members)
    tell_mentioned(thread, parsed.segments, posting, at.seat.present)
    return post


def _store_post(
    thread: Thread, parsed: ParsedPost, posting: Posting, dice: SeededDice, now: int
) -> Post:
    """Adds the post, with its entries in the roll log, the search index and the images' uses."""
    speaker, parts = written_as(posting), parts_of(parsed, posting)
    post = Post.add(
        thread=thread.id,
        number=posting.number,
        author=None if posting.poster == CLOCK else posting.poster.id,
        byline=posting.byline,
        character=speaker.character if speaker else None,
        audience=None if posting.whispered_to is None else as_json(posting.whispered_to),
        draw=log_draw(thread, posting, dice.drawn) if dice.drawn or posting.picks else None,
        created_at=now,
        parts=as_json(parts),
    )
    index(thread, post, parts)
    image_access.note_uses(thread.game_id, post)
    return post


def _update_thread(thread: Thread, before: Scene, posting: Posting, post: Post) -> None:
    scene, status = posting.scene, _status_after(thread, before, posting)
    changes: dict[str, object] = {"version": post.number, "status": status}
    if scene != before:
        changes |= {"scene": as_json(scene)}
    if scene != before or status != thread.status:
        changes |= {"headline": headline_of(scene, status)}
    if post.draw:
        changes |= {"draws": post.draw, "seed": new_seed()}
    # A whisper leaves these alone, since they would show everyone when it was made.
    if posting.whispered_to is None:
        changes |= {"latest": post.number, "updated_at": post.created_at}
    if status == "running":  # An undo can restart a fight that had ended.
        changes |= {"is_locked": False, "is_archived": False}
    thread.change(**changes)


def _status_after(thread: Thread, before: Scene, posting: Posting) -> str:
    """A finished fight heads its thread until a post for everyone goes on with the story."""
    fight = posting.scene.fight
    if not fight:
        return "story" if before.fight else thread.status
    if fight.status != "over":
        return fight.status
    if fight.began < (before.fight.began if before.fight else 0):  # Its successor was undone.
        return "story"
    if before.current_fight or fight.began == posting.number:
        return "over"
    goes_on = posting.whispered_to is None and posting.poster != CLOCK and not posting.moves
    return "story" if goes_on else thread.status


def _update_bookmarks(at: Visit, posting: Posting) -> None:
    if posting.poster != CLOCK:
        note_posted(at.thread.id, posting.poster.id, posting.number)
    for hearer in (
        {*posting.whispered_to, *(gm.id for gm in at.seat.gms)} if posting.whispered_to else ()
    ):
        bookmark_for(at.thread.id, hearer).change(whispered=posting.number)


def _update_absence(member: Member | None, posting: Posting, now: int) -> None:
    """Records /away or /back, and resets the member's deadlines in every thread."""
    if not member or not (posting.away_until or posting.is_back):
        return
    day = posting.away_until  # None for /back, after which the worker returns their PCs to them.
    member.change(away_until=clock.start_of(day, zone_of(member)) if day else now)
    for wait in Wait.select(Wait, Thread).join(Thread).where(Wait.member == member.id):
        update_clock_after_change(
            wait, read_scene(wait.thread.scene), member, hours_of(member), now
        )
