"""The Winning-O-Meter duel."""
