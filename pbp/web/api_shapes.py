"""What the JSON API takes and gives. Its OpenAPI description is made from these."""

from typing import Annotated

from msgspec import Meta, Struct, field

from pbp.rules.summary import FightSummary


class Error(Struct):
    error: str


class NewPost(Struct, forbid_unknown_fields=True):
    text: str
    seen: (
        Annotated[int, Meta(ge=0, description="The thread's version when the post was written.")]
        | None
    ) = None
    speaker: Annotated[str, Meta(max_length=200, description="A character to post as.")] | None = (
        field(default=None, name="as")
    )


class Post(Struct):
    id: Annotated[int, Meta(description="Its number in its thread.")]
    author: str
    text: str
    html: str
    byline: str
    events: list[str]
    created_at: str
    whispered_to: list[str] | None
    draw: int | None
    void: bool
    edited: bool
    deleted: bool


class Posted(Post):
    version: int
    fight: FightSummary | None


class Posts(Struct):
    posts: list[Post]
    next: str | None


class Option(Struct):
    verb: str
    usage: str
    meaning: str
    owed: bool


class Thread(Struct):
    id: int
    title: str
    version: int
    fight: FightSummary | None
    game: int
    paused: bool
    seal: str
    moves: Annotated[list[Option], Meta(description="What the caller may do now.")]


class ListedThread(Struct):
    id: int
    title: str
    status: str
    version: int


class ListedGame(Struct):
    id: int
    title: str


class Game(ListedGame):
    threads: list[ListedThread]


class Waiting(Struct):
    thread: int
    title: str
    owed: str
    due_at: str | None


class Me(Struct):
    name: str
    timezone: str
    games: list[ListedGame]
    waiting: list[Waiting]
