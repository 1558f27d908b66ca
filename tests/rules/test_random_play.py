"""What must hold whatever is posted, in every variant."""

import random
from itertools import cycle

import pytest
from msgspec.structs import replace
from support.playing import CREW, Game

from pbp.common.value import as_json
from pbp.rules.cast import CLOCK
from pbp.rules.fight.turns import duties
from pbp.rules.stored import read_scene, read_step
from pbp.rules.systems.duel.meters import METERS
from pbp.rules.systems.pool.state import Pool
from pbp.rules.verbs.catalogue import VERBS
from pbp.rules.verbs.legal_moves import options, why_not

WHEEL = '[wheel]\nbeats = ["One."]\nseconds = 1\ngrid = {size = [4, 4], opposed = ["B2"]}'
SYSTEMS = [
    *(
        f'[duel]\nmeter = "{meter}"\nruling = "{ruling}"\ncomeback = true\nrotate = {rotate}'
        for meter, rotate in zip(METERS, cycle(("true", "false")), strict=False)
        for ruling in ("trust", "referee", "opponent")
    ),
    *(
        f'[pool]\ndefence = "{defence}"\ntrack = "{track}"'
        for defence in ("spare", "reserve", "parry", "advantage")
        for track in ("ladder", "boxes")
    ),
]
VARIANTS = [*SYSTEMS, *(f"{system}\n{WHEEL}" for system in SYSTEMS), WHEEL]
NAMES = ["Mira", "Old Tomás", "Sable", "GM"]
ARGUMENTS = {
    **dict.fromkeys(("skip", "out", "excuse"), NAMES),
    **dict.fromkeys(("allow", "amend"), ("", "none", "+strength +weakness", "-risky -repeated")),
    **{verb: [""] for verb, each in VERBS.items() if not each.usage},
    "in": [*NAMES, "Bosun side Sable"],
    "attack": ["", "Mira", "Sable", "aim 4", "guard 1", "spend 1", "block 1", "with Lore"],
    "guard": ["", "", "Mira", "Old Tomás block 1"],
    "hurt": ["a cut", "Mira: a cut", "Sable: a cut"],
    "narrate": ["on", "off"],
    "move": ["A1", "B2", "B2 with Lore", "D4"],
    "wheel": ["4 Rain"],
    "winner": ["Crew"],
    "correct": ["meter 2", "control Sable", "status Mira harmed", "range -2 5", "ruling trust"],
}
RARE = ("end", "winner", "concede", "withdraw", "out")
NOISE = ["/undo", "/resume", "/pause", "[[d6!]]", "/gambel", "/allow", "/fact x", "/guard", "/in"]


def random_text(game, person, rng):
    offered = options(game.scene, person)
    weights = [0.05 if each.verb in RARE else 8 if each.owed else 1 for each in offered]
    verbs = [each.verb for each in rng.choices(offered, weights, k=2)] if offered else []
    lines = [f"/{verb} {rng.choice(ARGUMENTS.get(verb, ['words']))}" for verb in verbs]
    return "\n".join(lines[: rng.choice([1, 1, 1, 2])] + rng.sample(NOISE, rng.random() < 0.15))


def assert_someone_can_move(game):
    scene = replace(game.scene, pause=None)
    offered = [(person, each) for person in game.cast.people for each in options(scene, person)]
    assert bool(duties(game.fight)) == any(each.owed for _, each in offered)
    assert bool(game["waiting_on"]) == (game["status"] == "running")
    for person, each in offered:
        own = [fighter for fighter in game.fight.fighters if person.runs(fighter)]
        allowed = any(not why_not(scene, each.verb, person, fighter) for fighter in [*own, None])
        assert allowed or (each.verb == "pass" and each.owed and person.is_gm)


def assert_undo_restores(game, before):
    pool = before.contest
    if isinstance(pool, Pool) and pool.round != game.fight.contest.round:
        before = replace(before, contest=replace(pool, orders={}, sealed=()), timed_out=())
    game.says("GM", "/undo")
    assert game.fight == before


@pytest.mark.parametrize("seed", range(len(VARIANTS)))
def test_random_play(seed):
    rng = random.Random(seed)
    game, applied = Game(VARIANTS[seed], CREW), 0
    for _ in range(150):
        by, before = rng.choice(NAMES), game.scene
        poster = CLOCK if rng.random() < 0.05 else game.person(by)
        text = f"/skip {by}" if poster == CLOCK else random_text(game, poster, rng)
        entry = game.post(by, text, lambda sides: rng.randint(1, sides), poster)
        if entry.refusal:
            assert game.scene == before
            continue
        applied += 1
        assert read_scene(as_json(game.scene)) == game.scene
        assert not entry.step or read_step(as_json(entry.step)) == entry.step
        assert_someone_can_move(game)
        if entry.step and "/undo" not in text and (rng.random() < 0.1 or game["status"] == "over"):
            assert_undo_restores(game, before.fight)
        if game.scene.pause and rng.random() < 0.5:
            game.says("GM", "/resume")
    assert applied > 30
