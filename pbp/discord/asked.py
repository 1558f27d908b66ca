"""One interaction, with all that is known of who sent it."""

from typing import NamedTuple

from pbp.common.form_values import number_in
from pbp.discord.interactions import Interaction
from pbp.games.seats import NotFound, Visit, visit
from pbp.settings import Settings
from pbp.store.tables.accounts import Account


class Asked(NamedTuple):
    interaction: Interaction
    details: list[str]
    """The words of a button's id, after its first. They say what is wanted, and grant nothing."""
    account: Account | None
    settings: Settings
    site: str

    @property
    def me(self) -> Account:
        if not self.account:
            raise NotFound
        return self.account

    def detail(self, place: int) -> str:
        return self.details[place] if place < len(self.details) else ""

    def number(self, place: int) -> int:
        return number_in(self.detail(place)) or 0

    def visit(self, thread_id: int) -> Visit:
        return visit(thread_id, self.me.id)
