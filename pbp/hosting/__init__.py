"""The host's tools: backups, restores, the doctor and getting people back in."""
