"""Telling those whom a post mentions, by `@` and their name or their character's."""

import re

from pbp.common.words import fold, name_key
from pbp.notify import outbox
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting
from pbp.rules.speakers import characters
from pbp.store.tables.games import Member
from pbp.store.tables.threads import Thread


def tell_mentioned(
    thread: Thread, segments: list[Segment], posting: Posting, members: list[Member]
) -> None:
    if posting.whispered_to is None and thread.status != "setup":
        others = [member for member in members if member.id != posting.poster.id]
        outbox.tell(_mentioned(segments, posting, others), "mention", thread, posting.poster.name)


def _mentioned(segments: list[Segment], posting: Posting, members: list[Member]) -> list[Member]:
    """A name in a quote, in code or in a secret is no mention."""
    open_text = (each.live for place, each in enumerate(segments) if place not in posting.secrets)
    text = "\n".join(each for each in open_text if "@" in each)
    if not text:
        return []
    text, played = fold(text), characters(posting).values()

    def is_named(member: Member) -> bool:
        names = [member.name, *(each.name for each in played if each.player == member.id)]
        forms = {form for name in names for form in (name_key(name), name_key(name).split(" ")[0])}
        return any(re.search(rf"(?<!\w)@{re.escape(form)}(?!\w)", text) for form in forms if form)

    return [member for member in members if is_named(member)]
