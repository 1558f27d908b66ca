"""The geometry of the Wheel, which pages draw as SVG."""

from pbp.rules.geometry import ring_segment


def wheel(segments: int) -> list[str]:
    width = 360 / segments
    return [ring_segment(n * width, (n + 1) * width, 25, 48) for n in range(segments)]
