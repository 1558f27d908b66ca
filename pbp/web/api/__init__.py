"""The JSON API. It shows each caller only what their page would."""

from pbp.web.api import games, library, me, posts, threads
from pbp.web.api.routing import routes

__all__ = ["games", "library", "me", "posts", "routes", "threads"]
