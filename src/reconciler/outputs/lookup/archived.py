"""Adds the priced calls of a period's archived days to the marts."""

import shlex
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from duckdb import DuckDBPyConnection

from reconciler.checksums import confirmed
from reconciler.ledger import read_ledger
from reconciler.ledger.archived import ArchivedFile, archived_files
from reconciler.outputs.lookup.period import Period
from reconciler.outputs.marts import open_marts
from reconciler.workspace import Workspace

CALLS = "int_calls_priced"


@contextmanager
def with_archive(workspace: Workspace, period: Period | None) -> Iterator[tuple[DuckDBPyConnection, dict[date, str]]]:
    """The marts with the period's archived calls, and by day the reason why any of those could not be read."""
    files, unsearched = _find(workspace, period) if period else ({}, {})
    with open_marts(workspace, {CALLS: files}) as marts:
        # A few pages of each column are wanted, and reading ahead would fetch them all.
        marts.execute("set parquet_metadata_cache = true; set disable_parquet_prefetching = true")
        yield marts, unsearched


def _find(workspace: Workspace, period: Period) -> tuple[dict[Path, date], dict[date, str]]:
    with read_ledger(workspace) as ledger:
        cycles = dict(ledger.execute("select day, cycle from archived_days"))
        # A vendor's clock can put a record on the day before or after.
        files = [file for file in archived_files(workspace, ledger, *period.days(margin=1)) if file.model == CALLS]
    with ThreadPoolExecutor(4) as pool:
        faults = dict(zip(files, pool.map(_fault, files), strict=True))
    unsearched = {
        file.day: f"cycle {cycles[str(file.day)]} is archived and was not searched, because {file.folder} {fault}. "
        f"Mount it, or: reconciler restore {shlex.quote(str(workspace.root))} {cycles[str(file.day)]} --from FOLDER"
        for file, fault in faults.items()
        if fault
    }
    return {file.location: file.day for file, fault in faults.items() if not fault}, unsearched


def _fault(file: ArchivedFile) -> str | None:
    try:
        if confirmed(file.location, file.sha256):
            return None
        return "has a damaged file" if file.location.exists() else "is not all there"
    except OSError as error:
        return f"cannot be read ({error.strerror})"
