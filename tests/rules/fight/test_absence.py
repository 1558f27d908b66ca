"""Players who go missing, and come back."""

import pytest
from support.playing import CREW, Game

from pbp.rules.cast import CLOCK


def clock_brings_mira_back(game):
    game.says(CLOCK.name, "/back Mira", poster=CLOCK)


def mira_comes_back(game):
    game.says("Mira", "/back")


@pytest.mark.parametrize("comes_back", [clock_brings_mira_back, mira_comes_back])
@pytest.mark.parametrize("leaves", ["/bench", "/lend to Old"])
def test_an_undo_takes_back_the_last_move_and_not_a_return(leaves, comes_back):
    game = Game("[duel]", CREW)
    game.says("Mira", leaves)
    game.says("Old Tomás", "/fact I hold the stair.")
    comes_back(game)
    assert "took back #2" in game.says("GM", "/undo")
    assert (game["duel"]["facts"], game["waiting_on"]) == ([], ["Mira", "Old Tomás"])
    game.says("Mira", "/fact I am here.")


def test_an_amendment_keeps_a_return_and_an_undo_keeps_a_later_absence():
    game = Game("[duel]", CREW)
    game.says("Mira", "/bench")
    game.says("Old Tomás", "/fact I hold the stair.")
    game.says("Sable", "/gamble I leap", 5)
    clock_brings_mira_back(game)
    game.says("GM", "/amend -risky")
    assert game["waiting_on"] == ["Mira", "Old Tomás"]
    game.says("Mira", "/bench")
    game.says("Old Tomás", "/fact I still hold it.")
    game.says("GM", "/undo")
    assert game["waiting_on"] == ["Old Tomás"]


def test_a_return_after_the_end_holds_when_the_end_is_undone():
    game = Game("[pool]", CREW)
    game.says("Mira", "/bench")
    game.says("GM", "/end")
    mira_comes_back(game)
    game.says("GM", "/undo")
    assert game["waiting_on"] == ["Mira", "Old Tomás", "Sable"]


def test_someone_who_posted_after_two_skips_is_still_waited_for_after_an_undo():
    game = Game("[pool]", CREW)
    for _ in range(2):
        game.says("Sable", "/guard")
        game.says("Old Tomás", "/guard")
        game.deadline("Mira")
    game.says("Sable", "/guard")
    assert game["waiting_on"] == ["Old Tomás"]
    game.says("Mira", "Sorry, all!")
    game.says("GM", "/undo")
    assert game["waiting_on"] == ["Mira", "Old Tomás", "Sable"]


@pytest.mark.parametrize("track", ["ladder", "boxes"])
@pytest.mark.parametrize("aside", ["/bench Mira", "/excuse Mira"])
def test_correcting_a_status_does_not_bring_a_missing_player_back(track, aside):
    game = Game(f'[pool]\ntrack = "{track}"', CREW)
    game.says("GM", f"{aside}\n/correct status Mira harmed")
    assert (game["pool"]["status"]["Mira"], game["out"]) == ("harmed", [])
    assert game["waiting_on"] == ["Old Tomás", "Sable"]
    game.says("Mira", "/back\n/guard")
    assert game["pool"]["status"]["Mira"] == "harmed"


def test_a_benched_pc_can_be_corrected_to_taken_out_and_back_in():
    game = Game("[pool]", CREW)
    game.says("GM", "/bench Mira\n/correct status Mira taken out")
    assert game["out"] == ["Mira"]
    game.says("GM", "/correct status Mira fresh")
    assert game["waiting_on"] == ["Mira", "Old Tomás", "Sable"]


def test_the_round_is_rolled_when_the_last_pc_is_skipped_a_second_time():
    game = Game("[pool]")
    game.deadline("Mira, Ruel")
    game.says("GM", "/resume")
    assert "Round 2." in game.deadline("Mira, Ruel")
    game.says("GM", "/resume")
    game.says("Mira", "Sorry, all!")
    assert (game["pool"]["round"], game["waiting_on"]) == (3, ["Mira"])


def test_advice_starts_a_new_sentence_after_a_refusal_that_ends_in_an_example():
    said = Game("[pool]", CREW).refuses("Mira", "/lend")
    assert "/lend Mira to Ben. " in said
