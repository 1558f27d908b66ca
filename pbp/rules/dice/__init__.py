"""Dice: their notation, and the sealed seeds that they come from."""
