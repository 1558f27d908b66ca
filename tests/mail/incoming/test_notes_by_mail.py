"""A reply that starts with /note."""

import pytest
from support.replying import reply_to
from support.site import DUEL
from support.smtp import text_of

LONG = "The ferryman lied about the toll, and I think that he knows who took the ledger away."


@pytest.mark.parametrize(
    ("written", "title", "text"),
    [
        ("/note The ferryman\nHe lied.", "The ferryman", "He lied."),
        ("*/Note:* The ferryman", "The ferryman", ""),
        (f"/note {LONG}", "The ferryman lied about the toll, and I…", LONG),
    ],
)
def test_it_is_kept_privately_and_not_posted(site, deliver, written, title, text):
    gm, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], written))
    [note] = mira.api("/games/1/notes").json
    assert (note["title"], note["text"], note["private"]) == (title, text, True)
    assert "Only you see it" in text_of(mira.mail()[0])
    assert (len(gm.posts()), gm.api("/games/1/notes").json) == (1, [])


def test_one_that_is_mixed_with_a_post_or_is_empty_is_sent_back(site, deliver):
    gm, mira, _ = site.fight(DUEL)
    notice = mira.mail()[0]
    for written, why in (
        ("I wait.\n/note He lied", "Everyone would read"),
        ("/note He lied\n/fact I wait.", "plays nothing"),
        ("/note", "its title"),
    ):
        deliver(reply_to(notice, written))
        assert why in text_of(mira.mail()[0])
    assert "Notes page" in mira.write("/Note he lied").problem
    assert (len(gm.posts()), mira.api("/games/1/notes").json) == (1, [])
