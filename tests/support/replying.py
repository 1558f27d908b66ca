"""Replies as mail programs write them."""

import textwrap
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from support.smtp import text_of

REPLY_ADDRESS = "table@pbp.example.test"


def with_marks(notice):
    return "On Sun, 3 Jan 2027 at 10:00, pbp <table@pbp.example.test> wrote:\n" + textwrap.indent(
        text_of(notice), "> ", lambda line: True
    )


def under_a_header(notice):
    header = f"From: pbp <{REPLY_ADDRESS}>\nSent: Sunday, 3 January 2027 10:00\n"
    header += f"To: {notice['To']}\nSubject: {notice['Subject']}\n\n"
    return "_" * 32 + "\n" + header + text_of(notice)


def reply_to(notice, text, quoting=with_marks, subtype="plain", **headers):
    message = EmailMessage()
    usual = {
        "From": notice["To"],
        "To": notice["Reply-To"],
        "Subject": f"Re: {notice['Subject']}",
        "Date": formatdate(),
        "Message-ID": make_msgid(domain="example.test"),
        "In-Reply-To": notice["Message-ID"],
    }
    for name, value in (
        usual | {name.replace("_", "-"): value for name, value in headers.items()}
    ).items():
        if value:
            message[name] = str(value)
    message.set_content(f"{text}\n\n{quoting(notice)}" if quoting else text, subtype=subtype)
    return message


def bounce_of(notice, status):
    return f"""\
Return-Path: <>
From: MAILER-DAEMON@example.test
To: {REPLY_ADDRESS}
Subject: Undelivered Mail Returned to Sender
Message-ID: {make_msgid(domain="example.test")}
MIME-Version: 1.0
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b
Content-Type: text/plain

Your message could not be delivered.
--b
Content-Type: message/delivery-status

Reporting-MTA: dns; example.test

Final-Recipient: rfc822; {notice["To"]}
Action: failed
Status: {status}

--b
Content-Type: text/rfc822-headers

Message-ID: {notice["Message-ID"]}
To: {notice["To"]}

--b--
""".encode()
