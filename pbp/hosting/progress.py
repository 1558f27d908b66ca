"""A progress bar, drawn only on a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click


def progress_bar(label: str, total: int) -> Any:
    return click.progressbar(
        length=total,
        label=label,
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
        update_min_steps=max(1, total // 1000),
    )


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[Iterable[Any]], Iterator[Any]]]:
    """Gives a function that counts the rows that pass through it."""
    with progress_bar(label, total) as bar:

        def counting(rows: Iterable[Any]) -> Iterator[Any]:
            for row in rows:
                yield row
                bar.update(1)

        yield counting
