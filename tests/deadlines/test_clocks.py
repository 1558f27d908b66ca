"""Notices, reminders and deadlines, through a real SMTP server."""

from support.site import DUEL, WHEEL
from support.smtp import text_of
from support.timed_fights import SKIPS

TIMED = 'deadline = "48h"\n'
TEAM = DUEL.replace("[duel]", "[duel]\nrotate = true").replace(
    '"Mira"', '"Mira"\nside = "Crew"\n[[fighter]]\nname = "Kiko"\nside = "Crew"'
)


def reasons(person):
    return [text_of(each).partition("\n")[0] for each in person.mail()]


def test_only_whoever_is_awaited_is_told_with_what_happened_a_link_and_the_seal(site):
    gm, mira, ruel = site.fight(DUEL)
    mira.post("She circles.\n/fact I am faster.")
    (notice,) = ruel.mail()
    seal = ruel.api("/threads/1").json["seal"]
    for part in (text_of(notice), notice.get_body(("html",)).get_content()):
        for words in ("She circles.", "I am faster.", "http://localhost/threads/1", seal):
            assert words in part
    assert (gm.mail(), mira.mail()) == ([], [])


def test_a_notice_tells_only_what_is_new_and_an_open_tab_does_not_stop_it(site):
    gm, mira, kiko, bayani = site.fight(WHEEL)
    gm.post("Old news.")
    assert "Old news." in text_of(mira.mail()[0])
    for each in (mira, kiko, bayani):
        each.post("/pass")
    mira.get("/threads/1")
    (notice,) = mira.mail()
    assert "A wheel splinters." in text_of(notice)
    assert "Old news." not in text_of(notice)


def test_the_gm_is_told_which_actions_the_world_has_not_answered(site):
    gm, *players = site.fight(WHEEL.replace("beats", "#"))
    for each in players:
        each.post("/act I jump.")
    assert "#3 Kiko\n| Act: I jump." in text_of(gm.mail()[0])
    assert "The world has yet to answer Mira : I jump." in gm.get("/threads/1").text


def test_a_title_cannot_add_a_header(site):
    _, mira, _ = site.fight(DUEL.replace("The salt quay", "=?utf-8?q?x=0D=0ABcc:_a@example.test?="))
    (notice,) = mira.mail()
    assert "Bcc" not in notice
    assert "\n" not in notice["Subject"]


def test_reminders_come_before_and_at_the_deadline_and_then_stop(site, later):
    gm, mira, ruel = site.fight(TIMED + DUEL)
    heard = {}
    for hour in range(0, 480, 6):
        if said := reasons(mira):
            heard[hour] = said
        later(6)
    assert list(heard) == [0, 36, 48, 96]
    assert "12 hours left" in heard[36][0]
    assert "deadline has passed" in heard[48][0]
    told, *_ = reasons(gm)
    assert "The table has waited 2 days for a fact from Mira. You can wait," in told
    assert ruel.mail() == []
    assert mira.fight()["waiting_on"] == ["Mira"]


def test_missed_reminders_do_not_pile_up(site, later):
    _, mira, _ = site.fight(TIMED + DUEL)
    mira.mail()
    later(200)
    assert len(mira.mail()) == 1


def test_a_deadline_skips_with_nobody_visiting_and_pauses_after_twice_running(site, later):
    gm, _, ruel = site.fight(SKIPS + DUEL)
    site.tick()
    later(47)
    site.tick()
    assert gm.fight()["waiting_on"] == ["Mira"]
    later(1)
    assert "No fact came from Mira" in text_of(ruel.mail()[-1])
    for _ in range(2):
        later(48)
        site.tick()
    assert gm.api("/threads/1").json["paused"]
    assert "paused play" in reasons(gm)[-1]


def test_a_deadline_skips_only_the_late_and_the_wheel_turns(site, later):
    gm, mira, *_ = site.fight(SKIPS + WHEEL)
    mira.post("/act I steer.")
    site.tick()
    later(48)
    site.tick()
    assert gm.posts()[-1]["text"] == "/skip Kiko, Bayani"
    assert gm.fight()["wheel"]["turn"] == 2


def test_paused_with_six_hours_left_resumes_with_six_hours_left(site, later):
    _, mira, ruel = site.fight(SKIPS + DUEL)
    site.tick()
    later(42)
    ruel.post("/pause")
    mira.mail()
    later(500)
    assert mira.mail() == []
    ruel.post("/resume")
    assert "6 hours left" in mira.get("/").text
    assert "Play resumes" in text_of(mira.mail()[0])


def test_someone_away_is_not_skipped_and_their_clock_starts_again_by_itself(site, later):
    gm, mira, _ = site.fight(SKIPS + DUEL)
    mira.post("/away until in 10 days")
    for _ in range(10):
        later(24)
        site.tick()
    assert gm.fight()["waiting_on"] == ["Mira"]
    later(49)
    site.tick()
    assert gm.fight()["waiting_on"] == ["Ruel"]


def test_a_rotating_move_opens_to_the_team_at_half_the_deadline(site, later):
    gm, _, kiko, _ = site.fight(TIMED + TEAM)
    site.tick()
    later(23)
    assert (kiko.mail(), gm.fight()["waiting_on"]) == ([], ["Mira"])
    later(1)
    assert "a fact from you" in reasons(kiko)[0]


def test_a_move_handed_on_is_news_to_someone_already_awaited(site):
    _, mira, kiko, _ = site.fight(
        '[wheel]\nanchor = "Tide"\n' + TEAM.replace('title = "The salt quay"', "")
    )
    assert "an action from you" in reasons(kiko)[0]
    mira.post("/pass")
    assert "a fact from you" in reasons(kiko)[0]


def test_the_turn_moves_on_when_the_gm_benches_one_who_left_in_a_pause(site):
    gm, mira, kiko, bayani = site.fight(WHEEL)
    mira.post("/pass")
    kiko.post("/pass\n/pause")
    bayani.get("/games/1").submit("Leave A game to try")
    assert gm.fight()["wheel"]["turn"] == 1
    gm.post("/bench Bayani")
    assert (gm.fight()["out"], gm.fight()["wheel"]["turn"]) == ([], 2)


def test_mail_waits_out_a_dead_server(site, later):
    _, mira, _ = site.fight(DUEL)
    site.smtp.stop()
    site.tick()
    site.smtp.start()
    later(1)
    assert len(mira.mail()) == 1
    later(1)
    assert mira.mail() == []


def test_one_bad_address_does_not_hold_up_the_rest(site, later):
    _, mira, kiko, bayani = site.fight(WHEEL)
    site.smtp.refusals = {mira.email: "550 No such user", kiko.email: "451 Try later"}
    assert len(bayani.mail()) == 1
    site.smtp.refusals = {}
    later(1)
    assert (len(mira.mail()), len(kiko.mail())) == (0, 1)


def test_a_rotating_move_opens_at_once_when_its_holder_goes_away(site):
    gm, mira, *_ = site.fight(TEAM)
    mira.post("/away until in 10 days")
    site.tick()
    assert gm.fight()["waiting_on"] == ["Mira", "Kiko"]


def test_someone_who_is_skipped_is_told(site):
    gm, mira, _ = site.fight(DUEL)
    gm.post("/skip Mira")
    (told,) = reasons(mira)
    assert told.endswith("Play has gone on without your move.")
