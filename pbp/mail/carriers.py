"""How an email leaves: by SMTP, or into a Maildir when the host has named no server."""

import mailbox
import re
import smtplib
import ssl
from contextlib import suppress
from dataclasses import dataclass
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

from pbp.settings import SMTP_PORTS, Settings

TIMEOUT = 20
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
# Only these speak against an address. A server that will not relay for us, or has had enough for
# today, also says so of each recipient.
_BAD_ADDRESS = re.compile(
    r"^5\d\d 5\.(?:1\.(?:[0-6]|10)|2\.1)\b|^55[013] (?!5\.\d)(?!.*(?:relay|auth|block|spam))", re.I
)
_OUR_FAULT = re.compile(r"\b5\.[47]\.\d")


@dataclass
class Undelivered(Exception):
    reason: str
    for_good: bool = False
    address_is_bad: bool = False
    server_is_down: bool = False

    def __str__(self) -> str:
        return self.reason


class Carrier:
    """Carries one batch, over one connection."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._smtp: smtplib.SMTP | None = None

    def connect(self) -> None:
        if self._settings.smtp_url and not self._smtp:
            try:
                self._smtp = _connection(self._settings.smtp_url)
            except (OSError, UnicodeError) as error:
                # What could not be encoded is the password, which must stay out of the log.
                cause = error if isinstance(error, OSError) else "its login is not ASCII"
                raise Undelivered(
                    f"cannot use the mail server: {cause}", server_is_down=True
                ) from None

    def carry(self, message: EmailMessage) -> None:
        if self._smtp:
            try:
                self._smtp.send_message(message)
            except OSError as error:
                self.close()
                raise _undelivered(error) from None
        if self._settings.demo or not self._settings.smtp_url:
            mailbox.Maildir(self._settings.maildir).add(message)

    def close(self) -> None:
        if smtp := self._smtp:
            self._smtp = None
            with suppress(OSError):
                smtp.quit()
            smtp.close()


def _undelivered(error: OSError) -> Undelivered:
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return Undelivered(str(error), for_good=True, address_is_bad=True)
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, words = next(iter(error.recipients.values()))
        reason = f"{code} {words.decode(errors='replace')}"
        is_dead = bool(_BAD_ADDRESS.search(reason))
        return Undelivered(reason, for_good=is_dead, address_is_bad=is_dead)
    if isinstance(error, smtplib.SMTPDataError):
        reason = f"{error.smtp_code} {error.smtp_error!r}"
        return Undelivered(
            reason, for_good=error.smtp_code >= 500 and not _OUR_FAULT.search(reason)
        )
    return Undelivered(f"the mail server failed: {error}", server_is_down=True)


def _connection(smtp_url: str) -> smtplib.SMTP:
    url = urlsplit(smtp_url)
    host, port = url.hostname or "", url.port or SMTP_PORTS[url.scheme]
    smtp = (
        smtplib.SMTP_SSL(host, port, timeout=TIMEOUT, context=ssl.create_default_context())
        if url.scheme == "smtps"
        else smtplib.SMTP(host, port, timeout=TIMEOUT)
    )
    try:
        is_exposed = url.scheme == "smtp" and url.username and host not in _THIS_MACHINE
        smtp.ehlo_or_helo_if_needed()
        if url.scheme == "smtp+starttls" or (is_exposed and smtp.has_extn("starttls")):
            smtp.starttls(context=ssl.create_default_context())
        if url.username:
            smtp.login(unquote(url.username), unquote(url.password or ""))
    except (OSError, UnicodeError):
        smtp.close()
        raise
    return smtp
