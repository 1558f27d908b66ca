"""What pbp keeps: the tables, the connection and the lock."""
