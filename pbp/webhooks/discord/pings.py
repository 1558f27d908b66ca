"""Who is mentioned in a Discord channel when it becomes their move."""

import re

from pbp.common import clock
from pbp.common.refusal import Refusal
from pbp.common.words import fold
from pbp.deadlines.hours import Hours
from pbp.games.seats import Visit
from pbp.store.locks import writing
from pbp.store.tables.accounts import Account
from pbp.store.tables.discord import DiscordLink, DiscordPing
from pbp.store.tables.schedule import waits_in

MOST_IN_A_MESSAGE = 40


def user_to_ping(account: Account) -> str:
    """Empty if they have not asked for pings."""
    asked = DiscordPing.get_or_none(account=account.id)
    return asked.user if asked else ""


def ask_for(account: Account, typed: str) -> None:
    """Nothing typed turns them off."""
    user = fold(typed[:100]).strip("<@!> ")
    if typed.strip() and not re.fullmatch("[1-9][0-9]{16,18}", user):
        raise Refusal(
            "A Discord user ID is a number of 17 to 19 digits, and not your name. In Discord, turn "
            "on Developer Mode under Settings, Advanced. Then choose Copy User ID on your profile."
        )
    with writing():
        if DiscordLink.select().where(DiscordLink.user == user, DiscordLink.account != account.id):
            raise Refusal("That Discord user is linked to another account. Enter your own ID.")
        DiscordPing.delete().where(DiscordPing.account == account.id).execute()
        if user:
            DiscordPing.add(account=account.id, user=user)


def stop_for(user: str) -> bool:
    """Whichever accounts gave this ID, since anyone can type one. False if none had."""
    with writing():
        return bool(DiscordPing.delete().where(DiscordPing.user == user).execute())


def newly_awaited(at: Visit, post: int) -> dict[str, bool]:
    """The Discord users whose move this post made it, and whether each may be disturbed now."""
    waits = waits_in(at.thread.id)
    awaited = {each.member_id for each in waits if each.since_post == post and not each.stopped_at}
    accounts = [each.account_id for each in at.players if each.id in awaited]
    if not accounts or at.scene.pause:
        return {}
    asked = DiscordPing.select(DiscordPing, Account).join(Account).where(Account.id.in_(accounts))
    now = clock.now()
    return {
        each.user: Hours.of(each.account).awake_at(now) <= now
        for each in asked.order_by(Account.id).limit(MOST_IN_A_MESSAGE)
    }
