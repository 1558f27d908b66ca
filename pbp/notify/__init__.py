"""Who is awaited, their clocks, and who is to be told what."""
