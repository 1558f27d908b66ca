"""The base of every value that the rules hand out."""

import msgspec


class Value(msgspec.Struct, frozen=True, omit_defaults=True):
    """Stored as JSON without its defaults, so changing a default needs a migration."""
