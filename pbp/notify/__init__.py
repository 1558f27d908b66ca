"""Who is to be told what, and by which channel. The channels' own packages do the sending."""
