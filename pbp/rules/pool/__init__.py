"""The d6 pool fight."""
