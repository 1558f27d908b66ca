"""Each reply key says where its mail's posts start, so that a bounce makes them news again."""

from typing import Any

from peewee import Database
from playhouse.migrate import SchemaMigrator, migrate


def up(migrator: Any, db: Database) -> None:
    db.execute_sql("ALTER TABLE reply_key ADD COLUMN told INTEGER")
    migrate(SchemaMigrator.from_database(db).drop_column("sent_notice", "told"))
