"""Real parts for tests to use: a site, a mail server, the command."""
