"""Drawing the form of someone's legal moves, blank or with a draft's answers."""

import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from markupsafe import Markup

from pbp.rules.verbs.filled_form import Fields
from pbp.rules.verbs.move_form import Mover
from pbp.writing.templating import templates


class MoveForm:
    def __init__(self, movers: list[Mover], values: Mapping[str, Any]) -> None:
        self.movers, self._values = movers, values

    def drawn(self, filled: Fields) -> Markup:
        return self._draw(filled) if filled and self.movers else self._blank

    @cached_property
    def digest(self) -> int:
        """It changes when what is offered does."""
        return zlib.crc32(self._blank.encode())

    @cached_property
    def _blank(self) -> Markup:
        return self._draw({}) if self.movers else Markup()

    def _draw(self, filled: Fields) -> Markup:
        template = templates().get_template("fight/moves.html")
        return Markup(template.render(self._values, movers=self.movers, filled=filled))
