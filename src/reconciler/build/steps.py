"""Runs compiled nodes in the working database, each after those that it reads."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from graphlib import TopologicalSorter

import duckdb
from duckdb import DuckDBPyConnection

from reconciler.build.database import cursor_of
from reconciler.build.project import Project
from reconciler.errors import ReconcilerError

THREADS = 2


class StepError(ReconcilerError):
    def __init__(self, name: str, cause: object) -> None:
        super().__init__(f"the build failed, so the marts are as they were before.\n{name}: {cause}")
        self.name, self.detail = name, f"{name}: {cause}"


def run_in_order(
    db: DuckDBPyConnection, project: Project, keys: Iterable[str], step: Callable[[DuckDBPyConnection, str], None]
) -> None:
    """Stops at the first failure, or at Ctrl-C."""
    wanted = set(keys)
    order = TopologicalSorter({key: wanted.intersection(project.nodes[key].parents) for key in sorted(wanted)})
    order.prepare()
    cursors: list[DuckDBPyConnection] = []
    stopped = threading.Event()

    def run(key: str) -> str:
        try:
            with cursor_of(db) as cursor:
                cursors.append(cursor)
                if not stopped.is_set():
                    step(cursor, key)
        except duckdb.Error as error:
            raise StepError(project.nodes[key].name, error) from None
        return key

    running: set[Future[str]] = set()
    with ThreadPoolExecutor(THREADS) as pool:
        try:
            while order.is_active():
                running |= {pool.submit(run, key) for key in order.get_ready()}
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                order.done(*(future.result() for future in finished))
        finally:
            stopped.set()
            while running:
                for cursor in cursors:
                    with suppress(duckdb.ConnectionException):
                        cursor.interrupt()
                running = wait(running, timeout=0.1).not_done
