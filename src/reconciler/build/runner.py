"""Runs `dbt build` on a workspace in this process, with short progress lines in place of dbt's log."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.artifacts.schemas.run import RunExecutionResult
from dbt.cli.main import dbtRunner

from reconciler.build.plugin import Plugin
from reconciler.build.project import PROJECT
from reconciler.errors import ReconcilerError
from reconciler.workspace import Workspace

PROGRESS_EVERY_S = 5


def run_dbt(workspace: Workspace, progress: Callable[[str], None], *, full_refresh: bool) -> None:
    """The caller holds the workspace's lock. Unit tests check code, not data, so they are left to `dbt build`."""
    words = ["build", "--exclude-resource-type", "unit_test", "--log-level", "none", "--no-write-json"]
    words += ["--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT), "--no-send-anonymous-usage-stats"]
    words += ["--target-path", str(workspace.scratch / "target"), "--log-path", str(workspace.scratch / "logs")]
    with _wrapped(workspace):
        outcome = dbtRunner(callbacks=[_reporter(progress)]).invoke(words + ["--full-refresh"] * full_refresh)
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise outcome.exception
    if not outcome.success:
        results = outcome.result.results if isinstance(outcome.result, RunExecutionResult) else []
        causes = [f"{result.node.name}: {result.message}" for result in results if result.status in ("error", "fail")]
        raise ReconcilerError(
            "the build failed, and the earlier marts stand.\n"
            + "\n".join(causes or [str(outcome.exception)])
            + f"\nThe full log is {workspace.scratch / 'logs' / 'dbt.log'}"
        )


@contextmanager
def _wrapped(workspace: Workspace) -> Iterator[None]:
    """dbt is told `.` from inside the workspace, so no character in its path can confuse the profile."""
    environment = dict(os.environ)
    os.environ["RECONCILER_WORKSPACE"] = "."
    Plugin.is_wrapped = True
    _remove_working_database(workspace)
    try:
        with chdir(workspace.root):
            yield
    finally:
        DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
        _remove_working_database(workspace)
        Plugin.is_wrapped = False
        os.environ.clear()
        os.environ.update(environment)


def _remove_working_database(workspace: Workspace) -> None:
    for file in workspace.scratch.glob("work.duckdb*"):
        file.unlink()


def _reporter(progress: Callable[[str], None]) -> Callable[[Any], None]:
    last = time.monotonic()

    def report(event: Any) -> None:
        nonlocal last
        if event.info.name == "LogStartLine" and time.monotonic() - last > PROGRESS_EVERY_S:
            last = time.monotonic()
            progress(f"Building: step {event.data.index} of {event.data.total}, {event.data.node_info.node_name}")

    return report
