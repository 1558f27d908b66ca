"""The worker's job. What reads files is loaded only once there is one to read."""

from pbp.common import clock
from pbp.store.tables.imports import Import


def work_on_due_imports() -> None:
    due = Import.select(Import.id, Import.game).where(Import.due_at <= clock.now())
    for batch in list(due.order_by(Import.due_at)):
        from pbp.importing.running import work_on

        work_on(batch)
