"""Runs `dbt build` on a user's own project, in this process, with short progress lines in place of dbt's log."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.artifacts.schemas.run import RunExecutionResult
from dbt.cli.main import dbtRunner

from reconciler.build.compiler import forget_dbt_settings
from reconciler.build.plugin import Plugin
from reconciler.build.project import INSTALLED
from reconciler.build.schedule import Job
from reconciler.errors import ReconcilerError
from reconciler.progress import Meter, say


def build_with_dbt(job: Job, project: Path) -> None:
    """Unit tests and our development tests check code, not data, so they are left to a plain `dbt build`."""
    scratch, profiles = job.workspace.scratch, project if (project / "profiles.yml").is_file() else INSTALLED
    words = ["build", "--exclude-resource-type", "unit_test", "--exclude", "package:reconciler,tag:development"]
    words += ["--project-dir", str(project), "--profiles-dir", str(profiles), "--no-send-anonymous-usage-stats"]
    words += ["--target-path", str(scratch / "target"), "--log-path", str(scratch), "--no-write-json"]
    words += ["--log-level", "none", "--log-level-file", "info", "--no-use-colors", "--no-use-colors-file"]
    words += ["--full-refresh"] * job.full_refresh
    warnings: list[str] = []
    with _interruptible(), _given(job), chdir(project), Meter(say, "Building", 0, "steps") as meter:

        def report(event: Any) -> None:
            if event.info.name == "LogStartLine":
                meter.total = event.data.total
                meter.advance(1, f", {event.data.node_info.node_name}")
            elif event.info.name == "AdapterEventWarning" and event.data.name == "Reconciler":
                warnings.append(event.data.base_msg)

        outcome = dbtRunner(callbacks=[report]).invoke(words)
    if not outcome.success:
        results = outcome.result.results if isinstance(outcome.result, RunExecutionResult) else []
        causes = [f"{result.node.name}: {result.message}" for result in results if result.status in ("error", "fail")]
        raise ReconcilerError(
            "the build failed, so the marts are as they were before.\n"
            + "\n".join([*(causes or [str(outcome.exception)]), *warnings])
            + f"\ndbt's log is {scratch / 'dbt.log'}"
        )


@contextmanager
def _interruptible() -> Iterator[None]:
    """dbt catches Ctrl-C, and reports whatever went wrong in cancelling its queries instead."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return
    was_interrupted = False

    def note(number: int, frame: FrameType | None) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        usual(number, frame)

    signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if was_interrupted:
            raise KeyboardInterrupt


@contextmanager
def _given(job: Job) -> Iterator[None]:
    environment = dict(os.environ)
    forget_dbt_settings()
    os.environ["RECONCILER_WORKSPACE"] = str(job.workspace.root)
    Plugin.job = job
    try:
        yield
    finally:
        Plugin.job = None
        DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
        os.environ.clear()
        os.environ.update(environment)
