from typing import get_args, get_type_hints

from support.playing import CREW, Game, gamble_owed

from pbp.rules.cast import CLOCK
from pbp.rules.state import scene_for
from pbp.rules.systems.duel.display import DuelSummary
from pbp.rules.systems.duel.meters import METERS
from pbp.rules.systems.duel.state import DuelRules, Meter


def test_tracks_are_filled_separately():
    game = gamble_owed('meter = "tracks"\nrange = [-2, 2]')
    game.says("Ruel", "/gamble I leap\n/then I am past", 1)
    game.says("Mira", "/gamble I turn\n/then I have him", 1)
    assert game["duel"]["tracks"] == {"Mira": 1, "Ruel": 1}
    game.says("Ruel", "/gamble I duck", 10)
    assert game["result"]["winner"] == "Mira"


def test_heat_adds_cited_power_to_the_losers_heat():
    fighters = (
        'fighter = [{name = "A", advantages = [{name = "Spear", power = 3}]}, {name = "B"}]\n'
    )
    game = Game('[duel]\nmeter = "heat"', fighters)
    game.says("A", "/fact My spear is long.\n/then He limps.")
    game.says("B", "/gamble I rush", 10)
    game.says("B", "/gamble I rush again", 10)
    assert game["duel"]["meter"] == -5
    game.says("A", "/fact He is down.")
    game.says("B", "/gamble I trip her", 1)
    assert (game["duel"]["meter"], game["duel"]["heat"]) == (-4, {"A": 1, "B": 1})


def test_an_advantage_named_for_its_tag_gives_its_power_while_the_tag_counts():
    fighters = (
        'fighter = [{name = "A"}, {name = "B", advantages = [{name = "Axe (old)", power = 3}]}]\n'
    )
    for ruling, meter in (("/allow", 3), ("/allow none", 1)):
        game = Game('[duel]\nmeter = "heat"\nruling = "referee"', fighters)
        game.says("A", "/fact I am above him.")
        game.says("B", "/gamble I hew the stair +strength(Axe old)")
        game.says("GM", ruling, 1)
        assert game["duel"]["meter"] == meter


def test_a_comeback_is_for_the_brink_and_stays_risky():
    assert "one more failure" in gamble_owed("comeback = true").refuses("Ruel", "/comeback Now")
    game = gamble_owed('comeback = true\nrange = [-1, 4]\nruling = "referee"')
    game.says("Ruel", "/comeback Now +strength")
    assert "chance 4" in game.says("GM", "/allow none", 4)
    assert (game["duel"]["meter"], game["result"]["winner"]) == (4, "Ruel")


def test_an_opponents_veto_sends_the_next_gamble_to_the_gm():
    game = gamble_owed('ruling = "opponent"')
    game.says("Ruel", "/gamble I fly")
    game.says("Mira", "/veto")
    game.says("Ruel", "/gamble I climb")
    assert "for the GM" in game.refuses("Mira", "/allow")
    assert game["waiting_on"] == ["GM"]


def test_rotation_awaits_one_teammate_who_may_hand_on():
    game = Game("[duel]\nrotate = true", CREW)
    assert "Mira’s to make" in game.refuses("Old Tomás", "/fact Mine")
    game.says("Mira", "/pass")
    assert game["waiting_on"] == ["Old Tomás"]
    game.says("GM", "/correct rotation open")
    assert game["waiting_on"] == ["Mira", "Old Tomás"]


def test_an_amendment_takes_back_later_moves_and_can_be_undone():
    game = gamble_owed()
    game.says("Mira", "/then He slips.")
    game.says("Ruel", "/gamble I leap +strength", 6)
    game.says("Ruel", "/fact I am past.")
    before = game.fight
    game.says("GM", "/amend none")
    assert game["duel"]["facts"] == ["I hold the stair.", "He slips."]
    assert [each["success"] for each in game.gambles()] == [False]
    game.says("GM", "/undo")
    assert game.fight == before
    assert [entry.void for entry in game.entries] == [False] * 4 + [True, False]


def test_an_amendment_can_reopen_the_fight():
    game = gamble_owed("range = [-1, 3]")
    game.says("Ruel", "/gamble I leap", 6)
    game.says("GM", "/amend +strength")
    assert (game["status"], game["xp"], game["duel"]["meter"]) == ("running", {}, 1)


def test_a_refusal_does_not_betray_a_prepared_fact():
    refusals = set()
    for text in ("/then He slips.", "/pass"):
        game = gamble_owed()
        game.says("Mira", text)
        refusals.add(game.refuses("GM", "/skip Ruel\n/correct fact 9 x"))
    assert len(refusals) == 1


def test_a_skipped_gamble_fails_and_a_prepared_fact_follows():
    game = gamble_owed()
    game.says("Mira", "/then He slips.")
    assert "He slips." in game.says("GM", "/skip Ruel")
    assert (game["duel"]["meter"], game["duel"]["phase"]) == (-1, "gamble")


def test_two_deadlines_running_pause_the_duel():
    game = gamble_owed()
    game.deadline("Ruel")
    game.says("Mira", "/fact He is slow.")
    assert "paused" in game.deadline("Ruel")
    assert "paused" in game.refuses("Mira", "/fact Again.")
    assert "Only the GM" in game.refuses("Mira", "/resume")


def test_a_move_goes_stale_with_a_later_fact_or_an_undo():
    game = gamble_owed()
    assert "While you were writing" in game.refuses("Ruel", "/gamble I leap", seen=0)
    game.says("Mira", "/then He slips.")
    game.says("Ruel", "/then I am past.", seen=1)
    game.says("GM", "/undo")
    assert "took something back" in game.refuses("Ruel", "/gamble I leap", seen=4)


def test_only_lethal_stakes_cost_xp():
    game = gamble_owed("[sides.Ruel]\nlethal = true")
    game.says("Ruel", "/concede")
    assert game["xp"] == {"Mira": 1}


def test_undoing_the_beginning_returns_to_set_up():
    game = Game("[duel]")
    game.scene = scene_for(game.fight.setup)
    assert "not begun" in game.refuses("Mira", "/fact Early.")
    game.says("GM", "/begin")
    game.says("GM", "/undo")
    assert (game["status"], game["duel"]) == ("setup", None)


def test_a_deadline_that_ends_the_fight_does_not_pause_it():
    game = gamble_owed("range = [-2, 2]")
    game.deadline("Ruel")
    game.says("Mira", "/fact He is slow.")
    game.deadline("Ruel")
    assert (game["status"], game.scene.pause) == ("over", None)


def test_no_deadline_passes_during_a_pause():
    game = gamble_owed()
    game.says("Mira", "/pause")
    assert "paused" in game.refuses("GM", "/skip Ruel", poster=CLOCK)


def test_each_meter_is_named_wherever_a_type_lists_them():
    assert get_args(get_type_hints(DuelRules)["meter"]) == tuple(METERS)
    kept = {variant.by_side for variant in METERS.values()} - {None}
    assert kept <= set(Meter.__struct_fields__) & set(get_type_hints(DuelSummary))
