"""Email, going out and coming in."""

MOST_BYTES = 25 * 1024 * 1024
"""The largest message that is read."""
