import pytest
from support.site import DUEL


@pytest.fixture
def table(site):
    """The GM, Mira and Ruel."""
    return site.fight(DUEL)
