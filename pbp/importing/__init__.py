"""Bringing a game in from Discord, from a mailing list, or from another pbp site."""
