"""The working database of a build."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa
from duckdb import DuckDBPyConnection

from reconciler.build.resources import memory_limit
from reconciler.errors import ReconcilerError
from reconciler.sql import JOIN_REORDERING, identifier, literal
from reconciler.workspace import Workspace

ENGINE_SETTINGS = {
    "timezone": "UTC",
    "disabled_optimizers": JOIN_REORDERING,
    # With no size estimates, every input looks small enough for a nested loop.
    "asof_loop_join_threshold": "0",
    "nested_loop_join_threshold": "0",
    # The working tables are written once and read a few times.
    "force_compression": "uncompressed",
    "partitioned_write_flush_threshold": "65536",
    "enable_external_file_cache": "false",
}


def startup_settings(spill: Path) -> dict[str, Any]:
    return {
        "autoinstall_known_extensions": False,
        "memory_limit": f"{memory_limit()}B",
        "block_allocator_memory": f"{memory_limit()}B",  # reuses memory between queries, where it would be given back
        "preserve_insertion_order": False,
        "temp_directory": str(spill),
    }


def tune(db: DuckDBPyConnection) -> None:
    for name, value in ENGINE_SETTINGS.items():
        db.execute(f"set global {name} = {literal(value)}")


@contextmanager
def in_memory(workspace: Workspace) -> Iterator[DuckDBPyConnection]:
    """What does not fit spills into the workspace."""
    (builds := workspace.scratch / "builds").mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=builds) as spill, duckdb.connect(config=startup_settings(Path(spill))) as db:
            tune(db)
            yield db.execute("set enable_progress_bar = false")
    except duckdb.Error as error:
        raise ReconcilerError(f"the build failed, so the marts are as they were before.\n{error}") from None


def cursor_of(db: DuckDBPyConnection) -> DuckDBPyConnection:
    """For one thread."""
    return db.cursor().execute("set enable_progress_bar = false")


def create_table(db: DuckDBPyConnection, name: str, columns: dict[str, str], rows: Iterable[Sequence[object]]) -> None:
    values = [[None if value is None else str(value) for value in row] for row in rows]
    text = pa.table({column: pa.array([row[i] for row in values], pa.string()) for i, column in enumerate(columns)})
    casts = ", ".join(f"{identifier(column)}::{kind} as {identifier(column)}" for column, kind in columns.items())
    db.register("text_rows", text)
    db.execute(f"create or replace table {name} as select {casts} from text_rows")
    db.unregister("text_rows")
