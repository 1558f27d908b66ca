"""A link's address in the strict form that an EPUB requires."""

import re
from urllib.parse import quote, urlsplit

_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_HOST = re.compile(rf"(?:{_LABEL}\.)*(?=[a-z]){_LABEL}")
_MAILTO = re.compile(r"mailto:[\w.+-]+@[\w.-]+", re.ASCII)
_STRAY_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")


def strict_address(typed: str) -> str | None:
    """None if it would lead nowhere from a book, as a path on this site does."""
    if _MAILTO.fullmatch(typed):
        return typed
    try:
        url = urlsplit(typed)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError:
        return None
    if url.scheme not in ("http", "https") or not _HOST.fullmatch(host):
        return None
    path, query, fragment = (
        quote(_STRAY_PERCENT.sub("%25", each), safe="/?:@!$&'(),;=%+*")
        for each in (url.path, url.query, url.fragment)
    )
    place = f"{host}:{port}" if port else host
    return f"{url.scheme}://{place}{path}{query and f'?{query}'}{fragment and f'#{fragment}'}"
