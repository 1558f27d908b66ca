"""Reading TOML as people's editors save it."""

import re
import tomllib
from typing import Any

from pbp.rules.refusal import Refusal

_MOST_KEY_PARTS = 8
# The closing quotes are optional, so that a string left open is scanned once and not again.
_TEXT = (
    r'"{3}(?:[^"\\]++|\\[\s\S]|"{1,2}+(?!"))*+"{0,5}'
    r"|'{3}(?:[^']++|'{1,2}+(?!'))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
_TEXT_OR_TRUTH = re.compile(rf"{_TEXT}|(=[ \t]*+(?i:true|false)\b)")
_DEEP_KEY = re.compile(rf"(?:\.[\w \t-]++){{{_MOST_KEY_PARTS}}}")


def read_toml(content: bytes) -> dict[str, Any]:
    text = _decoded(content)
    # tomllib takes quadratic time and memory over a key of very many parts.
    if _DEEP_KEY.search(re.sub(_TEXT, "_", text)):
        raise Refusal(f"A key in this file has more than {_MOST_KEY_PARTS} parts between dots.")
    try:
        return tomllib.loads(_TEXT_OR_TRUTH.sub(_in_lower_case, text))
    except RecursionError:
        raise Refusal("This is not valid TOML: its brackets go too deep.") from None
    except ValueError as error:
        raise Refusal(f"This is not valid TOML: {_briefly(str(error))}.") from None


def _decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("This is not UTF-8 text. Save the fight file as UTF-8.") from None


def _in_lower_case(found: re.Match[str]) -> str:
    return found[0].lower() if found[1] else found[0]


def _briefly(message: str) -> str:
    """tomllib quotes a key whole, however long. The line and column come last."""
    return message if len(message) <= 200 else f"{message[:120]}…{message[-60:]}"
