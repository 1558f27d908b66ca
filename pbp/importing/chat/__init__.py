"""Sources that hold only messages: Discord and mailing lists."""
