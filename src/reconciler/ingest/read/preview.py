"""Reads a file, or its start, into typed rows in memory, as a run would read it."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from reconciler.ingest.read.engine import engine
from reconciler.ingest.read.fields import text_schema, with_batch_id
from reconciler.ingest.read.files import FileReader
from reconciler.ingest.read.known import Known
from reconciler.ingest.read.typing import good_columns, rejected_rows, typed_rows
from reconciler.settings.reading import Reading


@dataclass(frozen=True)
class Preview:
    rows: list[dict[str, Any]]
    rejected: list[dict[str, Any]]
    incomplete_reason: str | None
    sequence_number: int | None
    next_page: str | None


def preview(
    path: Path,
    reading: Reading,
    limit: int,
    database: duckdb.DuckDBPyConnection | None = None,
    known: Known | None = None,
) -> Preview:
    reader = FileReader(path, path.name, reading, known)
    texts = text_schema(reading.kind).empty_table()
    for table in reader.tables():
        texts = pa.concat_tables([texts, table])
        if texts.num_rows > limit:
            break
    with nullcontext(database) if database else engine(threads=1) as connection:
        typed = typed_rows(connection, reading, with_batch_id(texts.slice(0, limit), 0))
    rows = [row for row in good_columns(typed).to_pylist() if not row["reason"]]
    rejected = rejected_rows(typed, reading.kind).to_pylist()
    return Preview(rows, rejected, reader.incomplete_reason, reader.sequence_number, reader.page.next_link)
