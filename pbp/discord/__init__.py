"""The host's own Discord application: playing from Discord, and notices by direct message."""
