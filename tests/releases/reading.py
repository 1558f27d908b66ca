"""What people wrote and rolled, as each of them reads it through the API."""

import json

from support.site import Visitor

THREADS = (1, 2, 3, 4, 5)


def read_by(site, tokens):
    return {name: _read(Visitor(site, token=token)) for name, token in tokens.items()}


def _read(person):
    paths = ["/games/1", "/games/1/characters", "/games/1/notes", "/search?q=heron"]
    for thread in THREADS:
        paths += [f"/threads/{thread}{page}" for page in ("", "/posts", "/rolls", "/draft")]
    return {path: json.loads(person.api(path).text) for path in paths}
