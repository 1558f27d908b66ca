"""Web Push: the channel that reaches a phone's lock screen."""
