"""The people of a game, as the rules see them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date

from pbp.common.refusal import Refusal
from pbp.common.value import Value
from pbp.common.words import listing
from pbp.rules.cards.deck import NEW_DECKS, Deck
from pbp.rules.dice.game_bands import GameBands
from pbp.rules.map.model import Map
from pbp.rules.random_tables.table import RandomTable
from pbp.rules.setup.model import Fighter, Setup
from pbp.rules.sheets.layout import Layout


class Person(Value, frozen=True):
    id: int
    name: str
    is_gm: bool = False

    def runs(self, fighter: Fighter) -> bool:
        return self.is_gm if fighter.npc else fighter.player == self.id


CLOCK = Person(-1, "The clock", is_gm=True)
"""Posts for deadlines, with a GM's powers."""


SOMEONE = "Someone at the table"


class Outsider(Refusal):
    """A post names someone who cannot see its thread."""


class Prepared(Value, frozen=True):
    """A fight that a GM has set up in a thread of its own, and not yet begun."""

    thread: int
    setup: Setup
    map: Map | None = None


class Cast(Value, frozen=True):
    """What the rules may know of the game round a thread."""

    people: tuple[Person, ...]
    """Those who can post in the thread."""
    today: date
    characters: Callable[[], Sequence[Fighter]] = tuple
    """Asked for only when needed, since most posts in a fight need none of the game's sheets."""
    skills: tuple[str, ...] = ()
    all_characters: Callable[[], Sequence[Fighter]] = tuple
    """With those whom the writer does not know of, for what a GM has prepared."""
    is_met: Callable[[Fighter], bool] = lambda fighter: not fighter.npc
    """Whether the players know of this character."""
    prepared: Callable[[], Sequence[Prepared]] = tuple
    is_in_character: bool = True
    sheet: Callable[[int], Fighter | None] = lambda character: None
    """Any character's sheet by their id, secrets and all. None if they have been deleted."""
    revealed: Callable[[], Mapping[int, tuple[str, ...]]] = dict
    """The NPCs whom the players know of, and the items of each sheet that they are shown."""
    away: frozenset[int] = frozenset()
    """Those of them who have said that they are away."""
    layout: Callable[[], Layout] = Layout
    """The game's own sheet."""
    bands: Callable[[], Sequence[GameBands]] = tuple
    outsiders: tuple[Person, ...] = ()
    """The game's other players, if the thread is private."""
    is_private: bool = False
    decks: Callable[[], Sequence[Deck]] = lambda: NEW_DECKS
    tables: Callable[[], Mapping[str, Callable[[], RandomTable]]] = dict
    """The random tables that the writer may roll on, each of which is read only when needed."""

    @property
    def everyone(self) -> tuple[Person, ...]:
        """For reading a name, so that an outsider's gets the right refusal."""
        return (*self.people, *self.outsiders)

    def refuse_outsiders(self, ids: Collection[int | None], so: str = "") -> None:
        if names := [each.name for each in self.outsiders if each.id in ids]:
            raise Outsider(
                f"{listing(names)} cannot see this thread{so and f', so {so}'}. "
                "A GM can let them in, under “Who can see it”."
            )
