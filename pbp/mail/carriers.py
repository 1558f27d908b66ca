"""How an email leaves: by SMTP, or into a Maildir when the host has named no server."""

import mailbox
import smtplib
import ssl
from contextlib import suppress
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

from pbp.settings import SMTP_PORTS, Settings

TIMEOUT = 20


class Undelivered(Exception):
    def __init__(self, reason: str, for_good: bool = False, server_is_down: bool = False) -> None:
        super().__init__(reason)
        self.for_good = for_good
        self.server_is_down = server_is_down


class Carrier:
    """Carries one batch, over one connection."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._smtp: smtplib.SMTP | None = None

    def carry(self, message: EmailMessage) -> None:
        if self._settings.smtp_url:
            self._send(message)
        if self._settings.demo or not self._settings.smtp_url:
            mailbox.Maildir(self._settings.maildir).add(message)

    def close(self) -> None:
        if smtp := self._smtp:
            self._smtp = None
            with suppress(OSError):
                smtp.quit()
            smtp.close()

    def _send(self, message: EmailMessage) -> None:
        try:
            self._smtp = self._smtp or self._connect()
        except OSError as error:
            raise Undelivered(f"cannot use the mail server: {error}", server_is_down=True) from None
        try:
            self._smtp.send_message(message)
        except smtplib.SMTPRecipientsRefused as error:
            code, words = next(iter(error.recipients.values()))
            raise self._refused(code, words) from None
        except smtplib.SMTPDataError as error:
            raise self._refused(error.smtp_code, error.smtp_error) from None
        except smtplib.SMTPNotSupportedError as error:
            raise Undelivered(str(error), for_good=True) from None
        except (
            OSError
        ) as error:  # A refused sender is the host's to mend, not this address's fault.
            self.close()
            raise Undelivered(f"the mail server failed: {error}", server_is_down=True) from None

    def _refused(self, code: int, words: bytes | str) -> Undelivered:
        self.close()
        text = words.decode(errors="replace") if isinstance(words, bytes) else words
        return Undelivered(f"{code} {text}", for_good=code >= 500)

    def _connect(self) -> smtplib.SMTP:
        url = urlsplit(self._settings.smtp_url)
        host, port = url.hostname or "", url.port or SMTP_PORTS[url.scheme]
        smtp = (
            smtplib.SMTP_SSL(host, port, timeout=TIMEOUT, context=ssl.create_default_context())
            if url.scheme == "smtps"
            else smtplib.SMTP(host, port, timeout=TIMEOUT)
        )
        try:
            if url.scheme == "smtp+starttls":
                smtp.starttls(context=ssl.create_default_context())
            if url.username:
                smtp.login(unquote(url.username), unquote(url.password or ""))
        except OSError:
            smtp.close()
            raise
        return smtp
