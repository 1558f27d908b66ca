"""Nothing is dropped unsaid, and nothing old is played again."""

import pytest
from support.mail_programs import PROGRAMS, gmail_reply
from support.replying import reply_to, under_a_header, with_marks
from support.site import DUEL, WHEEL
from support.smtp import text_of

from pbp.store.database import connected
from pbp.store.locks import writing
from pbp.store.tables.mail import Received

GAMBLE = "/gamble I kick the net over him +environment"


def header_alone(notice):
    return under_a_header(notice).removesuffix(text_of(notice))


def test_writing_under_a_header_is_shown_and_can_be_sent_again(site, deliver):
    _, mira, _ = site.fight(DUEL)
    (notice,) = mira.mail()
    below = "She climbs the mast and looks out to sea.\n\n/roll 1d20"
    deliver(reply_to(notice, f"Answer below.\n\n{header_alone(notice)}{below}", None))
    (answer,) = mira.mail()
    for part in ("plain", "html"):
        shown = answer.get_body((part,)).get_content()
        assert all(words in shown for words in ("Left out", "She climbs the mast", "/roll 1d20"))
    deliver(gmail_reply(answer, below))
    assert [post["text"] for post in mira.posts()[1:]] == ["Answer below.", below]


def test_a_few_words_typed_inside_an_unquoted_notice_are_shown(site, deliver):
    _, mira, _ = site.fight(DUEL)
    (notice,) = mira.mail()
    old = under_a_header(notice).replace("Reply with", "ducking behind barrels\nReply with")
    deliver(reply_to(notice, f"See below.\n\n{old}", None))
    assert "> ducking behind barrels" in text_of(mira.mail()[0])


def test_a_quoted_move_that_is_cut_is_shown(site, deliver):
    _, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], "I wait.\n\n> /fact I have the high ground"))
    assert "> /fact I have the high ground" in text_of(mira.mail()[0])


def test_the_prose_of_a_refused_reply_can_be_sent_again(site, deliver):
    _, mira, _ = site.fight(DUEL)
    prose = "She lunges at him across the wet stones."
    deliver(reply_to(mira.mail()[0], f"{prose}\n\n/gamble I lunge"))
    deliver(reply_to(mira.mail()[0], f"{prose}\n\n/fact I am faster."))
    assert mira.posts()[-1]["text"] == f"{prose}\n\n/fact I am faster."


@pytest.mark.parametrize("program", PROGRAMS)
def test_no_line_of_a_busy_notice_is_posted_or_called_left_out(site, deliver, program):
    gm, mira, ruel = site.fight(DUEL)
    mira.post("A **bell** rings.\n\n- one\n- two\n\n/fact I am faster [[2d6+1]].\n/then A knife.")
    gm.post("> Keep out\n\n/roll 4d6kh3 for the weather\n\n/ooc Back on Monday")
    ruel.post(GAMBLE)
    gm.post("/ask Mira")
    deliver(program(mira.mail()[-1], "I wait."))
    assert mira.posts()[-1]["text"] == "I wait."
    shown = [line for line in text_of(mira.mail()[0]).split("\n") if line.startswith("> ")]
    assert all("Sent " in line or "Outlook" in line for line in shown), shown


@pytest.mark.parametrize("quoting", [with_marks, under_a_header, text_of])
@pytest.mark.parametrize("by_mail", [True, False])
def test_an_earlier_gamble_under_the_notice_is_not_played_again(site, deliver, quoting, by_mail):
    gm, mira, ruel = site.fight(DUEL)
    mira.post("/fact I am faster.")
    earlier = f"He circles her.\n\n{GAMBLE}"
    if by_mail:
        deliver(gmail_reply(ruel.mail()[-1], earlier))
    else:
        ruel.post(earlier)
    gm.post("/undo")
    for old in (earlier, GAMBLE, GAMBLE.replace("net ", "net\n")):
        notice = ruel.mail()[-1]
        deliver(reply_to(notice, f"Let me think.\n\n{quoting(notice)}\n{old}", None))
        assert ruel.posts()[-1]["text"] == "Let me think."
    (answer,) = ruel.mail()
    assert "repeat your earlier writing" in text_of(answer)
    deliver(reply_to(answer, GAMBLE))
    assert ruel.posts()[-1]["text"] == GAMBLE


def test_an_earlier_roll_under_a_top_post_is_not_rolled_again(site, deliver):
    _, mira, *_ = site.fight(WHEEL)
    deliver(reply_to(mira.mail()[0], "/roll 1d20"))
    (answer,) = mira.mail()
    deliver(reply_to(answer, f"Ouch.\n\n{with_marks(answer)}\n/roll 1d20", None))
    assert (mira.posts()[-1]["text"], len(mira.draws())) == ("Ouch.", 1)


def test_my_own_mail_quoted_with_nothing_to_show_it_is_not_played_again(site, deliver):
    _, mira, *_ = site.fight(WHEEL)
    (notice,), earlier = mira.mail(), "She leaps for the reins.\n\n/roll 1d20"
    mine = reply_to(notice, earlier)
    deliver(mine)
    deliver(reply_to(notice, f"And shouts.\n\n{earlier}", In_Reply_To=mine["Message-ID"]))
    assert (mira.posts()[-1]["text"], len(mira.draws())) == ("And shouts.", 1)


@pytest.mark.parametrize("is_below", [False, True])
@pytest.mark.parametrize("text", ["/roll 1d20", "I swing at the ogre again.\n/roll 1d20+5 to hit"])
def test_the_same_move_typed_each_round_is_played(site, deliver, text, is_below):
    _, mira, *_ = site.fight(WHEEL)
    for _ in range(3):
        (notice,) = mira.mail()
        parts = [text, with_marks(notice)]
        deliver(reply_to(notice, "\n\n".join(parts[::-1] if is_below else parts), None))
    assert len(mira.draws()) == 3


def test_a_message_that_an_earlier_release_read_otherwise_is_not_played_again(site, deliver):
    _, mira, *_ = site.fight(WHEEL)
    message = gmail_reply(mira.mail()[0], "**Now.** [[1d20]]")
    deliver(message)
    with connected(), writing():
        Received.update(digest="of its wrapped plain part").execute()
    deliver(message)
    assert len(mira.draws()) == 1


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_secret_pasted_from_our_mail_is_still_left_out(site, deliver, program):
    _, mira, ruel = site.fight(DUEL)
    secret = "Nobody has guessed about the poisoned blade that is hidden in my left boot."
    mira.post(f"/then {secret}")
    own = "I stand at the end of the quay and wait for him, and the tide goes out"
    deliver(program(mira.mail()[0], f"{own}\nMira’s prepared fact: {secret}"))
    assert ruel.posts()[-1]["text"] == own


def test_a_whisper_in_a_quote_block_is_refused_not_published(site, deliver):
    _, mira, _ = site.fight(DUEL)
    html = "<blockquote>/whisper Ruel</blockquote><div>A knife.</div>"
    deliver(gmail_reply(mira.mail()[0], "/whisper Ruel\nA knife.", html))
    assert len(mira.posts()) == 1
