"""Making a letter into an email, in text and HTML."""

from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import urlsplit

from pbp.mail.letters import Letter
from pbp.rules.words import one_line
from pbp.writing.templating import templates

# At the default line length, long ids and links in headers would be encoded out of shape.
_POLICY = policy.SMTP.clone(max_line_length=998)


def sender_for(mail_from: str, site: str) -> Address:
    name, address = parseaddr(mail_from)
    host = urlsplit(site).hostname or ""
    domain = host if any(map(str.isalpha, host)) and ":" not in host else "localhost"
    return Address(name or "pbp", addr_spec=address or f"pbp@{domain}")


def compose(letter: Letter, sender: Address, site: str) -> EmailMessage:
    message = EmailMessage(_POLICY)
    message["From"] = sender
    message["To"] = letter.to
    # "=?" would start an encoded word, through which a title could smuggle in a line break.
    message["Subject"] = one_line(letter.subject).replace("=?", "=\u200b?")
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=sender.domain)
    message["Auto-Submitted"] = "auto-generated"
    message["X-Auto-Response-Suppress"] = "All"
    values = {**letter.values, "link": site + letter.path, "subject": letter.subject}
    text, html = (
        templates().get_template(f"mail/{letter.template}.{kind}").render(values)
        for kind in ("txt", "html")
    )
    message.set_content(text, cte="quoted-printable")
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    return message
