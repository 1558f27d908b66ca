"""What the composer holds: the prose in its box, and the fields of the chosen moves."""

import json
from typing import NamedTuple

from pbp.common.words import clean
from pbp.rules.verbs.filled_form import Fields, written
from pbp.threads.drafts import Words


class Filled(NamedTuple):
    prose: str
    move: Fields
    set_aside: Fields = {}
    """Words for moves that were switched away from."""

    def text(self, for_blanks: str = "") -> str:
        return clean(written(self.prose, self.move, for_blanks))

    def as_words(self, speaker: str, seen: int | None) -> Words:
        fields = json.dumps(self) if self.move or self.set_aside else ""
        return Words(self.text(), speaker, seen, fields)


def filled_for(text: str, stored: str) -> Filled:
    """The fields that give exactly this text. Failing that, it is all in the box."""
    found = Filled(*json.loads(stored)) if stored else None
    return found if found and found.text() == text else Filled(text, {})
