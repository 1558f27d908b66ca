"""Reading decks and roll logs as their players would."""

import msgspec

from pbp.rules.dice.log import RollLog, first_fault


def deck(person, name="standard"):
    return next(each for each in person.api("/games/1/decks").json if each["name"] == name)


def log_of(person, thread=1):
    return person.api(f"/threads/{thread}/rolls").json


def fault_in(log):
    return first_fault(msgspec.convert(log, RollLog))


def refusal(person, text, thread=1):
    return person.api(f"/threads/{thread}/posts", {"text": text}).json["error"]


def scene(gm, **more):
    return gm.api("/games/1/threads", {"title": "The inn", "text": "Dusk."} | more).json["id"]
