"""Takes rows in any order and makes a Parquet file of each period's, in bounded memory."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from reconciler.ingest.read.engine import engine
from reconciler.sql import read_parquet

MEMORY = "256MiB"
ROWS_IN_A_GROUP = 20_000


class Part(NamedTuple):
    period: str
    path: Path
    rows: int
    hashes: int


class Spool:
    def __init__(self, folder: Path, names: list[str], database: duckdb.DuckDBPyConnection) -> None:
        self._folder, self.database, self.rows = folder, database, 0
        self._schema = pa.schema([(name, pa.string()) for name in names])
        cells = [(f"cell_{index}", pa.string()) for index in range(len(names))]
        self._spooled = pa.schema([("period", pa.string()), ("arrival", pa.int64()), ("hash", pa.int64()), *cells])

    def fill(self, blocks: Iterator[Sequence[Sequence[Any]]]) -> Iterator[int]:
        """Each block has the columns of some rows: period, hash and cells. Yields its size in bytes."""
        with pq.ParquetWriter(self._folder / "rows", self._spooled, write_statistics=False) as writer:
            for periods, *columns in blocks:
                arrivals = np.arange(self.rows, self.rows + len(periods))
                writer.write(batch := pa.record_batch([periods, arrivals, *columns], schema=self._spooled))
                self.rows += len(periods)
                yield batch.nbytes

    def parts(self, notes: Callable[[str], dict[str, str]]) -> list[Part]:
        """Rows keep the server's order, mostly that in which they were written. A period's `notes` go in its file."""
        parts = []
        for period, runs in groupby(self._runs(), key=lambda run: run["period"][0].as_py()):
            path, totals = self._folder / f"{period}.parquet", Counter[str]()
            schema = self._schema.with_metadata(notes(period))
            with pq.ParquetWriter(path, schema, compression="zstd") as writer:
                for run in runs:
                    writer.write(pa.record_batch(run.columns[3:], schema=schema))
                    totals.update(rows=run.num_rows, hashes=sum(run["hash"].to_pylist()))
            parts.append(Part(period, path, totals["rows"], totals["hashes"]))
        return parts

    def _runs(self) -> Iterator[pa.RecordBatch]:
        in_order = self.database.sql(f"from {read_parquet([self._folder / 'rows'])} order by period, arrival")
        for batch in in_order.to_arrow_reader(ROWS_IN_A_GROUP):
            start = 0
            for end in pc.run_end_encode(batch["period"]).run_ends.to_pylist():
                yield batch.slice(start, end - start)
                start = end

    def empty_part(self, period: str, notes: dict[str, str]) -> Part:
        pq.write_table(self._schema.with_metadata(notes).empty_table(), path := self._folder / f"empty-{period}")
        return Part(period, path, 0, 0)

    def with_lines_of(self, earlier: Path, lines: list[int], part: Part) -> Path:
        """The part's file, with those rows of an earlier one before its own. No column of either is lost."""
        with pq.ParquetFile(earlier) as old, pq.ParquetFile(part.path) as new:
            schema, path = pa.unify_schemas([new.schema_arrow, old.schema_arrow]), part.path.with_suffix(".joined")
            wanted = np.isin(np.arange(old.metadata.num_rows), lines)
            with pq.ParquetWriter(path, schema, compression="zstd") as writer:
                for rows in old.iter_batches(ROWS_IN_A_GROUP):
                    writer.write(_widened(rows.filter(wanted[: rows.num_rows]), schema))
                    wanted = wanted[rows.num_rows :]
                for rows in new.iter_batches(ROWS_IN_A_GROUP):
                    writer.write(_widened(rows, schema))
        return path


def _widened(rows: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    absent = pa.nulls(rows.num_rows, pa.string())
    return pa.record_batch(
        [rows[name] if name in rows.schema.names else absent for name in schema.names], schema=schema
    )


@contextmanager
def spool_in(folder: Path, names: list[str]) -> Iterator[Spool]:
    try:
        with engine(folder, memory_limit=MEMORY, threads=1) as database:  # each thread would need its share of memory
            yield Spool(folder, names, database)
    finally:
        shutil.rmtree(folder)
