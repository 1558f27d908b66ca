"""Writing a backup of one moment, while people go on posting."""

import gzip
import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from pbp import clock
from pbp.hosting.archive import Header, Table, header_line, is_backup, row_line
from pbp.hosting.engines import engine
from pbp.hosting.progress import progress
from pbp.rules.refusal import Refusal
from pbp.store.migrating import applied_migrations


def back_up(path: Path) -> Header:
    """It does not migrate, so a backup made just before an upgrade is of the old version."""
    _check_replaceable(path)
    try:
        with _whole_or_not_at_all(path) as file, _compressed(file) as stream:
            return _write(stream)
    except OSError as error:
        raise Refusal(f"{path} was not written: {error.strerror or error}.") from None


def _check_replaceable(path: Path) -> None:
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_backup(path))):
        raise Refusal(f"{path} exists and is not a backup. Name another file.")


def _write(stream: BinaryIO) -> Header:
    source = engine()
    with source.snapshot():
        if not (migrations := applied_migrations()):
            raise Refusal("This database holds no site. Check PBP_DATA_DIR and PBP_DATABASE_URL.")
        tables = [Table(name, source.columns(name), source.count(name)) for name in source.tables()]
        header = Header(made_at=clock.now(), migrations=migrations, tables=tables)
        stream.write(header_line(header))
        with progress("Backing up", header.rows) as counting:
            for table in tables:
                # A half-read table would keep the connection busy, and block the rollback.
                with closing(source.read(table)) as rows:
                    stream.writelines(map(row_line, counting(rows)))
    return header


def _compressed(file: BinaryIO) -> BinaryIO:
    # gzip is slow with many small writes, and gains little on text above this level.
    return io.BufferedWriter(gzip.GzipFile("", "wb", compresslevel=4, fileobj=file), 256 * 1024)


@contextmanager
def _whole_or_not_at_all(path: Path) -> Iterator[BinaryIO]:
    """A file that only its owner can read, which takes its name once it is safely on disk."""
    descriptor, partial = tempfile.mkstemp(".partial", f".{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
