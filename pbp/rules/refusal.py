"""The ways in which pbp says no."""


class Refusal(Exception):
    """Something that a person asked for cannot be done. The message tells them why."""


class Stale(Refusal):
    """A move was written for a situation that has passed."""
