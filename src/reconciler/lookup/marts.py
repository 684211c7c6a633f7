"""One publication of the marts. It stays the same for as long as it is open, whatever a build publishes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import duckdb

from reconciler.errors import ReconcilerError, UsageError
from reconciler.workspace import Workspace

Row = dict[str, Any]


@contextmanager
def open_marts(workspace: Workspace) -> Iterator[duckdb.DuckDBPyConnection]:
    if not workspace.marts.exists():
        raise UsageError(f"Nothing is published yet, so there is no data to search: reconciler run {workspace.root}")
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "enable_external_file_cache": False,
        "temp_directory": "",
    }
    try:
        with duckdb.connect(workspace.marts, read_only=True, config=config) as db:
            # A look-up wants a few pages of each column, and reading ahead would fetch them all.
            db.execute("set parquet_metadata_cache = true; set disable_parquet_prefetching = true")
            yield db
    except (duckdb.IOException, duckdb.CatalogException, duckdb.BinderException) as error:
        cause = str(error).splitlines()[0]
        raise ReconcilerError(
            f"Cannot read the marts ({cause}). To mend them: reconciler run {workspace.root}"
        ) from None


@contextmanager
def read_ledger(workspace: Workspace) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{workspace.ledger.as_uri()}?mode=ro", uri=True, timeout=60)) as ledger:
            ledger.row_factory = sqlite3.Row
            yield ledger
    except sqlite3.Error as error:
        raise ReconcilerError(f"Cannot read the ledger {workspace.ledger}: {error}") from None


def rows(db: duckdb.DuckDBPyConnection, query: str, **parameters: object) -> list[Row]:
    result = db.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
