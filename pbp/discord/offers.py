"""Someone's legal moves, as Discord's buttons and menus."""

import zlib

from msgspec.structs import replace

from pbp.characters.sheets import sheet_for
from pbp.discord.answers import cut, menu, option
from pbp.games.seats import Visit
from pbp.rules.verbs import move_form
from pbp.rules.verbs.filled_form import extra_field
from pbp.rules.verbs.move_form import Mover, Offer
from pbp.threads.live_scene import live_scene
from pbp.webhooks.discord.protocol import PRIMARY, SECONDARY, Json, button, row

_IN_A_ROW = 5


def movers_at(at: Visit) -> list[Mover]:
    """Those of the site's own form, with those who owe a move first."""
    if not at.may_post:
        return []
    scene, person, known = live_scene(at), at.seat.person, {}
    for each in scene.fight.fighters if scene.fight else ():
        sheet = sheet_for(person, each, at.seat.game.revealed)
        known[each.name] = replace(each, advantages=sheet.advantages, weaknesses=sheet.weaknesses)
    movers = move_form.movers(scene, person, known)
    if (calls := scene.calls_on(person.id)) and not scene.pause:
        title = f"Roll {calls[0].skill}" if len(calls) == 1 else "Roll the checks"
        roll = Offer("try", title, "make the check that the GM called for", True, True, [])
        movers.insert(0, Mover(extra_field("try"), "", None, [roll]))
    return sorted(movers, key=lambda mover: not any(each.is_owed for each in mover.offers))


def key_of(mover: Mover) -> str:
    """A name may be too long for a button's id."""
    return str(zlib.crc32(mover.field.encode()))


def rows_for(at: Visit, mover_key: str = "") -> list[Json]:
    """At most three: one mover's likely moves, their other moves, and the other movers."""
    if not (movers := movers_at(at)):
        return []
    mover = next((each for each in movers if key_of(each) == mover_key), movers[0])
    its_id, rows = f"move:{at.thread.id}:{at.thread.version}:{key_of(mover)}", []
    likely = [] if at.thread.status == "story" and mover.fighter else mover.up_front[:_IN_A_ROW]
    if likely:
        rows.append(row(*(_button(mover, each, its_id) for each in likely)))
    if rest := [each for each in mover.offers if each not in likely]:
        moves = [option(title_of(mover, each), each.verb, each.meaning) for each in rest]
        rows.append(row(menu(its_id, "More moves", moves)))
    if others := [each for each in movers if each is not mover]:
        yourself = "The GM’s moves" if at.seat.is_gm else "Your own moves"
        names = [option(each.name or yourself, key_of(each)) for each in others]
        rows.append(row(menu(f"mover:{at.thread.id}", "Move someone else", names)))
    return rows


def write_button(at: Visit) -> list[Json]:
    its_id = f"write:{at.thread.id}:{at.thread.version}"
    return [button("Just write", its_id)] if at.may_post else []


def title_of(mover: Mover, offer: Offer) -> str:
    return f"{offer.title}: {mover.name}" if mover.name else offer.title


def _button(mover: Mover, offer: Offer, movers_id: str) -> Json:
    style = PRIMARY if offer.is_owed else SECONDARY
    return button(cut(title_of(mover, offer), 80), f"{movers_id}:{offer.verb}", style)
