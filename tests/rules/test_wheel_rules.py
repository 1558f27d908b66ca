from support.playing import CREW, Game

GRID = """[wheel]
seconds = 1
grid = {size = [8, 1], tails = 2, slow = ["B1"], opposed = ["D1"], blocked = ["F1"]}"""


def test_the_world_moves_between_turns():
    game = Game('[wheel]\nbeats = ["A rope parts."]\nanswer_first = true')
    game.says("Mira", "/act I run.")
    assert "A rope parts." not in game.says("Ruel", "/pass")
    assert "world moves first" in game.refuses("Mira", "/act I jump.")
    assert "A rope parts." in game.says("GM", "/world The bridge sways.")
    assert "the Wheel turned" in game.refuses("Mira", "/act I jump.", seen=1)


def test_the_wheel_waits_for_an_owed_duel_move():
    game = Game("[duel]\n[wheel]\nwait_for_world = false", CREW)
    game.says("Mira", "/pass")
    game.says("Old Tomás", "/assist I shout.")
    assert game["wheel"]["filled"] == 0
    game.says("Mira", "/fact We are two.")
    assert (game["wheel"]["filled"], game["wheel"]["turn"]) == (1, 2)


def test_an_excused_pc_is_not_awaited_until_they_act():
    game = Game("[wheel]\nwait_for_world = false")
    game.says("GM", "/excuse Ruel")
    game.says("Mira", "/pass")
    assert game["waiting_on"] == ["Mira"]
    game.says("Ruel", "/act I return.")
    game.says("Mira", "/pass")
    assert game["waiting_on"] == ["Mira", "Ruel"]


def test_the_next_wheel_has_its_own_beats():
    game = Game('[wheel]\nwait_for_world = false\n[[wheel.next]]\nbeats = ["Surf."]')
    for _ in range(4):
        game.says("GM", "/skip Mira, Ruel")
    assert "full circle" in game.refuses("Mira", "/pass")
    game.says("GM", "/wheel 6 The tide")
    assert "Surf." in game.says("GM", "/skip Mira, Ruel")


def test_a_failed_skill_waits_for_the_world():
    game = Game("[wheel]")
    assert "Did you mean Athletics" in game.refuses("Mira", "/check Athletics to climb")
    game.says("Mira", "/check ath (vs 7)", 1, 2, 3)
    assert "cannot try it again" in game.refuses("Mira", "/check Athletics")
    game.says("GM", "/world A ledge appears.")
    assert "Success" in game.says("Mira", "/check Athletics", 1, 1, 2)


def test_reach_and_terrain():
    game = Game(GRID, 'fighter = [{name = "Mira", at = "A1"}, {name = "Ruel", at = "C1"}]\n')
    assert "5 tails of reach" in game.refuses("Mira", "/move C1")
    assert "blocked" in game.refuses("Ruel", "/move F1")
    assert "opposed" in game.refuses("Ruel", "/move E1")
    game.says("Ruel", "/move E1 with Stealth", 3)
    assert game["wheel"]["tokens"]["Ruel"] == "C1"
    game.says("Ruel", "/move e1 with Athletics", 4)
    assert game["wheel"]["tokens"]["Ruel"] == "E1"


def test_in_with_a_prefix_brings_back_rather_than_adds():
    game = Game("[wheel]", CREW)
    game.says("GM", "/out Mira\n/in Mir side Crew\n/in Bosun side Sable")
    assert (game["out"], game.fight.names) == ([], ["Mira", "Old Tomás", "Sable", "Bosun"])
