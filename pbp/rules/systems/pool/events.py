"""What happened in a round."""

from collections.abc import Collection

from pbp.common.value import Value
from pbp.common.words import counted, listing
from pbp.rules.events import Event, faces_in_words
from pbp.rules.systems.pool.state import TAKEN_OUT


class Blow(Value, frozen=True):
    """One fighter's part in a round."""

    by: str
    orders: str
    faces: tuple[int, ...]
    outcome: str

    def __str__(self) -> str:
        rolled = f" {faces_in_words(self.faces)}" if self.faces else ""
        return f"{self.by} {self.orders}{rolled}" + (f": {self.outcome}." if self.outcome else ".")


class Toll(Value, frozen=True):
    """What a round did to one fighter."""

    name: str
    hits: tuple[int, ...]
    guard: int
    blocked: int
    before: str
    after: str
    struck_by: tuple[str, ...] = ()
    is_unscathed: bool = False
    """They were struck, and no blow got through."""
    guarded_by: tuple[str, ...] = ()

    @property
    def involves(self) -> tuple[str, ...]:
        return self.name, *self.struck_by, *self.guarded_by

    @property
    def has_changed(self) -> bool:
        return self.before != self.after

    @property
    def told(self) -> tuple[str, str, str]:
        """A sentence in three pieces. The middle one is what matters most."""
        strikers, s = listing(self.struck_by), "" if self.struck_by[1:] else "s"
        if self.guarded_by and (self.is_unscathed or not self.struck_by):
            return self._shielded
        if not self.struck_by:
            return f"{self.name} rallies, and is now ", self.after, "."
        if self.is_unscathed:
            mended = f", and is now {self.after}" if self.has_changed else ""
            return f"{self.name} ", "turns aside", f" {strikers}{mended}."
        if self.guarded_by:
            strikers = f"Despite {listing(self.guarded_by)}, {strikers}"
        if self.after == TAKEN_OUT:
            return f"{strikers} ", f"take{s} out", f" {self.name}."
        now = "now" if self.has_changed else "still"
        return f"{strikers} strike{s} {self.name}, who is {now} ", self.after, "."

    @property
    def _shielded(self) -> tuple[str, str, str]:
        foes = f" from {listing(self.struck_by)}" if self.struck_by else ""
        mended = f" {self.name} is now {self.after}." if self.has_changed else ""
        shield = "shield" if self.guarded_by[1:] else "shields"
        return f"{listing(self.guarded_by)} ", shield, f" {self.name}{foes}.{mended}"

    @property
    def is_news(self) -> bool:
        """The story would be the poorer without it."""
        return self.has_changed or bool(self.guarded_by and self.struck_by)

    @property
    def working(self) -> str:
        parts = [f"{counted(sum(self.hits), 'step')} in" if self.hits else "no hits"]
        parts += [counted(self.guard, "guard die", "guard dice")] if self.guard else []
        parts += [f"{self.blocked} turned aside"] if self.blocked else []
        return ", ".join(parts)

    @property
    def leading_to(self) -> str:
        """The words before the new status."""
        return "still" if self.before == self.after else f"{self.before} to"

    def __str__(self) -> str:
        return f"{self.name} ({self.working}): {self.leading_to} {self.after}."


class RoundRolled(Event, frozen=True):
    round: int
    blows: tuple[Blow, ...]
    tolls: tuple[Toll, ...]
    banks: dict[str, int] = {}

    @property
    def purpose(self) -> str:
        return f"round {self.round}"

    @property
    def heading(self) -> str:
        return f"Round {self.round}"

    @property
    def is_the_worlds(self) -> bool:
        return True

    @property
    def felt(self) -> list[Toll]:
        return [toll for toll in self.tolls if toll.involves[1:] or toll.has_changed]

    @property
    def the_rest(self) -> str:
        misses = sum(blow.outcome.startswith("a miss") for blow in self.blows)
        missed = f"{counted(misses, 'miss', 'misses')}." if misses else ""
        is_struck = any(toll.struck_by for toll in self.tolls)
        return " ".join(
            filter(None, ["" if is_struck else "No blow lands.", missed, self.banks_after])
        )

    @property
    def story(self) -> str:
        return self.story_of([toll.name for toll in self.tolls])

    def story_of(self, names: Collection[str]) -> str:
        theirs = (toll for toll in self.felt if set(toll.involves) & set(names))
        return " ".join("".join(toll.told) for toll in theirs if toll.is_news)

    def in_brief(self, in_full: str) -> str:
        return f"{self.heading}. {self.story or 'Nothing changes.'}"

    @property
    def banks_after(self) -> str:
        return banks_in_words(self.banks) if self.banks else ""

    def __str__(self) -> str:
        lines = [f"{self.heading}.", *map(str, (*self.blows, *self.tolls)), self.banks_after]
        return "\n".join(filter(None, lines))


class HurtNamed(Event, frozen=True):
    """Someone has said what a fighter's status is in the story."""

    name: str
    status: str
    words: str

    @property
    def story(self) -> str:
        return str(self)

    def answers(self, verb: str) -> bool:
        return verb == "hurt"

    def __str__(self) -> str:
        return f"{self.name} is {self.status}: {self.words}."


def banks_in_words(banks: dict[str, int]) -> str:
    return f"Banks: {listing([f'{side} {bank}' for side, bank in banks.items()])}."
