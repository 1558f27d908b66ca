"""The name of a deck or a table, which must be one that a post can give."""

from collections.abc import Collection

from pbp.common.refusal import Refusal
from pbp.common.words import name_key, quoted, whole_name
from pbp.writing.short_fields import a_name, a_title

MOST_DECKS = 30
MOST_TABLES = 200


def new_name(typed: str, kind: str, taken: Collection[str]) -> str:
    name = a_title(a_name(typed), "The name")
    if not name_key(name) or set(name) & set("[]*_`\\/"):
        raise Refusal("The name needs a letter or a digit, and cannot hold [ ] * _ ` \\ or /.")
    if same := whole_name(name, taken):
        raise Refusal(f"This game already has a {kind} called {quoted(same)}.")
    return name


def refuse_too_many(kind: str, count: int, most: int) -> None:
    if count >= most:
        raise Refusal(f"A game has at most {most} {kind}s of its own. Delete one first.")
