"""What the GM's desk shows, and in what order."""

from support.site import WHEEL

TEAMS = """
[duel]
control = "Ogre"
[[fighter]]
name = "Mira"
side = "Crew"
[[fighter]]
name = "Ruel"
side = "Crew"
[[fighter]]
name = "Ogre"
npc = true
"""


def test_the_desk_says_that_a_skip_loses_a_whole_sides_gamble(site):
    gm, _, _ = site.fight(TEAMS)
    assert "A skip loses" not in gm.get("/desk").text
    gm.post("/fact I fill the door.")
    desk = gm.get("/desk")
    assert desk.text.count("A skip loses the gamble for Crew, without a roll.") == 2
    desk.submit("Skip")
    assert "No gamble came from Crew" in gm.get("/threads/1").text


def test_the_desk_puts_an_overdue_fight_before_an_older_wait(site, later):
    gm, *_ = site.fight(WHEEL)
    later(1)
    gm.get("/games/1/fights/new?preset=brawl").submit(
        "Begin the fight", title="Dawn", deadline="1h"
    )

    def titles():
        return [each.text for each in gm.get("/desk").soup.select("h2")]

    assert titles() == ["The runaway carriage", "Dawn"]
    later(2)
    assert titles() == ["Dawn", "The runaway carriage"]
