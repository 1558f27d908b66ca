import pytest
from support.site import DUEL


@pytest.fixture
def table(site):
    """The GM, Mira and Ruel of a game that has one thread."""
    return site.fight(DUEL)


@pytest.fixture
def gm(table):
    return table[0]
