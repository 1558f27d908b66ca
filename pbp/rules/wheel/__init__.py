"""The Wheel, which keeps the time of a scene."""
