"""Facts about the site as a whole, and clearing away what has expired."""

from pbp import clock
from pbp.settings import Settings
from pbp.store.database import writing
from pbp.store.people import Link, Session, SiteValue, Tally
from pbp.store.threads import Receipt


def remember_address(url: str) -> None:
    """So that a worker on its own can build links without being told the address."""
    with writing():
        SiteValue.insert(name="address", value=url).on_conflict(
            conflict_target=[SiteValue.name], preserve=[SiteValue.value]
        ).execute()


def site_address(settings: Settings) -> str:
    if settings.base_url:
        return settings.base_url
    served = SiteValue.get_or_none(SiteValue.name == "address")
    return served.value if served else "http://127.0.0.1:8000"


def sweep() -> None:
    for table in (Session, Link, Tally, Receipt):
        with writing():
            table.delete().where(table.expires_at < clock.now()).execute()
