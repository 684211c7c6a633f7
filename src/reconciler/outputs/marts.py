"""Reading the published marts. A connection keeps seeing one publication, so no lock is taken."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from reconciler.build.resources import memory_limit
from reconciler.errors import ReconcilerError, UsageError
from reconciler.outputs.published import Archived, attach_marts
from reconciler.workspace import Workspace

Row = SimpleNamespace
Record = dict[str, Any]
# A CDR's time as its file has it, and the zone of that time. `batch` is the file's row of fct_load_batches.
_MACROS = """
    create temp macro file_offset(batch, utc) as list_filter(batch.utc_offsets, lambda o: o.from_at <= utc)[-1].minutes;
    create temp macro file_time(batch, utc) as
        coalesce(utc + to_minutes(file_offset(batch, utc)), timezone(batch.timezone, timezone('UTC', utc)));
    create temp macro offset_name(minutes) as
        'UTC' || if(minutes = 0, '', printf(
            '%s%02d:%02d', if(minutes < 0, '-', '+'), abs(minutes) // 60, abs(minutes) % 60
        ));
    create temp macro file_zone(batch, utc) as coalesce(offset_name(file_offset(batch, utc)), batch.timezone)
"""


@contextmanager
def open_marts(
    workspace: Workspace, archived: Mapping[str, Archived] = {}, file: Path | None = None
) -> Iterator[DuckDBPyConnection]:
    """Temporary tables can be made. `file` is for a draft, and `archived` adds days to partitioned models."""
    if not (file := file or workspace.marts).exists():
        raise UsageError(f"There are no marts yet. Build them first: {workspace.run_command}")
    with TemporaryDirectory() as spill:
        config: dict[str, Any] = {
            "memory_limit": f"{memory_limit()}B",
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
            "enable_external_file_cache": False,
        }
        try:
            with duckdb.connect(config=config) as db:
                db.execute("set enable_progress_bar = false")
                db.execute(_MACROS)
                attach_marts(db, file, workspace, archived)
                yield db
        except duckdb.OutOfMemoryException:
            raise ReconcilerError(
                "There is not enough memory to read this much. Set RECONCILER_MEMORY higher."
            ) from None
        except (duckdb.IOException, duckdb.CatalogException, duckdb.BinderException) as error:
            raise ReconcilerError(
                f"The marts cannot be read: {str(error).splitlines()[0]}\n"
                f"If Reconciler was upgraded or files were lost, first run: {workspace.run_command}"
            ) from None


def rows(marts: DuckDBPyConnection, query: str, parameters: object = None) -> Iterator[Row]:
    """Streams. Finish with one query's rows before starting another."""
    result = marts.execute(query, parameters)
    names = [column[0] for column in result.description]
    while batch := result.fetchmany(2048):
        yield from (Row(**dict(zip(names, values, strict=True))) for values in batch)


def all_rows(marts: DuckDBPyConnection, query: str, **parameters: object) -> list[Record]:
    return [vars(row) for row in rows(marts, query, parameters)]
