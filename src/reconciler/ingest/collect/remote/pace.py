"""Limits how long a server may take. A socket's timeout cannot, since each byte that trickles in resets it."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from threading import Event, Thread
from typing import TypeVar

from reconciler.ingest.collect.sources import SlowPlaceError

PATIENCE_S = 30.0
LEAST_BYTES = 32 << 10  # in that time
NAME_BYTES = 1 << 10  # what a name in a listing counts as
LONGEST_VISIT_S = 2 * 3600.0

T = TypeVar("T")


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike a pool's, this thread does not keep the process from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


class Pace:
    """Of one visit to one server. Once a step is given up, so is the visit."""

    def __init__(self, stopping: Event) -> None:
        self._stopping, self._is_given_up = stopping, False
        self._ends_at, self._patience_s = time.monotonic() + LONGEST_VISIT_S, PATIENCE_S
        self._renew()

    def _renew(self) -> None:
        self._due_at, self._bytes = time.monotonic() + self._patience_s, 0

    def advance(self, size: int) -> None:
        """A step calls this as data comes, and is ended by it if nobody waits any longer."""
        if self._is_given_up or self._stopping.is_set():
            raise CancelledError
        self._bytes += size
        if self._bytes >= LEAST_BYTES:
            self._renew()

    def step(self, work: Callable[[], T], patience_s: float | None = None) -> T:
        self._patience_s = patience_s or PATIENCE_S
        self._renew()
        future = in_background(work)
        while not wait([future], timeout=0.1).done:
            self.advance(0)
            if (now := time.monotonic()) > min(self._due_at, self._ends_at):
                self._is_given_up = True
                least = f"{LEAST_BYTES >> 10} KiB"
                raise SlowPlaceError(
                    f"it was still sending after the limit of {LONGEST_VISIT_S / 3600:g} hours"
                    if now > self._ends_at
                    else f"it is too slow: in {self._patience_s:g} s it neither finished nor sent {least}"
                )
        return future.result()
