"""A game’s decks and random tables: keeping them, and what each person may see of them."""
