import pytest
from support.site import DUEL


@pytest.fixture
def table(site):
    """The GM, Mira and Ruel of a game that has one thread."""
    return site.fight(DUEL)


@pytest.fixture
def gm(table):
    return table[0]


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """On a slow machine, a request would leave its import to a worker, which uses up other ids."""
    monkeypatch.setattr("pbp.web.games.importing._MOST_WAITED", 600)
