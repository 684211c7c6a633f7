"""Shows dbt the raw store, opening only the files of calls that a build needs."""

import sqlite3
from collections.abc import Callable
from datetime import date
from pathlib import Path

from duckdb import DuckDBPyConnection

from reconciler.build.database import create_table
from reconciler.build.days import VendorDay, batch_days
from reconciler.ingest.load.readings import is_by_these_readers
from reconciler.ledger.archived import Span, days_in
from reconciler.records import RAW_COLUMNS, TARIFF_KINDS
from reconciler.sql import literal, no_rows, read_parquet
from reconciler.workspace import Workspace


def create_raw_views(
    db: DuckDBPyConnection, workspace: Workspace, ledger: sqlite3.Connection, cleaned: set[VendorDay]
) -> None:
    wanted = [(vendor or None, day) for vendor, day in cleaned]
    create_table(db, "build.days_to_clean", {"vendor": "varchar", "day": "date"}, wanted)
    shares = batch_days(ledger) if cleaned else []
    touched = {batch["batch_id"] for day, batch in shares if day in cleaned}
    days, away = {day for _, day in cleaned}, days_in(ledger, "away")
    of_touched = {
        (batch["load_id"], day) for (_, day), batch in shares if batch["batch_id"] in touched and day not in away
    }

    for dataset, columns in RAW_COLUMNS.items():
        rows = _rows(workspace, ledger, dataset, lambda _, day: day in days)
        query = f"{rows} where batch_id in (select batch_id from ledger.batches where status = 'loaded')"
        if "day" in columns:
            query += """ and exists (
                from build.days_to_clean as wanted
                where wanted.day = raw.day and wanted.vendor is not distinct from raw.vendor)"""
            rows = _rows(workspace, ledger, dataset, lambda load_id, day: (load_id, day) in of_touched)
            whole = f"{rows} where batch_id in (select unnest({sorted(touched)}::integer[]))"
            db.execute(f"create or replace view raw.whole_{dataset} as {whole}")
        db.execute(f"create or replace view raw.{dataset} as {query}")


def create_tariff_views(db: DuckDBPyConnection, vendors: set[str]) -> None:
    """What source() gives the models of the phase `tariffs`."""
    wanted = f"vendor in ({', '.join(map(literal, sorted(vendors)))}) or vendor is null" if vendors else "false"
    for kind in TARIFF_KINDS:
        db.execute(f"create or replace view tariffs_this_run.{kind} as from raw.{kind} where {wanted}")


def _rows(
    workspace: Workspace, ledger: sqlite3.Connection, dataset: str, is_wanted: Callable[[str, date], bool]
) -> str:
    """A select of the files that are wanted by their load and day."""
    stale = dict(ledger.execute("select load_id, group_concat(batch_id) from local_stale_rows group by load_id"))
    # A batch that an archived cycle rests on is not read again, so its files may lack the newer columns.
    loads = ledger.execute("select distinct load_id, reading from batches where status = 'loaded'")
    older = {load_id for load_id, reading in loads if not is_by_these_readers(reading)}
    files: dict[tuple[str | None, bool], list[Path]] = {(None, False): []}  # by their stale batches, and their age
    listed = ledger.execute(
        "select path, day, last_day, load_id from raw_files where dataset = ? order by path", [dataset]
    )
    for path, first, last, load_id in listed:
        if not first or any(is_wanted(load_id, day) for day in Span(*map(date.fromisoformat, (first, last))).days()):
            files.setdefault((stale.get(load_id), load_id in older), []).append(workspace.root / path)
    rows = " union all by name ".join(
        f"from {read_parquet(paths, by_name=is_older) if paths else no_rows(RAW_COLUMNS[dataset])}"
        + (f" where batch_id not in ({batches})" if batches else "")
        for (batches, is_older), paths in files.items()
    )
    return f"select * from ({rows}) as raw"
