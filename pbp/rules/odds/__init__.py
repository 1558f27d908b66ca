"""The forecast: who is likely to win a fight, and how long it will take."""
