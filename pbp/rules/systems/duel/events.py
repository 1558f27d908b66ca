"""What a gamble's die showed."""

from pbp.rules.events import Event, verdict_in_words
from pbp.rules.systems.duel.tags import tags_in_words
from pbp.rules.systems.duel.traits import Traits


class Judged(Event, frozen=True):
    """A gamble's die, judged when it was rolled or again by an amendment."""

    by: str
    tags: tuple[str, ...]
    chance: int
    die: int
    comeback: bool = False
    amended: bool = False
    traits: Traits = ()

    @property
    def success(self) -> bool:
        return self.die <= self.chance

    @property
    def heading(self) -> str:
        what = f"{self.by}’s {'comeback' if self.comeback else 'gamble'}"
        return f"{what}, amended" if self.amended else what

    @property
    def purpose(self) -> str:
        return "" if self.amended else "comeback" if self.comeback else "gamble"

    @property
    def outcome(self) -> str:
        return "It works." if self.success else "It fails."

    @property
    def needed(self) -> str:
        return ", ".join([f"Needed {self.chance} or less", *tags_in_words(self.tags, self.traits)])

    @property
    def story(self) -> str:
        return f"{self.by}’s gamble {'works' if self.success else 'fails'}."

    @property
    def throw(self) -> str:
        return f"{self.die}: {verdict_in_words(self.success)}."

    def answers(self, verb: str) -> bool:
        return verb in (("amend",) if self.amended else ("gamble", "comeback", "allow"))

    @property
    def odds(self) -> str:
        return f"chance {self.chance} in 10"

    @property
    def die_shows(self) -> str:
        return "the same d10 shows" if self.amended else "the d10 shows"

    def __str__(self) -> str:
        tags = f" ({', '.join(self.tags)})" if self.tags else ""
        verdict = verdict_in_words(self.success)
        return f"{self.heading}: {self.odds}{tags}, {self.die_shows} {self.die}. {verdict}."
