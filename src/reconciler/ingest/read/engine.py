"""The in-memory DuckDB in which rows are typed, sorted and compared on their way in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import duckdb

from reconciler.errors import ReconcilerError


@contextmanager
def engine(scratch: Path | None = None, **settings: str | int) -> Iterator[duckdb.DuckDBPyConnection]:
    """What does not fit in memory goes to the `scratch` folder."""
    if scratch:
        scratch.mkdir(parents=True, exist_ok=True)
        settings["temp_directory"] = str(scratch / f"load-spill-{uuid4().hex}")
    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False, "memory_limit": "1GiB", **settings}) as db:
            yield db.execute("set enable_progress_bar = false")
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise ReconcilerError(f"Loading stopped. Check free disk and memory, then run again. {error}") from error
