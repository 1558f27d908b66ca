"""The part of a GM's export from which another site rebuilds the game."""
