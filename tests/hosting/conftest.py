import pytest

from pbp.settings import Settings


@pytest.fixture
def settings(tmp_path, smtp, database_url):
    return Settings(tmp_path / "data", database_url, smtp_url=smtp.url)
