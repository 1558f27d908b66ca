"""A fight's opening: the post that begins it. The GM writes it, and a button adds the verb."""

import re

_BEGIN = re.compile(r"^ */begin *\r?$\s*", re.I | re.M)


def with_begin(opening: str) -> str:
    """/begin comes first, so that the opening can hold an NPC's first move."""
    return f"/begin\n\n{without_begin(opening)}".rstrip()


def without_begin(text: str) -> str:
    return _BEGIN.sub("", text)
