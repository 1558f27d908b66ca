"""Decks of cards, and hands that are hidden."""
