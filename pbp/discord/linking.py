"""Linking a Discord user to an account.

Discord gives them a link to the site, and the site gives them a code to type back into Discord. The
code works only for the Discord user who asked for the link, so passing on either links nobody.
"""

import re
import secrets

import msgspec

from pbp import limits
from pbp.accounts import keys
from pbp.common.lengths import MINUTE
from pbp.common.refusal import Refusal
from pbp.common.words import clean, fold, shortened
from pbp.discord.answers import Modal, Private, labelled, link_button, text_box, their_text
from pbp.discord.asked import Asked
from pbp.discord.interactions import User
from pbp.notify import contacts, outbox
from pbp.notify.channels import DISCORD, contacts_of
from pbp.store import answers
from pbp.store.locks import writing
from pbp.store.tables.accounts import Account, Session
from pbp.store.tables.channels import Contact
from pbp.store.tables.discord import DiscordLink
from pbp.webhooks.discord import pings
from pbp.webhooks.discord.protocol import PRIMARY, button, row

LASTS = 15 * MINUTE


def account_of(user_id: str) -> Account | None:
    link = DiscordLink.get_or_none(user=user_id)
    return Account.find(link.account_id) if link else None


def link_of(account: Account) -> DiscordLink | None:
    return DiscordLink.get_or_none(account=account.id)


def contact_of(account: Account) -> Contact | None:
    return next((each for each in contacts_of(account) if each.channel == DISCORD), None)


def begin(asked: Asked) -> Private:
    if asked.account:
        return Private(f"You are linked as {asked.account.name}. Use /play to play, or /unlink.")
    user, secret = asked.interaction.sender, keys.new_secret()
    answers.keep(f"discord link:{secret}", msgspec.json.encode(user), LASTS, f"link:{user.id}", 3)
    steps = row(
        link_button("1. Get a code", f"{asked.site}/account/discord?link={secret}"),
        button("2. Enter the code", "code", PRIMARY),
    )
    says = "First link your pbp account, which you do only once. Get a code, and enter it here."
    return Private(says, [steps], their_text(asked.interaction.all_typed))


def who_asked(secret: str) -> User | None:
    """None if the link is too old."""
    kept = answers.kept(f"discord link:{secret}")
    return msgspec.json.decode(kept, type=User) if kept else None


def new_code(account: Account, secret: str) -> str:
    if not (user := who_asked(secret)):
        raise Refusal("That link has expired. Use /link in Discord for another.")
    code = f"{secrets.randbelow(10**8):08}"
    whose = msgspec.json.encode((account.id, account.email))
    answers.keep(f"discord code:{user.id}:{code}", whose, LASTS, f"code:{account.id}", 1)
    return f"{code[:4]} {code[4:]}"


def ask_for_code(asked: Asked) -> Modal:
    box = labelled("The code that the site gave you", text_box("code"))
    return Modal("coded", "Link your pbp account", [box], opened_by="code")


def finish(asked: Asked) -> Private:
    user = asked.interaction.sender
    limits.count(limits.LINK_USES, f"discord:{user.id}")
    code = re.sub("[^0-9]", "", fold(asked.interaction.typed.get("code", "")))
    with writing():
        kept = answers.kept(f"discord code:{user.id}:{code}")
        # The address too, since a deleted account's id may be given to the next.
        id, email = msgspec.json.decode(kept) if kept else (0, "")
        if not (account := Account.get_or_none(id=id, email=email)):
            again = row(button("Enter the code", "code", PRIMARY))
            return Private("That code is wrong, or too old. Try again, or use /link.", [again])
        answers.forget(f"discord code:{user.id}:{code}")
        _link(account, user, asked)
    told = " Your notices will come as direct messages." * asked.settings.has_discord_bot
    return Private(f"You are linked as {account.name}. Use /play to make your move.{told}")


def _link(account: Account, user: User, asked: Asked) -> None:
    wants_pings = bool(pings.user_to_ping(account))
    for each in filter(None, [account, asked.account]):
        unlink(each)
    pings.stop_for(user.id)
    pings.ask_for(account, user.id if wants_pings else "")
    name = shortened(clean(user.username)) or user.id
    session = Session.get(digest=keys.digest_of(keys.open_session(account, "discord")))
    DiscordLink.add(account=account.id, session=session.id, user=user.id, name=name)
    if asked.settings.has_discord_bot:
        start_direct_messages(account)
    news = f"The Discord user {name} can now play as you. If that is not you, unlink them at"
    outbox.tell_of_account(account.email, f"{news} {asked.site}/account/discord")


def start_direct_messages(account: Account) -> None:
    if link := link_of(account):
        session = Session.get_by_id(link.session_id)
        contacts.add(account, DISCORD, link.user, label=link.name, session=session)


def stop_direct_messages(account: Account) -> None:
    if contact := contact_of(account):
        contacts.drop(contact)


def unlink(account: Account) -> None:
    with writing():
        if link := link_of(account):
            stop_direct_messages(account)
            if pings.user_to_ping(account) == link.user:
                pings.ask_for(account, "")
            keys.revoke(account, link.session_id)


def end(asked: Asked) -> Private:
    if not asked.account:
        was_pinged = pings.stop_for(asked.interaction.sender.id)
        stopped = " This site will no longer ping you." * was_pinged
        return Private(f"This Discord account is not linked.{stopped}")
    unlink(asked.account)
    return Private("You are unlinked. Use /link if you want to play from here again.")
