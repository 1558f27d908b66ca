"""Sending to many places at once, so that a slow one holds up only itself."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor


class ParallelSender:
    """`due` gives the ids of the places that have something due. Each gets a thread of its own,
    which calls `send_next` until that returns False.
    """

    def __init__(
        self, due: Callable[[], Iterable[int]], send_next: Callable[[int], bool], at_once: int
    ) -> None:
        self._due, self._send_next = due, send_next
        self._pool = ThreadPoolExecutor(at_once)
        self._busy: dict[int, Future[None]] = {}
        self._stopped = threading.Event()

    def start_due(self) -> None:
        """Start sending, without waiting. Raises the errors of sends that ended since last time."""
        ended = [self._busy.pop(id) for id, each in list(self._busy.items()) if each.done()]
        for id in set(self._due()) - self._busy.keys():
            self._busy[id] = self._pool.submit(self._catch_up, id)
        for each in ended:
            each.result()

    def wait(self) -> None:
        """Wait for all that was started."""
        while self._busy:
            self._busy.popitem()[1].result()

    def close(self) -> None:
        """Lets the calls that are under way end, and starts no more."""
        self._stopped.set()
        self._pool.shutdown()

    def _catch_up(self, id: int) -> None:
        while not self._stopped.is_set() and self._send_next(id):
            pass
