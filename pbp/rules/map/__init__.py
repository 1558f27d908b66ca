"""A thread's map: its ground, its fog and who stands where."""
