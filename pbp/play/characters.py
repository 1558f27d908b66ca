"""A game's characters, which outlast its fights."""

from collections import Counter

import msgspec
from msgspec.structs import replace

from pbp.play.seats import Forbidden, NotFound, Seat
from pbp.play.visibility import sees_sheet
from pbp.rules.refusal import Refusal
from pbp.rules.setup import Fighter
from pbp.rules.soundness import check_name
from pbp.rules.state import Scene
from pbp.rules.words import name_key, pick
from pbp.store.people import Character, characters_of, game_lock
from pbp.store.threads import Award, Thread
from pbp.writing.parts import as_json

_read_sheet = msgspec.json.Decoder(Fighter).decode


def sheets_by_id(seat: Seat) -> dict[int, Fighter]:
    sheets = {row.id: _read_sheet(row.sheet) for row in characters_of(seat.game.id)}
    return {id: sheet for id, sheet in sheets.items() if sees_sheet(seat.person, sheet)}


def known_to(seat: Seat) -> list[Fighter]:
    return list(sheets_by_id(seat).values())


def editable(seat: Seat, character_id: int) -> Fighter:
    sheet = sheets_by_id(seat).get(character_id)
    if not sheet:
        raise NotFound
    if not seat.is_gm and not (seat.may_post and seat.person.runs(sheet)):
        raise Forbidden("Only a character’s player and the GMs can change the sheet.")
    return sheet


def save(seat: Seat, sheet: Fighter, character_id: int | None = None) -> None:
    seat.require_player()
    check_name(sheet.name)
    if not seat.is_gm:
        sheet = replace(sheet, npc=False, player=seat.person.id)
    if not sheet.npc and sheet.player not in [member.id for member in seat.players]:
        raise Refusal(f"Choose who plays {sheet.name}.")
    if listed := seat.game.skills.splitlines():
        sheet = replace(
            sheet,
            skills={pick(skill, listed, "skill"): dice for skill, dice in sheet.skills.items()},
        )
    with game_lock(seat.game.id):
        if character_id:
            sheet = replace(sheet, name=editable(seat, character_id).name)
        elif _row_for(seat.game.id, sheet.name):
            raise Refusal(f"This game already has a character called {sheet.name}.")
        _keep(seat.game.id, sheet)


def xp_by_name(seat: Seat) -> Counter[str]:
    xp: Counter[str] = Counter()
    for award in Award.select().join(Thread).where(Thread.game == seat.game.id):
        xp[name_key(award.character)] += award.xp
    return xp


def keep_up_with(thread: Thread, before: Scene, after: Scene) -> None:
    """Fighters become the game's characters as they enter a fight, and XP follows the fight's."""
    if not before.fight or not after.fight:
        return
    if after.fight.status != "setup":
        known = before.fight.names if before.fight.status != "setup" else []
        for fighter in after.fight.fighters:
            if fighter.name not in known:
                _enrol(thread.game_id, fighter)
    if after.fight.xp != before.fight.xp:
        Award.delete().where(Award.thread == thread.id).execute()
        for name, xp in after.fight.xp.items():
            Award.add(thread=thread.id, character=name, xp=xp)


def _enrol(game_id: int, fighter: Fighter) -> None:
    """A sheet that the game already has is its owner's work, and no fight overwrites it."""
    row = _row_for(game_id, fighter.name)
    sheet = _read_sheet(row.sheet) if row else None
    if not sheet or (sheet.is_blank and sheet.player == fighter.player):
        _keep(game_id, fighter)


def _keep(game_id: int, fighter: Fighter) -> None:
    sheet = as_json(replace(fighter, side="", at=None, target=None, tactic=None, timezone=None))
    if row := _row_for(game_id, fighter.name):
        row.change(name=fighter.name, sheet=sheet)
    else:
        Character.add(game=game_id, name=fighter.name, sheet=sheet)


def _row_for(game_id: int, name: str) -> Character | None:
    return next(
        (row for row in characters_of(game_id) if name_key(row.name) == name_key(name)), None
    )
