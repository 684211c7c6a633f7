"""Spreads extraction and shards over Dask workers that see the workspace at the same path."""

import os
import pickle
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from typing import Any

from reconciler.build.project import fingerprint_of_files
from reconciler.build.resources import LEAST_BUDGET, memory_budget
from reconciler.build.session import Session
from reconciler.build.shards import Built, Shard
from reconciler.errors import ReconcilerError, UsageError
from reconciler.workspace import Workspace, keep_private

WAIT_S = 30
PASSED_ON = ("RECONCILER_MEMORY",)
WORKER = [sys.executable, "-P", "-m", "reconciler.build.worker"]


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    def count(self) -> int:
        return max(1, int(sum(self._client.nthreads().values())))

    @property
    def executor(self) -> Executor:
        executor: Executor = self._client.get_executor(pure=False)
        return executor

    def build(self, session: Session, shards: list[Shard]) -> Iterator[Built]:
        from distributed import as_completed

        passed = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        # As bytes, because Dask would take a shard's tuples for tasks of its own.
        common = pickle.dumps((session.workspace, session.settings, session.project, session.manifest))
        tasks = [pickle.dumps(shard) + common for shard in shards]
        futures = self._client.map(_run_in_subprocess, tasks, environment=passed, pure=False)
        for future in as_completed(futures):  # type: ignore[no-untyped-call]
            yield future.result()


@contextmanager
def connect(address: str, workspace: Workspace, progress: Callable[[str], None]) -> Iterator[Cluster]:
    """TLS is set up through Dask's own configuration."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError("--scheduler needs Dask. Install Reconciler with its `cluster` extra.") from None
    try:
        client: Any = Client(address, timeout=WAIT_S)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise ReconcilerError(f"Cannot reach the scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_S)
        except TimeoutError:
            raise ReconcilerError(f"The scheduler at {address} has no workers.") from None
        with _locked_database(workspace) as locked:
            problems = client.run(_problem, str(workspace.settings_file), fingerprint_of_files(), locked)
        for worker, problem in problems.items():
            if problem:
                raise ReconcilerError(f"The worker at {worker} {problem}.")
        cluster = Cluster(client)
        progress(f"Workers: {cluster.count()}")
        try:
            yield cluster
        except KilledWorker as error:
            raise ReconcilerError(f"The workers keep stopping. They may need more memory. {error}") from None


@contextmanager
def _locked_database(workspace: Workspace) -> Iterator[str]:
    file = workspace.scratch / "lock-test.sqlite"
    with closing(sqlite3.connect(file)) as database:
        database.execute("begin exclusive")
        yield str(file)
    file.unlink()


def _problem(settings_file: str, code: str, locked_database: str) -> str | None:
    keep_private()
    if not os.access(settings_file, os.R_OK):
        return f"cannot read {settings_file}. All machines need the workspace at the same path"
    if fingerprint_of_files() != code:
        return "has other models or another version of DuckDB. Install the same release on all machines"
    with closing(sqlite3.connect(locked_database, timeout=0)) as database:
        try:
            database.execute("begin exclusive")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                return None
    return "does not see this machine's SQLite locks, which guard the ledger. Mount the workspace with locking on"


def _run_in_subprocess(task: bytes, environment: dict[str, str]) -> Built:
    """Each shard gets a process, which the kernel can kill without its worker. With less memory, DuckDB spills."""
    environment = os.environ | environment
    budget = memory_budget(environment)
    for share in (1, 2, 4):
        environment["RECONCILER_MEMORY"] = f"{max(budget // share, LEAST_BUDGET) >> 20}MiB"
        child = subprocess.run(WORKER, input=task, capture_output=True, env=environment)
        if child.returncode == 0:
            built: Built = pickle.loads(child.stdout)
            return built
        if child.returncode > 0:  # it failed, where the kernel's answer to a lack of memory is a signal
            said = child.stderr.decode(errors="replace").strip()
            raise ReconcilerError(said[-4000:] or f"A slice's process ended with status {child.returncode}.")
    raise ReconcilerError(
        f"A slice was killed three times by signal {-child.returncode}, the last with "
        f"{environment['RECONCILER_MEMORY']} of memory. Give the workers more, or lower RECONCILER_SLICE_RECORDS."
    )
