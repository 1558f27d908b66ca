"""A random table as JSON, for the API and for exports."""

from typing import Annotated

from msgspec import Meta, Struct

from pbp.cards_and_tables.random_tables import table_of
from pbp.rules.random_tables.table import Entry
from pbp.store.tables.cards_and_tables import StoredTable


class TableName(Struct):
    id: int
    name: str
    shared: bool


class SeenTable(TableName):
    text: Annotated[str, Meta(description="As it was typed.")]
    dice: str
    entries: tuple[Entry, ...]
    key: Annotated[str, Meta(description="With the entries, it gives the seal in the roll log.")]


def name_of(row: StoredTable) -> TableName:
    return TableName(row.id, row.name, bool(row.is_shared))


def seen_table(row: StoredTable) -> SeenTable:
    entries = table_of(row).entries
    return SeenTable(
        row.id, row.name, bool(row.is_shared), row.text, entries.dice, entries.rows, row.secret
    )
