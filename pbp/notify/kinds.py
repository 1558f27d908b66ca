"""Every kind of notice, and how it is sent. Its wording is in `reasons.py`."""

from pbp.common.value import Value


class Kind(Value, frozen=True):
    travels_alone: bool = False
    """Whether it gets a mail of its own. Otherwise it shares one with the person's other news."""
    is_held: bool = True
    """Whether it waits until quiet hours end."""
    is_digested: bool = True
    can_be_refused: bool = True
    """Whether turning a game's mail off stops it."""
    merges: bool = False
    """Whether a new one updates one that is queued and not yet tried, and adds no row."""
    leaves_a_record: bool = True
    """Whether a `Sent` row is kept. It is not where the address may have been erased."""


_WANTED_NOW = Kind(travels_alone=True, is_held=False)
_OFF_THE_RECORD = Kind(travels_alone=True, is_held=False, leaves_a_record=False)

KINDS = {
    "turn": Kind(),
    # A warning that came with tomorrow's digest could come after its deadline.
    "reminder": Kind(is_digested=False),
    "late": Kind(),
    "post": Kind(merges=True),
    "unseen": Kind(),
    "backlog": Kind(travels_alone=True, is_digested=False),
    "mention": Kind(),
    "aside": Kind(),
    "dealt": Kind(),
    "joined": Kind(),
    "admitted": Kind(),
    "skipped": Kind(),
    "ahead": Kind(),
    "skip_made": Kind(),
    "answered": Kind(),
    "set_aside": Kind(),
    "over": Kind(),
    # A GM hears of a pause whatever they have chosen, since someone may need them.
    "paused": Kind(is_digested=False, can_be_refused=False),
    "whisper": Kind(travels_alone=True),
    "game": Kind(travels_alone=True),
    # What they wrote is nowhere on the site, so this mail is a GM's only way to read it.
    "newcomer": Kind(travels_alone=True, can_be_refused=False),
    "answer": _WANTED_NOW,
    "sign_in": _WANTED_NOW,
    "address": _WANTED_NOW,
    "account": _OFF_THE_RECORD,
    "declined": _OFF_THE_RECORD,
    "invitation": _WANTED_NOW,
}

ONLY_POSTS = ("post", "unseen")
"""The kinds that bring new posts, and ask nothing."""
CAN_WAIT = {*ONLY_POSTS, "backlog", "mention", "aside", "admitted", "whisper", "game", "newcomer"}
"""No deadline depends on these kinds, so putting them off never delays notice of a turn."""
