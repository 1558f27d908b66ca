"""What a reply does."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import pytest
from bs4 import BeautifulSoup
from support.replying import REPLY_ADDRESS, reply_to, under_a_header, with_marks
from support.site import DUEL, WHEEL
from support.smtp import text_of

PROSE = "On the quay, she waits.\n\n-----\n\nЗатем 雨.\n\n/fact I am faster [[1d6]]."


@pytest.mark.parametrize("quoting", [with_marks, under_a_header, text_of, None])
def test_a_reply_is_posted_without_the_notice_and_answered_with_its_result(site, deliver, quoting):
    _, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], PROSE, quoting))
    post = mira.posts()[-1]
    assert (post["author"], post["text"]) == ("Mira", PROSE)
    (answer,) = mira.mail()
    assert "posted as #2" in text_of(answer)
    assert post["events"][0] in text_of(answer)


def test_a_bottom_posted_or_html_only_reply_is_posted(site, deliver):
    _, mira, _ = site.fight(DUEL)
    (notice,) = mira.mail()
    deliver(reply_to(notice, f"{with_marks(notice)}\nFrom below.", quoting=None))
    quoted = notice.get_body(("html",)).get_content()
    deliver(
        reply_to(
            notice,
            f"<div>She <i>waits</i>.</div><div>/fact I am faster.</div>"
            f"<blockquote>{quoted}</blockquote>",
            None,
            "html",
        )
    )
    assert [post["text"] for post in mira.posts()[1:]] == [
        "From below.",
        "She *waits*.\n\n/fact I am faster.",
    ]


def test_the_key_fits_and_survives_either_letter_case_or_being_lost(site, deliver):
    _, mira, _ = site.fight(DUEL)
    (notice,) = mira.mail()
    address = str(notice["Reply-To"])
    assert address == address.lower()
    assert len(address.partition("@")[0]) <= 64
    deliver(reply_to(notice, "Shouted.", To=address.upper(), In_Reply_To=None))
    deliver(reply_to(notice, "To the sender.", To=REPLY_ADDRESS))
    assert len(mira.posts()) == 3


def test_a_refused_move_comes_back_with_its_reason_its_text_and_a_link_to_mend_it(site, deliver):
    _, mira, _ = site.fight(DUEL)
    text = "She lunges & <grins>.\n/gamble I lunge"
    deliver(reply_to(mira.mail()[0], text))
    (answer,) = mira.mail()
    assert "A fact comes first" in text_of(answer)
    assert "> She lunges & <grins>.\n> /gamble I lunge" in text_of(answer)
    link = BeautifulSoup(answer.get_body(("html",)).get_content(), "html.parser").find(
        "a", string="Edit and send again"
    )
    assert parse_qs(urlsplit(link["href"]).query)["body"] == [text.replace("\n", "\r\n")]
    assert len(mira.posts()) == 1


def test_a_stale_move_comes_back_with_what_changed_and_the_answer_is_fresh(site, deliver):
    gm, mira, _ = site.fight(DUEL)
    (old,) = mira.mail()
    gm.post("/correct meter 2")
    mira.mail()
    deliver(reply_to(old, "/fact I am faster."))
    (answer,) = mira.mail()
    assert "While you were writing" in text_of(answer)
    assert "Corrected" in text_of(answer)
    deliver(reply_to(answer, "/fact I am faster."))
    assert mira.fight()["duel"]["facts"] == ["I am faster."]


def test_the_same_message_twice_posts_once_even_at_the_same_moment(site, deliver):
    _, mira, _ = site.fight(DUEL)
    message = bytes(reply_to(mira.mail()[0], "[[1d20]]"))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(deliver, [message, message, b"Received: by another route\n" + message]))
    assert (len(mira.posts()), len(mira.draws()), len(mira.mail())) == (2, 1, 1)


def test_a_reply_to_my_own_reply_posts_the_new_prose_and_not_the_old_move(site, deliver):
    _, mira, *_ = site.fight(WHEEL)
    (notice,) = mira.mail()
    mine = reply_to(notice, "/check Athletics\n/roll d6")
    deliver(mine)
    for quoting in (with_marks, under_a_header):
        deliver(reply_to(notice, "And I shout.", lambda _, quoting=quoting: quoting(mine)))
    assert [post["text"] for post in mira.posts()[2:]] == ["And I shout."] * 2
    assert len(mira.draws()) == 1


def test_a_forwarded_notice_gives_nobody_the_seat_or_the_story(site, deliver):
    _, mira, ruel = site.fight(DUEL)
    (notice,), friend = mira.mail(), site.stranger("friend@example.test")
    for other in (friend, ruel):
        deliver(reply_to(notice, "/concede", From=other.email))
        (answer,) = other.mail()
        assert "was not sent to" in text_of(answer)
        assert "Reply-To" not in answer
        assert "salt quay" not in answer.as_string()
    deliver(reply_to(notice, "/concede", Authentication_Results="mx.example.test; dmarc=fail"))
    assert len(mira.posts()) == 1


def test_a_reply_to_a_whisper_is_whispered_to_the_same_people(site, deliver):
    gm, mira, kiko, bayani = site.fight(WHEEL)
    mira.post("/whisper Kiko\nThe brake is cut.")
    whisper, turn = sorted(kiko.mail(), key=lambda each: "Whisper" not in each["Subject"])
    assert "brake" not in text_of(turn)
    deliver(reply_to(whisper, "By whom?"))
    deliver(reply_to(kiko.mail()[0], "Tell me."))
    deliver(reply_to(whisper, "/pass"))
    assert "whispered too" in text_of(kiko.mail()[-1])
    assert [post["whispered_to"] for post in mira.posts()[2:]] == [["Mira"], ["Mira"]]
    assert (len(gm.posts()), len(bayani.posts())) == (4, 1)
    assert any("By whom?" in text_of(each) for each in mira.mail())


def test_secrets_and_personal_links_quoted_inline_never_reach_the_thread(site, deliver):
    gm, mira, ruel = site.fight(DUEL)
    gm.post("The harbour bell rings twice.")
    mira.post("/then Nobody has guessed about the poisoned blade.")
    (notice,) = mira.mail()
    link, address = notice["List-Unsubscribe"].strip("<>"), notice["Reply-To"]
    inline = (
        "So.\n\n> | The harbour bell rings twice.\n> | Then: Nobody has guessed about the\n"
        "> poisoned blade.\n\n"
        f"I hear it.\n\n> Keep out, says the sign.\n\nI go in. {link} {address}\n\n"
        "> poisoned blade.\n\nDone."
    )
    deliver(reply_to(notice, inline, quoting=None))
    assert (
        ruel.posts()[-1]["text"] == "So.\n\nI hear it.\n\n"
        "> Keep out, says the sign.\n\nI go in.\n\nDone."
    )


@pytest.mark.parametrize(
    "headers", [{"Auto_Submitted": "auto-replied"}, {"X_Autoreply": "yes"}, {"Return_Path": "<>"}]
)
def test_an_out_of_office_answer_never_acts_and_is_never_answered(site, deliver, headers):
    _, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], "I am away.\n/concede", **headers))
    assert (len(mira.posts()), mira.mail()) == (1, [])


def test_our_own_mail_and_strangers_mail_are_dropped_unanswered(site, deliver):
    _, mira, _ = site.fight(DUEL)
    (notice,) = mira.mail()
    deliver(f"Delivered-To: {notice['Reply-To']}\r\n".encode() + bytes(notice))
    deliver(
        reply_to(notice, "Buy now", From="spam@example.test", To=REPLY_ADDRESS, In_Reply_To=None)
    )
    deliver(b"\xff\0 not mail at all")
    site.tick()
    assert (len(mira.posts()), site.smtp.messages) == (1, [])


def test_an_auto_responder_that_does_not_say_so_runs_dry(site, deliver):
    _, mira, _ = site.fight(DUEL)
    for ticket in range(10):
        for notice in mira.mail():
            deliver(reply_to(notice, f"Thank you. Your ticket is {ticket}."))
    assert (len(mira.posts()), mira.mail()) == (8, [])


def test_mail_over_25_mb_is_refused_and_smaller_attachments_are_left_out(site, deliver):
    _, mira, _ = site.fight(DUEL)
    (notice,) = mira.mail()
    for size, words in ((20_000_000, "over 25 MB"), (1000, "attachments were left out")):
        message = reply_to(notice, "A map.")
        message.add_attachment(bytes(size), "application", "pdf", filename="map.pdf")
        deliver(message)
        assert words in text_of(mira.mail()[0])
    assert len(mira.posts()) == 2


def test_the_original_is_kept_for_its_sender_alone(site, deliver):
    gm, mira, _ = site.fight(DUEL)
    message = reply_to(mira.mail()[0], "Hello.\n\n-- \nMira, of Harbour Street")
    deliver(message)
    assert mira.posts()[-1]["text"] == "Hello."
    page = mira.get(mira.get("/threads/1").soup.find("a", string="Your email")["href"])
    assert "Harbour Street" in page.text
    assert mira.client.get(f"{page.path}.eml").data == bytes(message)
    assert [gm.get(path).status for path in (page.path, "/threads/1/posts/2/original")] == [
        404,
        404,
    ]


def test_someone_joins_and_plays_without_ever_opening_the_site(site, deliver):
    gm, _, _ = site.fight(DUEL)
    ana = site.stranger("ana@example.test")
    gm.get("/games/1/people").submit("people", people="Ana ana@example.test")
    (invitation,) = ana.mail()
    deliver(reply_to(invitation, "Me too!", From="gatecrasher@example.test"))
    assert "has not joined yet" in gm.get("/games/1/people").text
    deliver(reply_to(invitation, "Count me in"))
    assert "Welcome" in text_of(ana.mail()[0])
    gm.send(
        "/games/1/people/4/timezone",
        gm.get("/games/1/people").form("timezone")[1] | {"timezone": "asia/kolkata"},
    )
    sheet = {"s0f0-name": "Zoë", "s0f0-player": "4", "s0f0-advantages": "A long spear"}
    gm.get("/games/1/fights/new?preset=quick-duel").submit("Begin the fight", sheet, title="Dawn")
    (notice,) = ana.mail()
    assert "IST" in text_of(notice)
    deliver(reply_to(notice, "/Status"))
    (status,) = ana.mail()
    assert "Advantages: A long spear." in text_of(status)
    assert "Waiting for Zoë to state a fact" in text_of(status)
    deliver(reply_to(status, "/fact My spear keeps him off."))
    assert [post["author"] for post in gm.posts(2)] == ["GM", "Ana"]


def test_a_gm_cannot_set_the_timezone_of_someone_who_has_signed_in(site):
    gm, _, _ = site.fight(DUEL)
    form = gm.get("/account").form("name")[1]
    assert gm.send("/games/1/people/2/timezone", form).status == 422


@pytest.mark.parametrize(
    "text", ["“/then A knife.”", "\\/then A knife.", "> /whisper Ruel\nA knife."]
)
def test_a_secret_copied_in_the_form_that_our_mail_shows_is_refused_not_published(
    site, deliver, text
):
    _, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], text, quoting=None))
    assert "Start that line with the slash" in text_of(mira.mail()[0])
    assert len(mira.posts()) == 1


def test_a_refusal_names_verbs_in_a_form_that_can_be_copied(site, deliver):
    _, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], "/fcat I am faster."))
    assert "Did you mean “/fact”?" in text_of(mira.mail()[0])


def test_a_secret_pasted_without_quote_marks_is_left_out_and_a_writers_own_quote_is_not(
    site, deliver
):
    gm, mira, ruel = site.fight(DUEL)
    gm.post("A cart stands in the middle of the road.")
    mira.post("/then Nobody has guessed about the poisoned blade.")
    own = "I read it.\n\n> Meet me\n> in the middle of the night.\n\nSee https://example.org/links/harbour-map"
    pasted = "Mira’s prepared fact: Nobody has guessed about the\npoisoned blade."
    deliver(reply_to(mira.mail()[0], f"{own}\n\n{pasted}\n\nDone.", quoting=None))
    assert ruel.posts()[-1]["text"] == f"{own}\n\nDone."


def test_a_postscript_to_my_own_whisper_is_whispered(site, deliver):
    _, mira, kiko, bayani = site.fight(WHEEL)
    (notice,) = mira.mail()
    mine = reply_to(notice, "/whisper Kiko\nI cut the brake.")
    deliver(mine)
    deliver(reply_to(notice, "The knife is in my boot.", None, In_Reply_To=mine["Message-ID"]))
    assert (len(kiko.posts()), len(bayani.posts())) == (3, 1)


def test_notices_can_be_turned_off_and_on_by_mail(site, deliver):
    gm, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], "Unsubscribe"))
    gm.post("/correct meter 1")
    (answer,) = mira.mail()
    deliver(reply_to(answer, "/subscribe"))
    mira.mail()
    gm.post("/correct meter 0")
    assert (len(mira.mail()), len(mira.posts())) == (1, 3)


def test_safety_by_mail_is_answered_at_once_even_at_night_and_names_nobody(site, deliver, later):
    gm, mira, _ = site.fight(DUEL.replace('"Mira"', '"Mira"\ntimezone = "UTC"'))
    (notice,) = mira.mail()
    later(12)
    deliver(reply_to(notice, "/safety"))
    assert "Nobody is told that it was you" in text_of(mira.mail()[0])
    assert gm.posts()[-1]["author"] == "Someone at the table"


def test_a_slip_of_status_is_not_posted(site, deliver):
    gm, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], "/stauts"))
    assert "Did you mean “/status”?" in text_of(mira.mail()[0])
    assert len(gm.posts()) == 1


def test_a_player_chooses_every_post_by_mail(site, deliver):
    gm, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], "/subscribe: all please\n\nThanks!"))
    assert "now on: every post" in text_of(mira.mail()[0])
    gm.post("Gulls wheel overhead.")
    assert "Gulls wheel overhead." in text_of(mira.mail()[0])


def test_someone_awaited_is_told_that_their_reply_held_no_move(site, deliver):
    _, mira, _ = site.fight(DUEL)
    deliver(reply_to(mira.mail()[0], "Fact: I am faster."))
    (answer,) = mira.mail()
    assert "It held no move" in text_of(answer)
    deliver(reply_to(answer, "/fact I am faster."))
    assert "It held no move" not in text_of(mira.mail()[0])
