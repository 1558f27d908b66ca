"""The colours of drawn pictures. They are middle tones, which suit both themes."""

Colour = tuple[int, int, int]

NEUTRAL, GOLD = (143, 131, 109), (196, 143, 38)
_SIDES = ((46, 140, 163), (208, 92, 56), (135, 110, 196), (122, 146, 50))


def side_colour(side: int) -> Colour:
    return _SIDES[side % len(_SIDES)]
