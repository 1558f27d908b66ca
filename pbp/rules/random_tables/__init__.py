"""Weighted random tables: reading one as people have it, and rolling on it."""
