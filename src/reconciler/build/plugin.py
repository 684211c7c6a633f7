"""The dbt-duckdb plugin. When dbt connects, it loads new files and makes whatever dbt was not asked to run."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
from dbt import selected_resources
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.events.logging import AdapterLogger
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from reconciler.build.compiler import ParsedProject
from reconciler.build.database import cursor_of, startup_settings, tune
from reconciler.build.dbt_build import DbtBuild
from reconciler.build.schedule import Job
from reconciler.build.upkeep import check_store
from reconciler.errors import ReconcilerError
from reconciler.ingest.load.intake import take_in
from reconciler.settings.file import read_settings
from reconciler.workspace import Workspace, keep_private

log = AdapterLogger("Reconciler")

LOADING_COMMANDS = ("build", "run")
READING_COMMANDS = (*LOADING_COMMANDS, "test", "show", "seed", "snapshot", "freshness")


class Plugin(BasePlugin):
    job: Job | None = None  # given where one of Reconciler's commands has started dbt

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        keep_private()
        self.flags: Any = get_flags()  # type: ignore[no-untyped-call]
        self.held = ExitStack()
        with _explained():
            if not self.job and (self.flags.WHICH in READING_COMMANDS or "RECONCILER_WORKSPACE" in os.environ):
                self.held.enter_context(_workspace().locked())
            database = Path(creds.path)
            database.parent.mkdir(parents=True, exist_ok=True)
            config.update(startup_settings(database.parent.resolve() / "spill"))
        # dbt has opened its log before any plugin runs, and a database error can quote a value from a call.
        with suppress(OSError):
            log_file = Path(self.flags.LOG_PATH) / "dbt.log"
            log_file.chmod(log_file.stat().st_mode & ~0o007)

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        tune(conn)
        if self.flags.WHICH not in READING_COMMANDS:
            return
        with _explained():
            build = self._begin(cursor_of(conn))

        def make(key: str, sql: str, pre_hooks: str) -> str:
            """Returns what went wrong, if anything. DuckDB would wrap an exception in a traceback."""
            try:
                build.make(key, sql, pre_hooks)
            except (ReconcilerError, duckdb.Error) as error:
                return str(error)
            return ""

        def finish(statuses: str) -> str:
            build.finish(json.loads(statuses), log.info, log.warning)
            return "finished"

        functions: list[Callable[..., str]] = [make, finish]
        for function in functions:
            conn.create_function(f"reconciler_{function.__name__}", function, side_effects=True)

    def _begin(self, db: DuckDBPyConnection) -> DbtBuild:
        is_empty, full_refresh = (bool(getattr(self.flags, name, False)) for name in ("EMPTY", "FULL_REFRESH"))
        job = self.job or Job(_workspace(), read_settings(_workspace()), full_refresh)
        build = DbtBuild(job, ParsedProject(), set(selected_resources.SELECTED_RESOURCES), self.flags.WHICH, is_empty)
        if self.flags.WHICH in LOADING_COMMANDS and not is_empty and not self.job:
            check_store(job.workspace, full_refresh=job.full_refresh)
            take_in(job.workspace, job.settings, log.info)
        build.begin(db)
        return build


@contextmanager
def _explained() -> Iterator[None]:
    """dbt prints its own errors without a traceback."""
    try:
        yield
    except (ReconcilerError, OSError) as error:
        raise DbtRuntimeError(str(error)) from None


def _workspace() -> Workspace:
    if "RECONCILER_WORKSPACE" not in os.environ:
        raise ReconcilerError("Set RECONCILER_WORKSPACE to the workspace's folder. To make one: reconciler demo FOLDER")
    return Workspace.open(os.environ["RECONCILER_WORKSPACE"])
