"""/set, /add, /xp, /condition and /heal, as people type them."""

import pytest
from support.playing import Game

FIGHTERS = """fighter = [
    {name = "Mira", fields = {HP = "12/20", Gold = 3, "Level 1 slots" = "2/2", Motto = "Never"}},
    {name = "Old Tomás", fields = {HP = "5/5"}, conditions = ["A cut hand", "A cut lip"]},
    {name = "Sable", npc = true, fields = {HP = "9/9"}},
]
"""


@pytest.fixture
def game():
    return Game("[wheel]", FIGHTERS)


def fields(game, name="Mira"):
    return game.fight.fighter(name).fields


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("/set Mira: Might = 3", "Might", "3"),
        ("/Set  mira ： hp=3 / 8", "HP", "3/8"),
        ("/set Mira Gold = −2", "Gold", "-2"),
        ("/set HP = 15", "HP", "15/20"),
        ("/set HP: 15", "HP", "15/20"),
        ("/set Gold to 9", "Gold", "9"),
        ("/set Motto = Rule one: 2 = 2 # a new creed", "Motto", "Rule one: 2 = 2"),
        ("/set Long sword = d20+Might", "Long sword", "d20+Might"),
        ("/set Motto =", "Motto", None),
        ("/add HP -5", "HP", "7/20"),
        ("/add “Mira”: hp − 5 an arrow", "HP", "7/20"),
        ("/add HP-50", "HP", "0/20"),
        ("/add HP 50.", "HP", "20/20"),
        ("/add Gold -5", "Gold", "-2"),
        ("/add Gold +1,000", "Gold", "1003"),
        ("/add 5 to Gold", "Gold", "8"),
        ("/add Level 1 slots -1", "Level 1 slots", "1/2"),
        ("/add HP -Gold", "HP", "9/20"),
    ],
)
def test_a_line_changes_a_field_and_an_undo_puts_it_back(game, line, field, value):
    before = fields(game)
    game.says("Mira", line)
    assert fields(game).get(field) == value
    game.says("GM", "/undo")
    assert fields(game) == before


@pytest.mark.parametrize(
    ("by", "line", "why"),
    [
        ("Mira", "/set HP = 21", "between 0 and its most"),
        ("Mira", "/set HP += 1", "/add HP -5"),
        ("Mira", "/set Gold -5", "/add HP -5"),
        ("Mira", "/set HP", "a field, = and its value"),
        ("Mira", "/set d6 = 3", "means something in a roll"),
        ("Mira", "/set XP = 30", "XP is not a field"),
        ("Mira", "/set Gold = 1234567890", "at most 9 digits"),
        ("Mira", "/set Gold = [[3d6]]", "cannot go on a sheet"),
        ("Mira", "/set A = d6+B\n/set B = d4+A", "A and B name each other"),
        ("Mira", "/set Mria: HP = 3", "Did you mean Mira"),
        ("Mira", "/set Old Tomás: HP = 3", "not yours"),
        ("Mira", "/add Sable: HP -1", "not yours"),
        ("Mira", "/add Sable: Nothing -1", "not yours"),
        ("Mira", "/add Gould -1", "Did you mean Gold"),
        ("Mira", "/add Motto +1", "not a number or a counter"),
        ("Mira", "/add HP = 5", "use /set"),
        ("Mira", "/add HP", "a whole number or dice"),
        ("Mira", "/add HP -1.5", "a whole number or dice"),
        ("Mira", "/add HP -1d6\n/set HP = 3", "not known yet"),
        ("Mira", "/xp +2 for me", "Only a GM awards"),
        ("Mira", "/xp -1 Swimming", "only 0 XP"),
        ("Mira", "/heal a cut", "no condition to heal"),
        ("Old Tomás", "/heal a cut", "more than one condition"),
        ("Old Tomás", "/condition a cut LIP.", "already has"),
        ("GM", "/set HP = 3", "Say whose sheet"),
        ("GM", "/xp Sable: +1", "only PCs"),
        ("GM", "/xp Mira: +1.5", "a whole number"),
        ("GM", "/condition Mira:", "needs some words"),
    ],
)
def test_a_bad_line_is_refused_with_its_cause(game, by, line, why):
    assert why in game.refuses(by, line)


def test_dice_are_rolled_once_for_everyone_named_and_the_sign_is_the_whole_rolls(game):
    told = game.says("GM", "/add Mira, Old Tomás: HP -1d6+2 fire\n/add Old Tomás: HP +1", 4)
    assert "Mira: HP 12/20 → 6/20 (−6, fire). Rolled 1d6 (4) + 2." in told
    assert fields(game, "Old Tomás") == {"HP": "1/5"}
    game.says("Mira", "/add HP -1d4-3", 1)
    assert fields(game)["HP"] == "6/20"


def test_undoing_a_post_that_also_moved_gives_the_amount_back_once(game):
    game.says("Mira", "/add Gold -2\n/act I pay the ferryman.")
    game.says("GM", "/undo")
    assert fields(game)["Gold"] == "3"


def test_xp_is_awarded_by_the_gm_and_spent_on_something(game):
    game.says("GM", "/xp Mira +2 the rescue\n/end")
    assert "what the XP is spent on" in game.refuses("Mira", "/xp -1")
    assert (
        game.says("Mira", "/xp −3 XP: Swimming") == "Mira spends 3 XP (Swimming), and has 0 left."
    )


def test_a_word_of_a_condition_heals_it(game):
    game.says("Old Tomás", "/heal lip")
    assert game.fight.fighter("Old Tomás").conditions == ("A cut hand",)


def test_whoever_has_a_pc_on_loan_keeps_its_sheet():
    game = Game("[wheel]", FIGHTERS)
    game.says("Mira", "/lend to Old Tomás")
    game.says("Old Tomás", "/add Mira: HP -1")
    assert fields(game)["HP"] == "11/20"


def test_an_amendment_keeps_the_changes_of_posts_that_it_does_not_take_back():
    game = Game("[duel]", 'fighter = [{name = "Mira"}, {name = "Ruel", fields = {HP = "9/9"}}]\n')
    game.says("Mira", "/fact I hold the stair.")
    game.says("Ruel", "/gamble I feint", 5)
    game.says("Ruel", "/fact I am behind her.\n/add HP -1")
    game.says("GM", "/add Ruel: HP -3\n/condition Ruel: winded")
    game.says("GM", "/set Ruel: Gold = 2\n/amend -risky")
    assert fields(game, "Ruel") == {"HP": "6/9", "Gold": "2"}
    assert game.fight.fighter("Ruel").conditions == ("winded",)
