"""What is at stake in a check, and a GM who calls for one."""

import pytest
from support.form import Form
from support.playing import CREW, Game
from support.site import DUEL
from support.smtp import text_of

CALL = "/call Mira: Athletics vs 7 stakes: the rope snaps"


def awaited(person, thread=2):
    return {
        each["member"]: each["owed"] for each in person.api(f"/threads/{thread}").json["awaited"]
    }


@pytest.fixture
def scene(site):
    gm, mira, ruel = site.fight(DUEL)
    gm.post("/end")
    gm.api("/games/1/threads", {"title": "The weir", "text": "The water is loud."})
    mira.mail()
    return gm, mira, ruel


@pytest.mark.parametrize(
    "typed",
    [
        "Athletics vs 7 stakes: I fall, vs my will",
        "athletics VS 7 – At stake:I fall, vs my will.",
        "Athletics vs 7 (stakes I fall, vs my will)",
    ],
)
def test_a_check_says_what_is_at_stake(typed):
    told = Game("[wheel]").says("Mira", f"/check {typed}", 1, 2, 3)
    assert told.endswith("= 6 against 7. Failure. At stake: I fall, vs my will.")


def test_a_skill_may_have_stakes_in_its_name():
    game = Game("[wheel]", 'fighter = [{name = "Mira", skills = {"High Stakes Poker" = 1}}]\n')
    assert game.says("Mira", "/check high stakes poker", 5).startswith("Mira checked High Stakes P")


@pytest.mark.parametrize("answer", ["/try", "/check", "/Check ath", "/check Athletics vs 7"])
def test_a_called_check_is_on_the_gms_terms(answer):
    game = Game("[wheel]")
    game.says("GM", CALL)
    assert "sets its difficulty" in game.refuses("Mira", "/check Athletics vs 4")
    assert "not waiting for a check from you" in game.refuses("Ruel", "/try")
    assert "against 7. Failure. At stake: the rope snaps." in game.says("Mira", answer, 1, 2, 3)
    assert not game.scene.asked
    assert "failed at Athletics" in game.refuses("Mira", "/check Athletics")
    game.says("GM", "/undo")
    assert "Success" in game.says("Mira", answer, 6, 6, 6)


def test_it_is_rolled_while_the_world_moves_and_may_be_easy():
    game = Game("[wheel]", CREW)
    game.says("Mira", "/pass")
    game.says("Old Tomás", "/pass")
    game.says("GM", "/call Everyone for lore vs 2")
    assert "against 2. Success" in game.says("Old Tomás", "/try", 2)
    assert [each.pc for each in game.scene.open_calls] == ["Mira"]
    assert game["wheel"]["phase"] == "world"


def test_nobody_rolls_on_terms_that_they_have_not_seen():
    game = Game("[wheel]")
    game.says("GM", CALL)
    game.says("GM", "/call Mira: Athletics vs 13")
    assert "the GM called for Athletics (#2)" in game.refuses("Mira", "/try", seen=1)
    game.says("GM", "/undo")
    assert "against 7" in game.says("Mira", "/try", 1, 1, 1)


def test_a_call_follows_a_pc_who_is_lent():
    game = Game("[wheel]")
    game.says("GM", CALL)
    game.says("Mira", "/lend Mira to Ruel")
    assert list(game.scene.asked) == [game.person("Ruel").id]
    assert game.says("Ruel", "/try", 1, 1, 1).startswith("Mira checked Athletics: 3d6")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("/call Mira Athletics", "Say whom you call on"),
        ("/call Mira:", "Say whom you call on"),
        ("/call Sable: Lore", "No PC is called"),
        ("/call Mira: Lore vs 0", "from 1 to 100"),
        ("/call Mira: Lore stakes: " + "doom " * 50, "at most 200"),
        ("/waive", "No check is awaited"),
    ],
)
def test_a_bad_call_is_refused(text, why):
    assert why in Game("[wheel]", CREW).refuses("GM", text)


def test_in_a_story_it_is_called_by_form_and_rolled_by_one_tap(scene):
    gm, mira, ruel = scene
    form = Form(gm.get("/threads/2")).add("Call for a check").tap("Mira", "Ruel")
    form.type("Which skill", "swimming").type("What they", "5").type("What is at", "<i>the weir")
    assert not form.post("The bank gives way.").problem
    assert "Waiting for Mira and Ruel to roll a check." in gm.get("/threads/2").text
    notice = text_of(mira.mail()[-1])
    assert all(each in notice for each in ("Swimming, needing 5", "the weir", "“/try”"))
    mira.post("How deep is it?", thread=2)
    assert list(awaited(gm).values()) == ["a roll for Swimming"] * 2
    page = mira.get("/threads/2").submit("Roll Swimming", text="I kick off my boots.")
    assert "At stake: <i>the weir." in page.soup.select("article")[-1].text
    assert "Roll Swimming" not in page.text
    ruel.post("/try", thread=2)
    assert "Everyone who was asked has answered." in text_of(gm.mail()[-1])
    story = gm.get("/threads/2/story").text
    assert story.count("At stake: <i>the weir.") == 1
    assert "I kick off my boots. Mira tries Swimming, and" in story


def test_in_a_story_a_call_its_roll_and_its_waiving_are_undone(scene):
    gm, mira, _ = scene
    gm.post(CALL, thread=2)
    waiting = awaited(gm)
    for person, text in ((mira, "/try"), (gm, "/waive mira")):
        person.post(text, thread=2)
        assert not awaited(gm)
        gm.post("/undo", thread=2)
        assert awaited(gm) == waiting != {}
    gm.post("/undo", thread=2)
    assert not awaited(gm)
