"""Sending whole posts to a Discord channel. `pbp/discord/` takes the answers."""
