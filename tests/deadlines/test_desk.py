"""The GM's desk: who is awaited, and nudging, extending and skipping."""

from support.site import WHEEL
from support.smtp import text_of
from support.timed_fights import SKIPS, living_in


def test_the_desk_shows_who_is_awaited_and_nudges_extends_and_skips_once(site, later):
    gm, mira, ruel = site.fight(SKIPS + living_in("Asia/Kolkata"))
    mira.mail()
    later(2)
    desk = gm.get("/desk")
    assert (
        "2 hours waiting for a fact from Mira . It is Mon 4 Jan, 19:30 IST there. 46 hours left"
        in desk.text
    )
    for button in ("Nudge", "Give a day more") * 2:
        desk.submit(button)
    assert [text_of(each).count("You have 3 days left") for each in mira.mail()] == [1]
    assert (
        ruel.send(
            *desk.form("Skip")[:1], desk.form("Skip")[1] | ruel.get("/account").form("name")[1]
        ).status
        == 403
    )
    other_tab = gm.get("/desk")
    assert [page.submit("Skip").status for page in (desk, desk, other_tab)] == [200, 200, 409]
    assert "All is quiet" in mira.get("/desk").text


def test_the_desk_gives_each_fights_pace(site, later):
    gm, *players = site.fight(WHEEL)
    for _ in range(2):
        for each in players:
            each.post("/pass")
        later(30)
    assert "It takes 30 hours a Turn" in gm.get("/desk").text
