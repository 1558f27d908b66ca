"""Settings, from the environment or a file. Every one is optional."""

import logging
import os
import re
import sys
from dataclasses import dataclass
from email.utils import parseaddr
from pathlib import Path
from urllib.parse import urlsplit

from dotenv.parser import parse_stream
from platformdirs import user_data_path

from pbp.common.refusal import Refusal
from pbp.common.words import listing, nearest, quoted

NAMES = (
    "PBP_DATA_DIR",
    "PBP_DATABASE_URL",
    "PBP_BASE_URL",
    "PBP_SMTP_URL",
    "PBP_MAIL_FROM",
    "PBP_REPLY_ADDRESS",
    "PBP_IMAP_URL",
    "PBP_SIGN_UP",
    "PBP_WEBHOOKS",
    "PBP_DISCORD_APP_ID",
    "PBP_DISCORD_PUBLIC_KEY",
    "PBP_DISCORD_TOKEN",
    "PBP_DISCORD_API",
)
DISCORD_API = "https://discord.com/api/v10"
REPLY_KEY_LENGTH = 20
IMAP_PORTS = {"imap": 143, "imap+starttls": 143, "imaps": 993}
SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    database_url: str = ""
    base_url: str = ""
    smtp_url: str = ""
    mail_from: str = ""
    reply_address: str = ""
    imap_url: str = ""
    open_sign_up: bool = False
    private_webhooks: bool = False
    demo: bool = False
    discord_app_id: str = ""
    discord_public_key: str = ""
    discord_token: str = ""
    discord_api: str = DISCORD_API

    @property
    def maildir(self) -> Path:
        return self.data_dir / "mail"

    @property
    def sends_mail(self) -> bool:
        """The demo counts as sending, since it shows its mail on a page."""
        return bool(self.smtp_url or self.demo)

    @property
    def has_discord_bot(self) -> bool:
        """Whether pbp can call Discord unasked, as direct messages and new commands need."""
        return bool(self.discord_app_id and self.discord_public_key and self.discord_token)

    @property
    def is_on_postgres(self) -> bool:
        return self.database_url.startswith("postgres")

    def sender(self, site_url: str) -> str:
        host = urlsplit(site_url).hostname or ""
        domain = host if any(map(str.isalpha, host)) and ":" not in host else "localhost"
        return self.mail_from or self.reply_address or f"pbp@{domain}"


def read_settings(default_data_dir: Path | None = None) -> Settings:
    """The environment wins over the file, which is PBP_SETTINGS or pbp.env in the data folder."""
    given = {name: value for name in NAMES if (value := os.environ.get(name, "").strip())}
    folder = Path(given.get("PBP_DATA_DIR") or default_data_dir or user_data_path("pbp"))
    folder = folder.expanduser()
    if named := os.environ.get("PBP_SETTINGS"):
        given = _from_file(Path(named)) | given
    elif (folder / "pbp.env").is_file():
        given = _from_file(folder / "pbp.env") | given
    folder = Path(given.get("PBP_DATA_DIR", folder)).expanduser().absolute()
    if os.path.isfile(folder):  # noqa: PTH113 (Path's raises for a folder that is closed to us)
        raise Refusal(f"PBP_DATA_DIR must be a folder, and {folder} is a file.")
    return Settings(
        data_dir=folder,
        database_url=_url(given, "PBP_DATABASE_URL", ["postgresql", "postgres", "sqlite"]),
        base_url=_base_url(given),
        smtp_url=_url(given, "PBP_SMTP_URL", list(SMTP_PORTS)),
        mail_from=given["PBP_MAIL_FROM"] if _address(given, "PBP_MAIL_FROM") else "",
        reply_address=_reply_address(given),
        imap_url=_url(given, "PBP_IMAP_URL", list(IMAP_PORTS)),
        open_sign_up=_is_switched(given, "PBP_SIGN_UP", "invite", "open"),
        private_webhooks=_is_switched(given, "PBP_WEBHOOKS", "public", "anywhere"),
        discord_app_id=_shaped(given, "PBP_DISCORD_APP_ID", "[0-9]{1,20}", "a number"),
        discord_public_key=_shaped(
            given, "PBP_DISCORD_PUBLIC_KEY", "[0-9a-fA-F]{64}", "64 hexadecimal digits"
        ),
        discord_token=_shaped(given, "PBP_DISCORD_TOKEN", "[!-~]+", "the token alone, in one word"),
        discord_api=_url(given, "PBP_DISCORD_API", ["https", "http"]).rstrip("/") or DISCORD_API,
    )


def leave_out_unused_driver(settings: Settings) -> None:
    """Keeps peewee from importing psycopg, which saves memory. Call before importing peewee."""
    if not settings.is_on_postgres:
        sys.modules.setdefault("psycopg", None)  # type: ignore[arg-type]


def log_to_stderr() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")


def _from_file(path: Path) -> dict[str, str]:
    try:
        with path.open(encoding="utf-8-sig") as stream:
            lines = list(parse_stream(stream))
    except UnicodeDecodeError:
        raise Refusal(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    # Skipping a bad line could start pbp on the wrong database.
    # The message does not quote the line, since it may hold a password.
    if bad := next((line.original for line in lines if line.error), None):
        blank = bad.string.removesuffix(bad.string.lstrip()).count("\n")
        raise Refusal(
            f"{path}: line {bad.line + blank} is not NAME=value. Check its = and its quotes."
        )
    written = {line.key: line.value for line in lines if line.key}
    for name, value in written.items():
        if name.upper() not in NAMES:
            guess = nearest(name, NAMES)[0]
            raise Refusal(f"{path}: {quoted(name)} is not a setting. Did you mean {guess}?")
        if value is None:
            raise Refusal(f"{path}: {name} has no value. Write {name}=value.")
    return {name.upper(): value.strip() for name, value in written.items() if value}


def _url(given: dict[str, str], name: str, schemes: list[str]) -> str:
    """The value is never repeated in a message, since it may hold a password."""
    if name not in given:
        return ""
    try:
        url = urlsplit(given[name])
        url.port  # noqa: B018 (reading it is what checks it)
    except ValueError:
        raise Refusal(
            f"{name} has a bad host or port. In a password, write / as %2F and # as %23."
        ) from None
    if url.scheme not in schemes:
        raise Refusal(f"{name} must start with {listing([f'{s}://' for s in schemes], 'or')}.")
    if not url.hostname and name != "PBP_DATABASE_URL":
        raise Refusal(f"{name} names no host.")
    return url.scheme + given[name][len(url.scheme) :]


def _base_url(given: dict[str, str]) -> str:
    url = _url(given, "PBP_BASE_URL", ["https", "http"]).rstrip("/")
    if any(urlsplit(url)[2:]):
        raise Refusal("PBP_BASE_URL is a host with no path, like https://play.example.org.")
    return url


def _address(given: dict[str, str], name: str) -> str:
    address = parseaddr(given.get(name, ""))[1].lower()
    if name in given and not re.fullmatch(r"[\w!#$%&'*+/=?^`{|}~.-]+@[a-z0-9.-]+", address, re.A):
        raise Refusal(f"{name} must be an email address, not {quoted(given[name])}.")
    return address


def _reply_address(given: dict[str, str]) -> str:
    address = _address(given, "PBP_REPLY_ADDRESS")
    longest = 64 - len("+") - REPLY_KEY_LENGTH
    if "+" in address or len(address.partition("@")[0]) > longest:
        raise Refusal(
            f"PBP_REPLY_ADDRESS gets a +key added, so before its @ it has no + and at most "
            f"{longest} characters."
        )
    return address


def _shaped(given: dict[str, str], name: str, pattern: str, in_words: str) -> str:
    """The value is never repeated in a message, since it may be a token in the wrong place."""
    if name in given and not re.fullmatch(pattern, given[name]):
        raise Refusal(f"{name} must be {in_words}. Copy it again from Discord’s developer portal.")
    return given.get(name, "")


def _is_switched(given: dict[str, str], name: str, default: str, other: str) -> bool:
    if (typed := given.get(name, default).lower()) not in (default, other):
        raise Refusal(f"{name} must be {default} or {other}, not {quoted(typed)}.")
    return typed == other
