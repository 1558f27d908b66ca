"""The stylesheets and scripts. A system's `static/` files are added to those of the same name."""

import hashlib
from functools import cache

from pbp.folders import STATIC, SYSTEM_FOLDERS
from pbp.rules.systems import SYSTEMS

_HIDE_OTHERS_FIELDS = "".join(
    f".setup:has([name=system][value={name}]:checked) .by-system:not(.for-{name}) "
    "{ display: none; }\n"
    for name in (*SYSTEMS, "wheel")
)
_HIDE_NO_FORECAST = "".join(
    f".setup:has([name=system][value={name}]:checked) #forecast {{ display: none; }}\n"
    for name, system in SYSTEMS.items()
    if not system.forecasting
)


@cache
def static_files() -> dict[str, bytes]:
    files = {file.name: file.read_bytes() for file in STATIC.iterdir()}
    files["setup.css"] += (_HIDE_OTHERS_FIELDS + _HIDE_NO_FORECAST).encode()
    for name in SYSTEMS:
        for file in (SYSTEM_FOLDERS / name / "static").glob("*"):
            files[file.name] += b"\n" + file.read_bytes()
    return files


@cache
def static_urls() -> dict[str, str]:
    """An address changes with its file, so browsers may keep each for good."""
    return {
        name: f"/static/{name}?v={hashlib.sha256(content).hexdigest()[:10]}"
        for name, content in static_files().items()
    }
