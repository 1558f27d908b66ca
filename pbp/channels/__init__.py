"""Ways of hearing from a game other than mail: webhooks and a calendar."""
