"""The GM's moves, on a site and at a bare table."""

import pytest
from support.playing import CREW, Game, gamble_owed
from support.site import DUEL


@pytest.mark.parametrize(("listed", "opening"), [("Ana", ""), ("Ruel", "/in Ana side Ruel")])
def test_a_sheet_brings_a_skill_that_the_fights_list_leaves_out(site, listed, opening):
    gm, mira, _ = site.fight(DUEL)
    mira.api("/games/1/characters", {"name": "Ana", "skills": {"Lore": 3}})
    fight = f'skills = ["Athletics"]\n[wheel]\n[[fighter]]\nname = "{listed}"'
    gm.api("/games/1/fights", {"toml": fight})
    gm.post(f"/begin\n{opening}", thread=2)
    assert "Ana checked Lore: 3d6" in mira.post("/check Lore", thread=2)["events"][0]


def test_an_undo_that_names_another_post_takes_nothing_back():
    game = gamble_owed()
    game.says("Ruel", "/gamble I leap", 9)
    for text in ("/undo #1", "/undo 3", "/undo post 1, sorry"):
        assert "which is #2" in game.refuses("GM", text)
    game.says("GM", "/undo #2\n/undo my mistake")
    assert game["duel"] == {"meter": 0, "control": "Mira", "phase": "fact", "facts": []}


def test_a_fighters_name_stands_for_their_side():
    game = Game('[duel]\ncontrol = "Sable"', CREW)
    game.says("GM", "/correct control Mira")
    assert game["duel"]["control"] == "Crew"
    game = Game("[pool]", CREW)
    assert "for Crew" in game.says("GM", "/in Bosun side Mira")
    game.says("GM", "/winner old tomas")
    assert game["result"] == {"kind": "win", "winner": "Crew"}


def test_no_amendment_changes_an_end_whose_aftermath_is_written():
    game = Game("[duel]\nrange = [-1, 1]")
    game.says("Mira", "/fact I hold the stair.")
    game.says("Ruel", "/gamble I leap", 6)
    game.says("GM", "/aftermath\n/condition Ruel: dead")
    assert "changes nothing" in game.says("GM", "/amend -risky")
    assert "aftermath is written (#3)" in game.refuses("GM", "/amend +strength")
    assert "Victory for Ruel" in game.says("GM", "/undo\n/undo\n/amend +strength")
