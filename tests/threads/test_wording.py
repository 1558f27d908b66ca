"""What the game says to each reader about whose move it is and who is ahead."""

import pytest
from support.playing import CREW, Game
from support.site import DUEL


def test_each_reader_is_told_in_one_sentence_who_is_to_do_what(site):
    gm, mira, _ = site.fight(CREW + '[duel]\ncontrol = "Sable"\n[wheel]\n')
    assert "Waiting for Sable to state a fact, and for you and Old Tomás to act." in (
        mira.write("/fact I am faster.").problem
    )
    gm.post("/fact I am tied to the mast.")
    assert "Waiting for Mira and Old Tomás to act, and for one of them to gamble." in (
        gm.get("/threads/1").text
    )
    assert "Your move: gamble for the upper hand." in mira.get("/threads/1").text


@pytest.mark.parametrize(
    ("meter", "die", "words"),
    [
        (0, 10, "The upper hand stays with Crew, 2 steps from victory."),
        (-1, 1, "The upper hand goes to Sable, and the fight is even."),
        (-2, 1, "The upper hand goes to Sable, but the lead is with Crew, 2 steps from victory."),
    ],
)
def test_a_gamble_says_who_has_the_upper_hand_and_who_leads(meter, die, words):
    game = Game("[duel]", CREW)
    game.says("GM", f"/correct meter {meter}")
    game.says("Mira", "/fact We hold the stair.")
    assert game.says("Sable", "/gamble I jump.", die).endswith(words)


def test_someone_who_used_the_form_is_refused_without_a_slash(site):
    gm, mira, ruel = site.fight(DUEL)
    page = mira.get("/threads/1")
    gm.post("/pause")
    choice = page.soup.find("input", value="fact")
    words = page.soup.select_one(f'[name^="{choice["name"]}"][name*="fact"]')
    problem = page.submit("text", {choice["name"]: "fact", words["name"]: "I am fast."}).problem
    assert "paused the fight" in problem
    assert "/" not in problem
    assert "You cannot /gamble now." in ruel.write("/gamble I jump.").problem
