"""A scene whose fighters have their live sheets. It is for showing, and is never stored."""

from functools import lru_cache

from msgspec.structs import replace

from pbp.characters.living import live_fighters
from pbp.characters.sheets import sheet_for
from pbp.common.value import as_json
from pbp.games.seats import ONLOOKER, Visit
from pbp.rules.state import Scene
from pbp.rules.stored import read_scene


def live_scene(at: Visit) -> Scene:
    stored = live_scene_json(at)
    return at.scene if stored == at.thread.scene else read_scene(stored)


def live_scene_json(at: Visit) -> str:
    """A game whose sheets have never changed costs no query."""
    game = at.seat.game
    if not (game.sheets_version and at.scene.fight):
        return at.thread.scene
    return _with_live_sheets(at.thread.scene, game.id, game.sheets_version, game.revealed)


@lru_cache(maxsize=128)
def _with_live_sheets(stored: str, game_id: int, sheets_version: int, revealed: str) -> str:
    """The version is only for the cache's key."""
    scene = read_scene(stored)
    assert scene.fight
    setup = replace(scene.fight.setup, fighter=tuple(live_fighters(game_id, scene.fight.fighters)))
    npcs = (sheet_for(ONLOOKER, each, revealed) for each in setup.fighter if each.npc)
    shown = {each.name: tuple(each.fields) for each in npcs if each.fields}
    return as_json(replace(scene, fight=replace(scene.fight, setup=setup, revealed=shown)))
