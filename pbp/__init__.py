"""pbp: a play-by-post forum and email engine for tabletop fights."""
