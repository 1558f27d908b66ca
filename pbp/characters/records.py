"""What fights do to a game's characters: enrolling them, and keeping their player and record."""

from collections.abc import Iterable

from msgspec.structs import replace

from pbp.characters import identities
from pbp.characters.sheets import read_sheet, revealed_in
from pbp.common.value import as_json
from pbp.rules.fight.absence import owner_of
from pbp.rules.fight.ending import is_dead
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Fight, Scene
from pbp.store.tables.characters import Character
from pbp.store.tables.games import Game
from pbp.store.tables.threads import Appearance, Thread


def enrol(thread: Thread, before: Scene, posting: Posting) -> None:
    """Make each fighter who has just entered a fight one of the game's characters."""
    if not before.fight or posting.fight.status == "setup":
        return
    were_in = before.fight.fighters if before.fight.status != "setup" else ()
    known = {each.name: each.character for each in were_in}
    if all(each.character and each.name in known for each in posting.fight.fighters):
        return
    fighters, seated = list(posting.fight.fighters), {each.id for each in posting.cast.people}
    for place, fighter in enumerate(fighters):
        # An undo can bring back a state from before the fighter had an id.
        character = known.get(fighter.name) or _enrol_one(thread.game_id, fighter, fighters, seated)
        fighters[place] = replace(fighter, character=character)
    posting.set_setup(fighter=tuple(fighters))
    if not thread.is_private:
        introduce(thread.game_id, (each for each in fighters if not known.get(each.name)))


def introduce(game_id: int, fighters: Iterable[Fighter]) -> None:
    """Puts NPCs whom everyone has now seen into the cast, with their sheets still hidden."""
    if met := {each.character: () for each in fighters if each.npc and each.character}:
        game = Game.get_by_id(game_id)
        game.change(revealed=as_json(met | revealed_in(game.revealed)))


def _enrol_one(game_id: int, fighter: Fighter, fighters: list[Fighter], seated: set[int]) -> int:
    """Returns the character's id. A sheet that someone has filled in is never overwritten."""
    row = identities.character_for(game_id, fighter, fighters)
    if not row:
        row = identities.add(game_id, fighter)
    elif (sheet := read_sheet(row.sheet)).is_blank and sheet.player == fighter.player:
        identities.store_sheet(row, replace(fighter, name=row.name))
    elif not sheet.npc and sheet.player not in seated:  # Its own player has gone.
        identities.store_sheet(row, replace(sheet, player=fighter.player))
    return row.id


def update_from_fight(thread: Thread, before: Scene, after: Scene) -> None:
    if not before.fight or not after.fight:
        return
    _update_owners(before.fight, after.fight)
    if _record(before.fight) != (record := _record(after.fight)):
        Appearance.delete().where(Appearance.thread == thread.id).execute()
        for character, (result, xp) in record.items():
            Appearance.add(thread=thread.id, character=character, result=result, xp=xp)


def _update_owners(before: Fight, after: Fight) -> None:
    """When a fighter is handed over, and not just lent, its character changes player too."""
    owners = {each.name: owner_of(before, each) for each in before.fighters}
    for fighter in after.fighters:
        owner = owner_of(after, fighter)
        row = (
            Character.find(fighter.character) if owners.get(fighter.name, owner) != owner else None
        )
        if row and not (sheet := read_sheet(row.sheet)).npc:
            identities.store_sheet(row, replace(sheet, player=owner))


def _record(fight: Fight) -> dict[int, tuple[str, int]]:
    def result(fighter: Fighter) -> str:
        if not fight.result:
            return "under way"
        if is_dead(fight, fighter):
            return "died"
        if not fight.result.winner:
            return "no winner"
        return "won" if fight.result.winner == fighter.side else "lost"

    return {
        each.character: (result(each), fight.xp.get(each.name, 0))
        for each in (fight.fighters if fight.status != "setup" else ())
        if each.character
    }
