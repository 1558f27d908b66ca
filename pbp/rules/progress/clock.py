"""A progress clock, which its thread's `Scene` keeps."""

from collections.abc import Iterable

from pbp.common.value import Value
from pbp.rules.cast import Person


class ProgressClock(Value, frozen=True):
    name: str
    filled: int
    size: int
    is_hidden: bool = False
    owner: int | None = None
    """The player who started it. Only they and the GMs move it."""

    @property
    def is_full(self) -> bool:
        return self.filled == self.size

    def yields_to(self, person: Person) -> bool:
        return person.is_gm or self.owner == person.id

    def __str__(self) -> str:
        return f"{self.name}: {self.filled} of {self.size}"


def seen_by(person: Person, clocks: Iterable[ProgressClock]) -> list[ProgressClock]:
    return [each for each in clocks if person.is_gm or not each.is_hidden]
