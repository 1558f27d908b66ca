"""A map's declarations, played through the rules."""

import pytest
from support.playing import CREW, Game

from pbp.rules.map.fog import seen_by_players
from pbp.rules.map.reach import reaches
from pbp.rules.map.squares import square_name, whole
from pbp.rules.systems import SYSTEMS

BEATS = """[wheel]
wait_for_world = false
beats = ["The gangway burns.\\n/terrain blocked B1:B2\\n/place Sable: D4\\n/unfog D4\\n/scale 5"]
grid = {size = [4, 4]}"""


def mapped(rules="[duel]", more=""):
    game = Game(rules, CREW)
    game.says("GM", f"/map 8x6\n/place Mira: A1\n{more}")
    return game


def standing(game):
    return {each.name: each.square for each in game.scene.map.tokens}


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("/Terrain Blocked d1, D2.", "Now blocked: D1:D2."),
        ("/terrain slow c3 – b2 and H 6", "Now slow: B2:C3 H6."),
        ("/terrain opposed: A2 to A4", "Now opposed: A2:A4."),
        ("/terrain clear all", "Now clear: G1."),
        ("/terrain slow G1", "Now slow: G1."),
        ("/place “old tomas” : c4", "Old Tomás is at C4."),
        ("/place Sable, Mira at B2", "Mira is at B2 and Sable is at B2."),
        ("/place A barrel: B2", "A barrel is at B2."),
        ("/place Mira: Off", "Mira is off the map."),
        ("/scale 10 tails", "A square is now 10 tails."),
        ("/fog A1:B2", "Fog covers A1:B2. Mira is out of sight."),
        ("/map 3 × 2", "The map now runs from A1 to C2."),
        ("/map hide", "The map is put away."),
        ("/map remove", "The map is put away."),
    ],
)
def test_each_change_is_told_and_undone(line, told):
    game = mapped(more="/terrain blocked G1")
    before = game.scene.map
    assert game.says("GM", line) == told
    game.says("GM", "/undo")
    assert game.scene.map == before


@pytest.mark.parametrize(
    ("by", "line", "why"),
    [
        ("Mira", "/terrain blocked D1", "Only a GM"),
        ("GM", "/terrain lava D1", "No kind of ground is called"),
        ("GM", "/terrain blocked", "Name the squares"),
        ("GM", "/fog A1:J9", "runs from A1 to H6"),
        ("GM", "/place Mria: C4", "Did you mean Mira"),
        ("GM", "/place Sable: G1", "G1 is blocked"),
        ("GM", "/place Sable: off", "not on the map"),
        ("GM", "/place C4", "Say who goes where"),
        ("GM", "/scale 0", "from 1 to 100"),
        ("GM", "/map 53x2", "from 1 to 52"),
        ("GM", "/place Sable: H6\n/map 2x2", "leave Sable off the edge"),
        ("GM", "\n".join(f"/place Rat {n}: B2" for n in range(100, 200)), "at most 100 tokens"),
        ("Mira", "/move Sable: B2", "No character of yours"),
        ("Mira", "/move B2\n/move B3", "one /move"),
        ("Mira", "/whisper GM\n/move B2", "cannot be whispered"),
    ],
    ids=lambda each: each[:24],
)
def test_a_bad_line_is_refused_with_its_cause(by, line, why):
    assert why in mapped(more="/terrain blocked G1").refuses(by, line)


@pytest.mark.parametrize("system", SYSTEMS)
def test_with_no_wheel_a_move_is_free_and_uses_up_nothing(system):
    game = Game(f"[{system}]", CREW)
    game.says("GM", "/map 8x6\n/place Mira: A1", *[1] * 9)
    fight = game.fight
    assert game.says("Mira", "/move to h1") == "Mira moved 7 tails to H1."
    assert game.fight == fight
    game.says("GM", "/undo")
    assert standing(game) == {"Mira": "A1"}


def test_under_a_wheel_an_undo_gives_back_the_square_and_the_reach():
    game = mapped("[wheel]\nseconds = 1")
    game.says("Mira", "/move Mira: E1")
    assert "1 tail of reach left" in game.refuses("Mira", "/move H1")
    game.says("GM", "/undo")
    assert game.says("Mira", "/move F1") == "Mira moved 5 tails to F1."
    assert game.says("GM", "/move Sable C3") == "Sable moved to C3."


def test_a_map_outlasts_its_fight_and_the_fallen_leave_when_the_next_begins():
    game = mapped(more="/place Sable: B2")
    game.says("GM", "/out Sable")
    assert game.says("Mira", "/move C1") == "Mira moved 2 tails to C1."
    game.says("GM", "/brawl Ruel vs 2 Thug")
    assert standing(game) == {"Mira": "C1"}
    game.says("GM", "/undo")
    assert standing(game) == {"Mira": "C1", "Sable": "B2"}


def test_what_is_offered_is_what_a_move_then_costs():
    ground = "/terrain opposed C1:C4\n/terrain slow B2:B3\n/terrain blocked A4 B5\n/fog E1:H2"
    game = mapped("[wheel]\nseconds = 1", ground)
    start = game.scene
    (reach,) = reaches(start, game.person("Mira"), (), ())
    assert reach.checked
    for square in map(square_name, whole((8, 6))):
        for ways, skill in ((reach.free, ""), (reach.free | reach.checked, " with Lore")):
            game.scene = start
            if square not in ways:
                game.refuses("Mira", f"{reach.write}{square}{skill}")
                continue
            game.says("Mira", f"{reach.write}{square}{skill}", 6)
            assert game.fight.wheel.travelled["Mira"] == ways[square].cost
            step = square
            while ways[step].after:
                assert ways[ways[step].after].cost < ways[step].cost
                step = ways[step].after
            assert step == "A1"


def test_a_player_neither_enters_fog_nor_is_routed_through_it():
    game = mapped(more="/fog C1:C6")
    assert "under fog" in game.refuses("Mira", "/move C1")
    assert "no way in sight" in game.refuses("Mira", "/move D1")
    game.says("GM", "/place Mira: C3")
    assert "somewhere in the fog" in game.refuses("Mira", "/move B3")


def test_a_gms_move_through_fog_tells_no_cost_and_rolls_no_check_out_of_sight():
    game = mapped(more="/fog C1:C6\n/terrain slow C1:C6\n/place Sable: B1")
    assert "/blind" in game.refuses("Sable", "/move C1 with Stealth")
    assert game.says("Sable", "/move D1") == "Sable moved to D1."


def test_the_order_of_a_posts_lines_tells_nothing():
    lines = "/place Sable: C3\n/terrain blocked C4\n/fog C1:C6"
    assert mapped().says("GM", lines) == "Fog covers C1:C6."


def test_a_fogged_map_grows_under_fog():
    game = mapped(more="/fog H1")
    game.says("GM", "/map 9x6")
    assert seen_by_players(game.scene.map).fog == "H1:I1 I2:I6"


def test_a_beat_changes_the_map_and_an_undo_of_the_turn_takes_that_back():
    game = Game(BEATS, CREW)
    game.says("GM", "/fog D1:D4")
    before = game.scene.map
    game.says("Mira", "/pass")
    told = game.says("Old Tomás", "/pass")
    assert told.endswith(
        "The gangway burns.\nA square is now 5 tails. The fog lifts from D4. "
        "Now blocked: B1:B2. Sable is at D4."
    )
    game.says("GM", "/undo")
    assert game.scene.map == before


def test_a_beat_that_no_longer_fits_refuses_nothing_and_tells_only_the_gms():
    game = Game(BEATS, CREW)
    game.says("GM", "/map 3x3")
    game.says("Mira", "/pass")
    game.says("Old Tomás", "/pass")
    failed = [each for each in game.entries[-1].events if "cannot be played" in str(each)]
    assert [each.secrecy for each in failed] == ["gms", "gms"]
    assert (game.scene.map.blocked, game["wheel"]["turn"]) == ("B1:B2", 2)


def test_an_amendment_that_ends_the_fight_takes_back_the_beat_that_had_followed():
    game = Game(f'[duel]\nruling = "trust"\nrange = [-3, 1]\n{BEATS}')
    game.says("Mira", "/fact I hold the stair.")
    before = game.scene.map
    game.says("Ruel", "/gamble I charge.", 6)
    burnt = game.scene.map
    assert burnt.blocked == "B1:B2"
    assert "Victory" in game.says("GM", "/amend +strength")
    assert game.scene.map == before
    game.says("GM", "/undo")
    assert game.scene.map == burnt
