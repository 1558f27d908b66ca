"""Rolls that name fields, skills and saved rolls."""

import pytest
from support.playing import Game

FIGHTERS = """
[[fighter]]
name = "Mira"
skills = {Athletics = 2}
[fighter.fields]
Might = 3
Wits = -1
HP = "12/20"
"Sleight of hand" = 5
Sleight = 9
Longsword = "d20+Might"
Damage = "1d8 + Might"
Flurry = "Longsword to hit; Damage"
Attack = "Might+2"
Motto = "Never twice"
Typo = "d20+Mihgt"
[[fighter]]
name = "Sable"
npc = true
fields = {Might = 7, Bite = "d12+Might venom"}
"""


@pytest.fixture
def game():
    return Game("[wheel]", FIGHTERS)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("d20+Might", ": 1d20 (2) + 3 [Might] = 5"),
        ("D20 ＋ might to force the door", " to force the door: 1d20 (2) + 3 [Might] = 5"),
        ("d20−Wits", ": 1d20 (2) − −1 [Wits] = 3"),
        ("Might+d20", ": 3 [Might] + 1d20 (2) = 5"),
        ("d20+sleight of hand", ": 1d20 (2) + 5 [Sleight of hand] = 7"),
        ("d20+floor(HP/5)", ": 1d20 (2) + floor(12 [HP] ÷ 5) = 4"),
        ("d20+Attack", ": 1d20 (2) + (3 [Might] + 2) [Attack] = 7"),
        ("d20+Might two-handed (Might)", " for two-handed (Might): 1d20 (2) + 3 [Might] = 5"),
        ("Might check d20+Might", " for Might check: 1d20 (2) + 3 [Might] = 5"),
        ("d100<=HP", ": 1d100 (2) = 2 against 12 [HP] = 12 or less. Success."),
        ("Longsword", " for Longsword: 1d20 (2) + 3 [Might] = 5"),
        ("longsword adv", " for Longsword: 2d20kh1 (~2~, 4) + 3 [Might] = 7"),
        ("Longsword+1 vs 6", " for Longsword: 1d20 (2) + 3 [Might] + 1 = 6 against 6 or more."),
        ("Longsword at the troll", " for Longsword, at the troll: 1d20 (2) + 3 [Might] = 5"),
        ("Damage*2", ": (1d8 (2) + 3 [Might]) [Damage] × 2 = 10"),
        ("Athletics", " for Athletics: 2d6 (2, 4) = 6"),
        ("d20+Athletics", ": 1d20 (2) + 2 [Athletics] = 4"),
        ("(Might+Wits)d10>=4", ": 2d10>=4 (2, 4) counting each 4 or more [Might, Wits] = 1"),
        ("d20 Might", " for Might: 1d20 (2) = 2"),
        ("Longsword d6", " for Longsword: 1d6 (2) = 2"),
    ],
)
def test_the_working_shows_which_field_gave_what(game, typed, told):
    assert game.says("Mira", f"/roll {typed}", 2, 4).startswith(f"Mira rolled{told}")


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("/roll Longsword, Damage", [5, 7]),
        ("/roll Longsword and then 1d6+Might", [5, 7]),
        ("/roll Flurry adv", [7, 9]),
        ("/roll 2x Longsword", [5, 7]),
        ("/blind Longsword", [5]),
        ("I heave, for [[d20+Might]]. See [[Some Page]].", [5]),
        ("/set Might = 10\n/roll Longsword", [12]),
    ],
)
def test_names_work_in_any_roll(game, text, totals):
    game.says("Mira", text, 2, 4, 6)
    assert game.totals() == totals


@pytest.mark.parametrize(
    ("by", "text", "why"),
    [
        ("Mira", "/roll d20+Mihgt to climb", "nothing called “Mihgt”. Did you mean Might?"),
        ("Mira", "/roll d20+slieght of hand", "Did you mean Sleight of hand?"),
        ("Mira", "/roll Longswrod adv", "Did you mean Longsword?"),
        ("Mira", "/roll Typo", "Did you mean Might?"),
        ("Mira", "For [[d20+Mihgt]].", "Did you mean Might?"),
        ("Mira", "/roll d20+Might+Luck", "nothing called “Luck”. The roll"),
        ("Mira", "/roll Might", "like d20+Might"),
        ("Mira", "/roll d20+Motto", "Motto is words"),
        ("Mira", "/roll 2*Flurry", "several rolls"),
        ("Mira", "/set A = B\n/set B = A\n/roll A", "A and B name each other"),
        ("Mira", "/add Might +1d4\n/roll Longsword", "not known yet"),
        ("Mira", "/roll Sable: Bite", "not yours"),
        ("GM", "/roll d20+Might", "Say whose sheet"),
    ],
)
def test_a_roll_that_cannot_be_written_out_is_refused(game, by, text, why):
    assert why in game.refuses(by, text)


def test_saved_rolls_that_double_at_each_step_are_refused(game):
    game.says("Mira", "\n".join(f"/set R{n} = d6" + f"+R{n + 1}" * 20 for n in range(8)))
    game.says("Mira", "/set R8 = d6")
    assert "too many other saved rolls" in game.refuses("Mira", "/roll R0")


def test_a_gm_rolls_from_any_sheet_by_naming_it(game):
    assert game.says("GM", "/roll Mira: Longsword", 2).startswith("Mira rolled for Longsword")
