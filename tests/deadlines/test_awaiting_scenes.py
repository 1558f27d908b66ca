"""A scene that awaits everyone after each GM post."""

import pytest
from support.form import Form
from support.playing import Game
from support.replying import REPLY_ADDRESS, reply_to
from support.site import DUEL
from support.smtp import text_of

from pbp.mail.incoming.receiving import receive
from pbp.store.database import connected


@pytest.fixture
def reply_address():
    return REPLY_ADDRESS


@pytest.fixture
def table(site):
    """The GM, Mira and Ruel, whose fight in thread 1 is over and whose mail has been read."""
    people = site.fight(DUEL)
    people[0].post("/end")
    for person in people:
        person.mail()
    return people


def start(gm, **awaits):
    made = gm.api("/games/1/threads", {"title": "The inn", "text": "A knock.", "awaits": awaits})
    assert made.status_code == 201, made.text
    return made.json


def awaited(gm, thread=2):
    names = {each["id"]: each["name"] for each in gm.api("/games/1").json["members"]}
    return [names[each["member"]] for each in gm.api(f"/threads/{thread}").json["awaited"]]


def test_it_goes_from_the_gm_to_everyone_and_back_by_form_and_mail(site, table):
    gm, mira, ruel = table
    form = {"title": "The inn", "text": "A knock.", "await": "on", "deadline": "48h"}
    page = gm.get("/games/1/threads/new").submit("title", form)
    assert "Waiting for Mira and Ruel to reply." in page.text
    assert "Waiting on the players." in gm.get("/").text
    (notice,) = mira.mail()
    assert all(each in text_of(notice) for each in ("A knock.", "your move", "Wed 6 Jan, 12:00"))
    with connected():
        receive(bytes(reply_to(notice, "She lifts the latch.")), site.settings)
    assert (awaited(gm), gm.mail()) == (["Ruel"], [])
    ruel.post("/roll d20", 2)
    (told,) = map(text_of, gm.mail())
    assert all(each in told for each in ("All the answers are in.", "She lifts the latch."))
    assert all("the next post from you" in gm.get(path).text for path in ("/", "/desk"))
    assert "Waiting for the GM to say what happens next." in mira.get("/threads/2").text
    gm.post("It is the ferryman.", 2)
    assert awaited(gm) == ["Mira", "Ruel"]
    assert "It is the ferryman." in text_of(ruel.mail()[-1])


def test_talk_at_the_table_neither_asks_nor_answers(table):
    gm, mira, ruel = table
    start(gm)
    mira.post("/ooc Who has the lamp?", 2)
    mira.post("/whisper GM\nI pocket the key.", 2)
    ruel.post("He waits.", 2)
    gm.post("/ooc Ruel has it.", 2)
    gm.post("/whisper Ruel\nYou hear a click.", 2)
    assert awaited(gm) == ["Mira"]
    mira.post("She shrugs.", 2)
    gm.post("The lamp gutters.\n/ask Ruel", 2)
    assert awaited(gm) == ["Ruel"]


def test_the_late_are_reminded_and_the_gm_is_told_and_may_skip(site, table, later):
    gm, mira, ruel = table
    start(gm, deadline="48h")
    ruel.post("He waits.", 2)
    mira.mail()
    later(48)
    assert "The deadline has passed" in text_of(mira.mail()[-1])
    assert "for a reply from Mira. You can wait, “/skip”" in text_of(gm.mail()[-1])
    assert gm.get("/desk").submit("Skip").problem is None
    assert awaited(gm) == ["GM"]
    gm.post("/undo", 2)
    assert awaited(gm) == ["Mira"]


def test_a_deadline_skips_only_those_whom_word_has_reached(site, table, later):
    gm, mira, ruel = table
    ruel.api("/games/1/mail", {"mail": "none"}, "PUT")
    assert start(gm, deadline="48h", on_deadline="skip")["awaits"]["on_deadline"] == "skip"
    mira.mail()
    later(45)
    assert "are then skipped" in text_of(mira.mail()[-1])
    later(3)
    assert "Play has gone on without your move." in text_of(mira.mail()[-1])
    assert gm.posts(2)[-1]["events"] == ["The scene goes on without Mira."]
    assert awaited(gm) == ["Ruel"]


def test_a_pause_stops_its_clocks(site, table, later):
    gm, mira, _ = table
    start(gm, deadline="2h", on_deadline="skip")
    mira.mail()
    mira.post("/safety", 2)
    later(5)
    site.tick()
    assert awaited(gm) == ["GM", "Mira", "Ruel"]
    gm.post("/resume", 2)
    site.tick()
    assert awaited(gm) == ["Mira", "Ruel"]


def test_it_does_not_wait_for_the_absent_or_departed_and_waits_for_newcomers(site, table):
    gm, mira, ruel = table
    start(gm)
    mira.post("/away until Friday", 2)
    site.guest(gm, "Kiko")
    assert awaited(gm) == ["Ruel"]
    assert ruel.api("/games/1/members/3", method="DELETE").status_code == 204
    assert any("All the answers are in." in text_of(each) for each in gm.mail())
    gm.post("Dawn.", 2)
    assert awaited(gm) == ["Kiko"]


def test_a_fight_takes_over_and_the_scene_then_goes_on(site):
    gm, mira, ruel = site.fight(DUEL)
    gm.post("Rain falls.\n/await everyone 24h")
    assert awaited(gm, 1) == ["Mira"]
    mira.post("/concede")
    assert awaited(gm, 1) == ["GM"]
    ruel.mail()
    gm.post("The crowd thins.")
    assert awaited(gm, 1) == ["Mira", "Ruel"]
    assert "Victory" not in text_of(ruel.mail()[-1])
    gm.post("/skip Mira")
    assert awaited(gm, 1) == ["Ruel"]


def test_a_fight_that_starts_in_the_scene_ends_the_wait_for_replies(site, table):
    gm, mira, _ = table
    site.guest(gm, "Kiko")
    start(gm, deadline="1h")
    gm.post("Steel is drawn.\n/duel Mira vs Bandit", 2)
    assert awaited(gm) == ["Mira"]
    assert "Wed 6 Jan" in text_of(mira.mail()[-1])
    gm.post("/end\n\nThe watch arrives.", 2)
    assert awaited(gm) == ["Mira", "Ruel", "Kiko"]


def test_the_form_sets_it_and_it_is_ended_undone_and_locked(table):
    gm, mira, _ = table
    gm.api("/games/1/threads", {"title": "The inn", "text": "A knock."})
    form = Form(gm.get("/threads/2")).add("Keep the scene moving")
    assert form.tap("3 days", "Go on without them").post().problem is None
    assert gm.api("/threads/2").json["awaits"] == {"deadline": "3 days", "on_deadline": "skip"}
    assert mira.api("/threads/2/posts", {"text": "/await nobody"}).status_code == 422
    gm.post("/await nobody", 2)
    assert awaited(gm) == []
    gm.post("/undo", 2)
    assert awaited(gm) == ["Mira", "Ruel"]
    gm.api("/threads/2", {"title": "The inn", "locked": True}, "PUT")
    assert (awaited(gm), gm.api("/threads/2").json["awaits"]) == ([], None)


def test_a_private_scene_awaits_only_its_members(table):
    gm, _, ruel = table
    gm.api("/games/1/threads", {"title": "Cellar", "text": "Dark.", "members": [2], "awaits": {}})
    assert (awaited(gm), ruel.mail()) == (["Mira"], [])


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("/await", "waits for everyone."),
        ("/Await Everyone for 48 hours.", "The deadline is 2 days."),
        ("/await all, 9pm Berlin weekdays, then Skip", "without weekends, and then it goes on"),
    ],
)
def test_it_is_read_as_people_type_it(typed, told):
    assert told in Game("[duel]").says("GM", typed)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("/await Mira", "use /ask"),
        ("/await everyone then skip", "needs a deadline"),
        ("/await everyone 21:00", "needs its zone"),
        ("/await nobody", "not waiting for anyone"),
    ],
)
def test_a_mistake_is_named(typed, why):
    assert why in Game("[duel]").refuses("GM", typed)
