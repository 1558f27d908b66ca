"""The rules of play. Pure: no web, database, clock or randomness."""
