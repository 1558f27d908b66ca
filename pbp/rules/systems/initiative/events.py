"""How initiative fell."""

from pbp.common.value import Value
from pbp.common.words import listing
from pbp.rules.dice.working import Working, working_in_words
from pbp.rules.events import Event


class Place(Value, frozen=True):
    names: tuple[str, ...]
    score: int | None = None
    """None if it is secret."""
    working: Working = ()
    lacks: tuple[str, ...] = ()

    @property
    def who(self) -> str:
        return listing(self.names)

    @property
    def remark(self) -> str:
        if self.score is None:
            return "rolled in secret"
        if self.lacks:
            return f"the sheet has no {listing(self.lacks, 'or')}, so that counts 0"
        return "" if self.working else "set by the GM"

    @property
    def in_brief(self) -> str:
        return self.who if self.score is None else f"{self.who} ({self.score})"

    def __str__(self) -> str:
        sum_ = f"{working_in_words(self.working)} = " if self.working else ""
        score = "" if self.score is None else f": {sum_}{self.score}"
        return f"{self.who}{score}{f' ({self.remark})' if self.remark else ''}."


class _Places(Event, frozen=True):
    places: tuple[Place, ...]
    ties: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        raise NotImplementedError

    @property
    def remarks(self) -> list[str]:
        """What must be said even where the dice are folded away."""
        lacking = (f"For {each.who}, {each.remark}." for each in self.places if each.lacks)
        return [*lacking, *self.ties]

    @property
    def purpose(self) -> str:
        return "initiative"

    @property
    def can_be_overruled(self) -> bool:
        return False

    def in_brief(self, in_full: str) -> str:
        return f"{self.heading}: {'; '.join(each.in_brief for each in self.places) or 'a tie'}."

    def __str__(self) -> str:
        return "\n".join([f"{self.heading}:", *map(str, self.places), *self.ties])


class InitiativeRolled(_Places, frozen=True):
    is_for_all: bool = False

    @property
    def heading(self) -> str:
        return "Initiative" if self.is_for_all else "Rolled in"

    @property
    def throw(self) -> str:
        """All that a crowded mail says of it, since the order follows."""
        return "Initiative is rolled."


class SecretInitiative(_Places, frozen=True):
    """Rolls that used an NPC's secret fields. Their dice are hidden too, until /reveal."""

    @property
    def heading(self) -> str:
        return "Secret initiative"

    @property
    def secrecy(self) -> str:
        return "blind"

    @property
    def hides_its_dice(self) -> bool:
        return True
