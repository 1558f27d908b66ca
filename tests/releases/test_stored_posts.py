"""Posts that 0.2.0 stored are told truly. It played a duel with an amendment, and one round."""

import gzip
from pathlib import Path

from support.servers import opened
from support.site import Site, Visitor

from pbp.accounts import keys
from pbp.settings import Settings
from pbp.store.locks import writing
from pbp.store.migrating import migrate
from pbp.store.tables.accounts import Account

STORED = Path(__file__).with_name("posts-of-0.2.0.sqlite3.gz")


def test_they_are_credited_and_marked_as_new_ones_are(tmp_path, noon):
    (tmp_path / "pbp.sqlite3").write_bytes(gzip.decompress(STORED.read_bytes()))
    settings = Settings(tmp_path, base_url="http://localhost")
    with opened(settings):
        migrate()
        gm = Visitor(Site(settings, None))
        with writing():
            gm.client.set_cookie("pbp", keys.open_session(Account.get_by_id(1), "browser"))
        story = gm.get("/threads/1/story").text
        assert "Ruel’s gamble fails. Mira I still am." in story
        assert "Victory" not in story
        thread = gm.get("/threads/1").soup
        assert "Victory for Ruel." in [each.text for each in thread.select("#post-5 del")]
        assert not thread.select("#post-5 .thrown")
        gm.write("/undo")
        assert "Victory for Ruel." in gm.get("/threads/1/story").text
        story = gm.get("/threads/2/story").text
        assert "The world Mira takes out Ruel." in story
        assert "Ruel did not survive." in story
