"""Replies by pipe, LMTP and IMAP, through real processes and servers."""

import json
import smtplib
import subprocess

import pytest
from support.command import PBP, call, environment, line_with, run, running
from support.imap import DOVECOT, dovecot
from support.replying import REPLY_ADDRESS, reply_to
from support.site import DUEL
from support.smtp import eventually, text_of

needs_dovecot = pytest.mark.skipif(not DOVECOT, reason="IMAP tests need Dovecot (dovecot-imapd)")


@pytest.fixture
def settings(tmp_path, smtp, database_url):
    return {
        "PBP_DATA_DIR": tmp_path,
        "PBP_SMTP_URL": smtp.url,
        "PBP_DATABASE_URL": database_url,
        "PBP_REPLY_ADDRESS": REPLY_ADDRESS,
    }


def pipe(message, **settings):
    command = [*PBP, "mail", "receive"]
    return subprocess.run(
        command, input=bytes(message), env=environment(**settings), capture_output=True
    )


def lmtp_client(listener):
    return smtplib.LMTP(*line_with("LMTP is at", listener).split()[-1].split(":"))


def test_the_pipe_exits_0_when_done_and_75_to_be_tried_again(site, settings, tmp_path):
    _, mira, _ = site.fight(DUEL)
    message = reply_to(mira.mail()[0], "/fact I am faster.")
    (tmp_path / "broken").write_text("This is not a database.")
    failed = pipe(message, **settings | {"PBP_DATABASE_URL": "sqlite:///broken"})
    assert (failed.returncode, failed.stderr.count(b"\n")) == (75, 1)
    assert (
        pipe(
            b"From mira@example.test Sun Jan  3 10:00:00 2027\n" + bytes(message), **settings
        ).returncode
        == 0
    )
    assert mira.fight()["duel"]["facts"] == ["I am faster."]


def test_mail_read_says_what_would_be_made_of_a_message(site, tmp_path):
    _, mira, _ = site.fight(DUEL)
    (notice,) = mira.mail()
    for message, expected in (
        (reply_to(notice, "Hello."), ["reply", "Hello."]),
        (notice, ["automatic", ""]),
    ):
        (tmp_path / "m.eml").write_bytes(bytes(message))
        assert json.loads(run("mail", "read", tmp_path / "m.eml").stdout) == dict(
            zip(("kind", "text"), expected, strict=True)
        )


def test_an_aside_goes_out_by_smtp_and_is_answered_with_one_by_lmtp(site, settings):
    gm, mira, ruel = site.fight(DUEL)
    mira.mail()
    gm.post("Rain. [private=Mira]His left knee is bad.[/private]")
    reply = reply_to(mira.mail()[0], "I circle.\n\n/Aside GM: I go for\nthe knee.")
    with (
        running("mail", "lmtp", "--port", 0, **settings) as listener,
        lmtp_client(listener) as client,
    ):
        client.send_message(reply)
    assert "the knee" in gm.posts()[2]["text"]
    assert [post["text"] for post in ruel.posts()[1:]] == ["Rain.", "I circle."]


def test_lmtp_takes_the_key_from_the_envelope_and_refuses_what_is_too_large(site, settings):
    _, mira, _ = site.fight(DUEL)
    (notice,) = mira.mail()
    key, message = (
        str(notice["Reply-To"]),
        reply_to(notice, "By blind copy.", To="friend@example.test", In_Reply_To=None),
    )
    with (
        running("mail", "lmtp", "--port", 0, **settings) as listener,
        lmtp_client(listener) as client,
    ):
        with pytest.raises(smtplib.SMTPSenderRefused, match="552"):
            client.sendmail(mira.email, key, b"x\r\n" * 9_000_000)
        client.sendmail("", key, bytes(reply_to(notice, "From a machine.")))
        assert (
            client.sendmail(mira.email, [key, REPLY_ADDRESS], bytes(message))[REPLY_ADDRESS][0]
            == 452
        )
    assert [post["text"] for post in mira.posts()[1:]] == ["By blind copy."]


def test_lmtp_has_the_two_extensions_that_it_must(site, settings):
    with (
        running("mail", "lmtp", "--port", 0, **settings) as listener,
        lmtp_client(listener) as client,
    ):
        client.ehlo()
        assert {"pipelining", "enhancedstatuscodes"} <= set(client.esmtp_features)
        client.send(f"MAIL FROM:<>\r\nRCPT TO:<{REPLY_ADDRESS}>\r\nWHAT\r\n")
        replies = [client.getreply() for _ in range(3)]
    assert [(code, words[:5]) for code, words in replies] == [
        (250, b"2.0.0"),
        (250, b"2.1.5"),
        (500, b"5.0.0"),
    ]


@needs_dovecot
def test_polling_takes_each_message_once_even_if_the_host_has_read_it(site, settings):
    _, mira, _ = site.fight(DUEL)
    (notice,) = mira.mail()
    with dovecot() as mailbox:
        settings["PBP_IMAP_URL"] = mailbox.url
        first = reply_to(notice, "One [[1d6]]")
        mailbox.deliver(first)
        assert run("tick", **settings).returncode == 0
        mailbox.deliver(first)
        mailbox.deliver(reply_to(notice, "Two"), flags=r"(\Seen)")
        assert [run("tick", **settings).returncode for _ in range(2)] == [0, 0]
        assert [post["text"] for post in mira.posts()[1:]] == ["One [[1d6]]", "Two"]
        failed = run("tick", **settings | {"PBP_IMAP_URL": f"{mailbox.url}/Nowhere"})
    assert (failed.returncode, "PBP_IMAP_URL" in failed.stderr, "p%40ss" in failed.stderr) == (
        2,
        True,
        False,
    )


@needs_dovecot
def test_a_whole_fight_by_mail_alone(tmp_path, smtp, settings):
    """Mira's mail arrives by IMAP, Ruel's by LMTP and the GM's rulings by pipe."""
    (tmp_path / "fight.toml").write_text(
        DUEL.replace("[duel]", '[duel]\nmeter = "tracks"\nrange = [-2, 2]\nruling = "referee"')
    )
    moves = {
        "a fact": "She circles.\n\n/fact I am faster.",
        "a gamble": "/gamble I feint\n+unexpected",
        "a ruling": "/allow",
    }
    with (
        dovecot() as mailbox,
        running(
            "demo", tmp_path / "fight.toml", "--port", 0, "--workers", 1, "--json", **settings
        ) as demo,
    ):
        made = json.loads(demo.stdout.readline())
        with (
            running("mail", "lmtp", "--port", 0, **settings) as listener,
            lmtp_client(listener) as client,
        ):
            ways = {
                "mira": lambda message: (
                    mailbox.deliver(message),
                    run("tick", PBP_IMAP_URL=mailbox.url, **settings),
                ),
                "ruel": client.send_message,
                "gm": lambda message: pipe(message, **settings),
            }
            while "Victory for" not in text_of(
                notice := eventually(lambda: smtp.messages and smtp.messages.pop(0))
            ):
                assert "not posted" not in text_of(notice)
                for owed, move in moves.items():
                    if f"{owed} from you" in text_of(notice):
                        ways[notice["To"].partition("@")[0]](reply_to(notice, move))
        thread = f"{made['url']}/api/v1/threads/1"
        posts = call(f"{thread}/posts", made["people"]["GM"])["posts"]
        draws = call(f"{thread}/rolls", made["people"]["GM"])["draws"]
    assert [post["text"] for post in posts[1:]] == list(moves.values()) * len(draws)
    assert len(draws) in (2, 3)
