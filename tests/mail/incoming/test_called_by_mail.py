"""A check that the GM called for, answered by mail alone."""

from support.replying import reply_to
from support.site import DUEL
from support.smtp import text_of


def test_a_reminder_holds_the_call_and_one_line_answers_it(site, deliver, later):
    gm, mira, _ = site.fight(DUEL)
    gm.post("/end")
    gm.api("/games/1/threads", {"title": "The weir", "text": "The water is loud."})
    mira.mail()
    gm.post("/call Mira: Athletics vs 7 stakes: the rope snaps", thread=2)
    mira.mail()
    later(73)
    (reminder,) = mira.mail()
    assert "At stake: the rope snaps." in text_of(reminder)
    deliver(reply_to(reminder, "I climb.\n\n/Try."))
    assert "against 7. Failure. At stake: the rope snaps." in text_of(mira.mail()[0])
    assert not gm.api("/threads/2").json["awaited"]
