"""Starting a set-up from a preset or a fight file, and filling it with this game's players."""

from msgspec.structs import replace

from pbp.characters import characters
from pbp.common.words import name_key
from pbp.folders import SYSTEM_FOLDERS
from pbp.games.seats import Seat
from pbp.rules.setup.fight_file import read_fight_file
from pbp.rules.setup.model import MOST_FIGHTERS, Fighter, Setup, Side
from pbp.rules.sheets import death
from pbp.rules.sheets.live import without_living_part
from pbp.rules.systems import SYSTEMS
from pbp.store.tables.games import PLAYER

NAMED = {
    name: preset
    for system in SYSTEMS.values()
    for name, preset in system.setting_up.presets.items()
}


def preset(seat: Seat, name: str) -> Setup:
    """Replaces the preset's placeholder PCs: a party's by all players, any other by one player."""
    [file] = SYSTEM_FOLDERS.glob(f"*/presets/{name}.toml")
    setup = read_fight_file(file.read_bytes()).setup
    pcs = _player_characters(seat)
    fighters: list[Fighter] = []
    sides: dict[str, Side] = {}
    for stand_in in setup.fighter:
        is_party = stand_in.side != stand_in.name
        taken = [] if stand_in.npc else pcs[: MOST_FIGHTERS // 2 if is_party else 1]
        pcs = pcs[len(taken) :]
        team = taken or [replace(stand_in, npc=stand_in.npc or bool(fighters))]
        side = stand_in.side if is_party else team[0].name
        fighters += [replace(fighter, side=side) for fighter in team]
        sides[side] = setup.sides[stand_in.side]
    fighters = NAMED[name].balance(fighters)
    listed = seat.game.skills.splitlines()
    held = [skill for each in fighters if listed and not each.npc for skill in each.skills]
    skills = tuple({name_key(skill): skill for skill in (*listed, *held)}.values())
    return replace(setup, title="", skills=skills, sides=sides, fighter=tuple(fighters))


def with_players(seat: Seat, setup: Setup) -> Setup:
    """A file names no players, so each PC goes to whoever has that character, or that name."""
    players = {name_key(member.name): member.id for member in seat.players}
    players |= {name_key(pc.name): pc.player for pc in characters.known_to(seat) if pc.player}
    fighters = (
        each if each.npc else replace(each, player=players.get(name_key(each.name)))
        for each in setup.fighter
    )
    return replace(setup, fighter=tuple(fighters))


def _player_characters(seat: Seat) -> list[Fighter]:
    latest = {
        sheet.player: without_living_part(sheet)
        for sheet in death.the_living(characters.known_to(seat))
    }
    players = [member for member in seat.players if member.role == PLAYER]
    return [latest.get(member.id) or Fighter(member.name, player=member.id) for member in players]
