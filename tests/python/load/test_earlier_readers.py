"""A workspace that earlier readers loaded, taken in without dbt."""

import tarfile
from datetime import date
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest
from loading_dock import cdrs

from reconciler.build import outdated
from reconciler.build.days import VendorDay
from reconciler.build.manifest import Manifest
from reconciler.build.raw_views import create_raw_views
from reconciler.build.sources import copy_ledger_table
from reconciler.ingest.load.readings import is_by_these_readers
from reconciler.ledger import open_ledger
from reconciler.ledger.batches import pinned_batches
from reconciler.settings.file import read_settings

BUILT = Manifest(code={"match": "", "summarise": ""})


def test_all_but_archived_batches_are_read_again_and_the_archive_keeps_its_inputs(dock):
    with tarfile.open(Path(__file__).parents[1] / "builds/format_1.tar.xz") as stored:
        stored.extractall(dock.root, filter="data")
    settings = read_settings(dock.workspace)
    dock.take_in()
    with open_ledger(dock.workspace) as ledger:
        pinned = pinned_batches(ledger)
        readings = dict(ledger.execute("select batch_id, reading from batches where status = 'loaded'"))
        assert (
            {batch for batch, reading in readings.items() if not is_by_these_readers(reading)} == set(pinned) != set()
        )
        assert [other_inputs for *_, other_inputs, _ in outdated.changes(settings, ledger, BUILT)] == [False]


@pytest.mark.parametrize(("days", "expected"), [((1,), [("r1", None)]), ((1, 2), [("r1", None), ("r1441", None)])])
def test_raw_files_of_earlier_readers_have_nulls_in_the_newer_columns(dock, days, expected):
    dock.deliver("cdr_1.csv", cdrs([1]))
    [path] = dock.workspace.raw.rglob("*.parquet")
    rows = pq.ParquetFile(path).read().drop_columns("fees")
    path.unlink()
    with path.open("wb") as file:
        pq.write_table(rows, file)
    dock.deliver("cdr_2.csv", cdrs([1441]))
    database = duckdb.connect()
    database.execute("create schema raw; create schema ledger; create schema build")
    with open_ledger(dock.workspace) as ledger:
        ledger.execute("update batches set reading = substr(reading, 1, 16) where batch_id = 1")
        copy_ledger_table(database, ledger, "batches")
        create_raw_views(database, dock.workspace, ledger, {VendorDay("acme", date(2026, 3, day)) for day in days})
    assert database.sql("select record_id, fees from raw.whole_vendor_cdr order by 1").fetchall() == expected
