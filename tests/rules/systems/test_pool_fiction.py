"""Named statuses, guarding an ally, and a GM who narrates between rounds."""

import pytest
from support.form import form_of, played
from support.playing import CREW, Game
from support.smtp import text_of

from pbp.rules.system_interface import play_of

NET = "sword arm caught in the net"


def a_round(game, mira, tomas, sable, *faces):
    game.says("Mira", mira)
    game.says("Old Tomás", tomas)
    game.says("Sable", sable, *faces)
    return game.entries[-1].events[-1]


def mira_harmed(rules=""):
    game = Game(f"[pool]\n{rules}", CREW)
    a_round(game, "/pass", "/pass", "/attack Mira aim 7", 3, 3, 3)
    return game


@pytest.mark.parametrize(
    ("defence", "faces"),
    [("spare", (3, 3, 3)), ("reserve", (3, 3, 3)), ("parry", (6, 6, 6, 1, 1, 1))],
)
def test_an_ally_gets_the_guard_dice(defence, faces):
    game = Game(f'[pool]\ndefence = "{defence}"', CREW)
    rolled = a_round(game, "/pass", "/Guard  mira.", "/attack Mira", *faces)
    assert rolled.story == "Old Tomás shields Mira from Sable."
    assert game["pool"]["status"]["Mira"] == "fresh"


@pytest.mark.parametrize("defence", ["spare", "reserve", "parry", "advantage"])
def test_whoever_guards_an_ally_keeps_no_dice(defence):
    game = Game(f'[pool]\ndefence = "{defence}"', CREW)
    a_round(game, "/pass", "/guard Mira", "/attack Old", 3, 3, 3)
    assert game["pool"]["status"]["Old Tomás"] != "fresh"


def test_a_block_from_the_bank_goes_to_the_ally_too():
    game = Game('[pool]\ndefence = "advantage"\nblock = 10', CREW)
    a_round(game, "/attack aim 4", "/pass", "/guard", 6, 6, 6)
    a_round(game, "/pass", "/guard block 1 Mira", "/attack Mira aim 7", 3, 3, 3)
    assert game["pool"]["status"]["Mira"] == "fresh"


def test_the_dice_for_an_ally_who_has_left_stay_with_their_owner():
    game = Game("[pool]", CREW)
    game.says("Old Tomás", "/guard Mira")
    game.says("Mira", "/concede")
    game.says("Sable", "/attack aim 7", 3, 3, 3)
    assert game["pool"]["status"]["Old Tomás"] == "fresh"
    assert "Mira is out of the fight" in game.refuses("Old Tomás", "/guard Mira")
    assert "not on Old Tomás’s side" in game.refuses("Old Tomás", "/guard Sable")
    assert game.refuses("Old Tomás", "I step in/guard Mira")


def test_a_status_keeps_its_words_until_it_is_mended_and_an_undo_brings_them_back():
    game = mira_harmed()
    assert game.says("Mira", f"/hurt “{NET}.”") == f"Mira is harmed: {NET}."
    assert game["waiting_on"] == ["Mira", "Old Tomás", "Sable"]
    a_round(game, "/pass", "/pass", "/guard")
    assert game["pool"]["hurts"] == {"Mira": [NET]}
    a_round(game, "/pass", "/guard Mira", "/guard")
    assert "hurts" not in game["pool"]
    game.says("GM", "/undo")
    assert game["pool"]["hurts"] == {"Mira": [NET]}


@pytest.mark.parametrize(
    ("by", "text", "why"),
    [
        ("Old Tomás", "/hurt Mira: a nosebleed", "No fighter of yours is hurt"),
        ("GM", "/hurt Sable: a nosebleed", "Sable is not hurt"),
        ("GM", "/hurt Mirra: a nosebleed", "Say who is hurt"),
        ("Mira", "/hurt Mira:", "needs some words"),
        ("Mira", "/hurt " + "ouch " * 20, "room for 80 characters"),
        ("Mira", "/hurt [[1d6]] ribs", "cannot hold a roll"),
    ],
)
def test_a_status_that_cannot_be_named_is_refused(by, text, why):
    assert why in mira_harmed().refuses(by, text)


def test_wounds_and_their_words_are_what_lasts():
    game = mira_harmed()

    def lasting():
        return [play_of(game.fight).what_lasts(game.fight, each) for each in game.fight.fighters]

    assert lasting() == [["harmed"], [], []]
    game.says("Mira", f"/hurt {NET}")
    a_round(game, "/pass", "/pass", "/attack Mira aim 4", 3, 3, 3)
    game.says("GM", "/end")
    game.says("GM", "/hurt Mira: a broken collarbone")
    assert lasting() == [["a broken collarbone", NET], [], []]


def test_whoever_is_hurt_is_offered_the_words_beside_their_move(site):
    gm, mira, tomas = site.fight(CREW + "[pool]")
    assert "How you are hurt" not in mira.get("/threads/1").text
    gm.post("/correct status Mira harmed")
    assert "“/hurt TEXT”" in text_of(mira.mail()[-1])
    form_of(mira).choose("Guard").tap("Old Tomás").type("How you are hurt", f"<b>{NET}").post()
    assert played(mira) == ["/guard Old Tomás", f"/hurt <b>{NET}"]
    page = tomas.get("/threads/1")
    assert page.soup.select_one("#board .hurt").text == f"<b>{NET}"
    assert "Guard Old Tomás" not in page.soup.select("article")[-1].text
    assert f"Mira is harmed: <b>{NET}." in tomas.get("/threads/1/story").text
    gm.post("/skip Old Tomás, Sable")
    assert f"Mira: <b>{NET}." in text_of(tomas.mail()[-1])
    assert "How you are hurt" not in mira.get("/threads/1").text


def test_the_next_round_opens_once_the_gm_has_narrated():
    game = mira_harmed("narrate = true")
    assert "GM first tells" in game.refuses("Mira", "/guard")
    game.says("Mira", f"Ow.\n\n/hurt {NET}")
    for aside in (
        "/ooc One moment.",
        "/whisper Mira\nPsst.",
        "/aside Mira: Psst.",
        "/correct difficulty 5",
    ):
        game.says("GM", aside)
    game.says("GM", "I wrote this before the dice fell.", seen=2)
    assert game["waiting_on"] == ["GM"]
    game.says("GM", "The net tightens.")
    assert game["waiting_on"] == ["Mira", "Old Tomás", "Sable"]
    game.says("GM", "Not like that.\n/undo")
    assert game["waiting_on"] == ["GM"]
    game.says("Sable", "/attack Mira")
    assert game["waiting_on"] == ["Mira", "Old Tomás"]


def test_narrating_is_switched_in_play(site):
    gm, mira, _ = site.fight(CREW + "[pool]")
    form_of(gm).of("As the GM").choose("Narrate between rounds").post()
    gm.post("/skip Mira, Old Tomás, Sable")
    assert "Waiting for the GM to tell how the round went." in mira.get("/threads/1").text
    assert "just write your post" in gm.write("/narrate The rain falls.").problem
    form_of(gm).of("As the GM").choose("Narrate between rounds").post()
    assert gm.fight()["waiting_on"] == ["Mira", "Old Tomás", "Sable"]


def test_the_gms_deadline_opens_the_round_though_deadlines_only_remind(site, later):
    gm, *_ = site.fight('deadline = "24h"\n' + CREW + "[pool]\nnarrate = true")
    gm.post("/skip Mira, Old Tomás, Sable")
    assert "the telling of the round" in text_of(gm.mail()[-1])
    for _ in range(5):
        later(12)
        site.tick()
    assert [post["events"] for post in gm.posts()[2:]] == [["On to round 2."]]
    assert gm.fight()["waiting_on"] == ["Mira", "Old Tomás", "Sable"]
