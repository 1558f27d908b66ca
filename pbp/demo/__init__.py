"""Filling an empty site with games that are made for trying pbp."""

import re
from typing import TypedDict

from msgspec.structs import replace

from pbp.accounts import accounts, keys
from pbp.accounts.accounts import Newcomer
from pbp.common.refusal import Refusal
from pbp.common.words import fold
from pbp.demo.campaign import make_campaign
from pbp.demo.seating import seat_everyone
from pbp.games import games
from pbp.games.seats import seat_in
from pbp.rules.setup.model import Setup
from pbp.rules.state import GM
from pbp.store.locks import writing
from pbp.store.site import demo_places, set_site_value, site_value
from pbp.store.tables.accounts import Account, Session
from pbp.threads import starting
from pbp.threads.submitting import locked_visit, submit
from pbp.writing.parts import parse_post

_THREAD, _TOKEN = "demo_thread", "Demo"


class DemoPerson(TypedDict):
    email: str
    login: str
    token: str


class Demo(TypedDict):
    url: str
    thread: int
    thread_url: str
    people: dict[str, DemoPerson]
    guide_url: str | None


def make_demo(setup: Setup, url: str, opening: str = "/begin", with_campaign: bool = False) -> Demo:
    """The fight is made first, since scripts know it as thread 1 of game 1."""
    with writing():
        if accounts.has_accounts():
            raise Refusal("This database already has users. The demo needs an empty PBP_DATA_DIR.")
        people = {GM: _make_account(GM, None)}
        people |= {
            pc.name: _make_account(pc.name, pc.timezone) for pc in setup.fighter if not pc.npc
        }
        game = games.create(people[GM], "A game to try")
        seats = seat_everyone(game, people)
        fighters = tuple(replace(each, player=seats.get(each.name)) for each in setup.fighter)
        thread = starting.set_up_fight(
            seat_in(game.id, people[GM].id), replace(setup, fighter=fighters)
        )
        with locked_visit(thread.id, people[GM].id) as at:
            submit(at, parse_post(opening))
        if with_campaign:
            make_campaign(people)
        set_site_value(_THREAD, str(thread.id))
        return _demo_details(people, url, thread.id)


def kept_demo(url: str) -> Demo | None:
    """The demo in this database. None for a real site, since a demo needs no passwords."""
    thread, people = site_value(_THREAD), Account.select().where(Account.is_unlimited)
    if not (thread and people):
        return None
    with writing():
        Session.delete().where(Session.kind == "api", Session.label == _TOKEN).execute()
        named = {each.name: each for each in people.order_by(Account.id)}
        return _demo_details(named, url, int(thread))


def _demo_details(people: dict[str, Account], url: str, thread_id: int) -> Demo:
    gm = next(iter(people.values()))
    return Demo(
        url=url,
        thread=thread_id,
        thread_url=f"{url}/threads/{thread_id}",
        people={name: _person(each, url, thread_id) for name, each in people.items()},
        guide_url=f"{url}/demo/seat/{gm.id}?next=/demo/guide" if demo_places() else None,
    )


def _make_account(name: str, timezone: str | None) -> Account:
    local = re.sub("[^a-z0-9]+", "-", fold(name)).strip("-")[:50] or "player"
    candidates = (f"{local}{n if n > 1 else ''}@example.test" for n in range(1, 100))
    email = next(each for each in candidates if not accounts.account_at(each))
    account = accounts.create(Newcomer(name, timezone=timezone or ""), email, is_admin=name == GM)
    account.change(is_unlimited=True)
    if not timezone:
        account.change(quiet_from=0, quiet_until=0)
    return account


def _person(account: Account, url: str, thread_id: int) -> DemoPerson:
    login = f"{url}/demo/seat/{account.id}?next=/threads/{thread_id}"
    return DemoPerson(
        email=account.email, login=login, token=keys.open_session(account, "api", _TOKEN)
    )
