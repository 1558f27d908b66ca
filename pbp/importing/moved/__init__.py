"""pbp's own export. It is as untrusted as any other file."""
