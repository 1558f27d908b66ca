"""Every command, button and form of the application, and what answers each."""

from collections.abc import Callable
from typing import NamedTuple

from pbp import limits
from pbp.common.refusal import Refusal
from pbp.discord import connecting, forms, linking, panels, sending_forms
from pbp.discord.answers import Answer
from pbp.discord.asked import Asked
from pbp.discord.interactions import COMMAND, Interaction
from pbp.settings import Settings
from pbp.store.site import site_address
from pbp.webhooks.discord.protocol import ANSWER, Json


class Command(NamedTuple):
    description: str
    answer: Callable[[Asked], Answer]
    more: Json = {}


COMMANDS = {
    "play": Command("See where your game stands, and make your move", panels.for_thread),
    "write": Command("Write a post, with any declarations in it", forms.to_write),
    "link": Command("Link your Discord account to your pbp account", linking.begin),
    "unlink": Command("Stop playing from this Discord account, and being pinged", linking.end),
    "connect": Command(
        "For a GM: send a game’s posts to this channel", connecting.offer, connecting.WHO_MAY
    ),
}
_COMPONENTS: dict[str, Callable[[Asked], Answer]] = {
    ANSWER: panels.for_thread,
    "mover": panels.for_thread,
    "threads": panels.which_thread,
    "write": forms.to_write,
    "move": forms.for_move,
    "again": forms.again,
    "send": sending_forms.send,
    "code": linking.ask_for_code,
    "coded": linking.finish,
    "connect": connecting.connect,
}
"""By the first word of their ids."""
_NEED_NO_LINK = (linking.begin, linking.end, linking.ask_for_code, linking.finish)


def described() -> list[Json]:
    """As Discord registers them."""
    return [
        {"name": name, "description": each.description, "type": 1, "contexts": [0, 1], **each.more}
        for name, each in COMMANDS.items()
    ]


def answer(interaction: Interaction, settings: Settings) -> Answer:
    data = interaction.data
    # What is chosen from a menu completes the menu's id, which makes it the id of a button.
    kind, *details = ":".join([data.custom_id, *(data.values or [])[:1]]).split(":")
    command = COMMANDS.get(data.name)
    answerer = command and command.answer if interaction.type == COMMAND else _COMPONENTS.get(kind)
    if not answerer:
        raise Refusal("This site does not know that command or button. Try /play.")
    account = linking.account_of(interaction.sender.id)
    asked = Asked(interaction, details, account, settings, site_address(settings))
    limits.count(limits.CHANGES, account.id if account else f"discord:{interaction.sender.id}")
    return answerer(asked) if account or answerer in _NEED_NO_LINK else linking.begin(asked)
