"""Lays the raw store, the ledger, the settings and the plan out in DuckDB as dbt's sources."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from reconciler.archive import outdated
from reconciler.build.inputs import REACH_DAYS, around
from reconciler.build.plan import Due, Plan, source_tables
from reconciler.build.raw_views import create_raw_views
from reconciler.build.shards import WHOLE, Piece
from reconciler.settings.file import Settings
from reconciler.sql import identifier
from reconciler.workspace import Workspace

WRITTEN = "(getvariable('written')::struct(vendors varchar[], day date))"


def create_sources(
    db: DuckDBPyConnection,
    workspace: Workspace,
    settings: Settings,
    ledger: sqlite3.Connection,
    project: Path,
    plan: Plan,
    piece: Piece,
) -> None:
    for schema in ("raw", "ledger", "settings", "build"):
        db.execute(f"create schema if not exists {schema}")
    for table in source_tables(ledger):
        copy_ledger_table(db, ledger, table)
    _create_settings(db, settings)
    _create_plan(db, plan)
    _create_piece(db, piece)
    cycles = {"cycle": "varchar", "first_day": "date", "last_day": "date"}
    flags = {"has_other_inputs": "boolean", "has_other_code": "boolean"}
    _create_table(db, "build.archived_cycles", cycles | flags, outdated.changes(settings, ledger, project))
    create_raw_views(db, workspace, ledger, plan.rebuilt["clean"])


def copy_ledger_table(db: DuckDBPyConnection, ledger: sqlite3.Connection, table: str) -> None:
    columns = {column["name"]: column["type"] for column in ledger.execute(f"pragma table_info({table})")}
    _create_table(db, f"ledger.{table}", columns, ledger.execute(f"select * from {table}"))


def _create_table(db: DuckDBPyConnection, name: str, columns: dict[str, str], rows: Iterable[Sequence[object]]) -> None:
    values = [[None if value is None else str(value) for value in row] for row in rows]
    text = pa.table({column: pa.array([row[i] for row in values], pa.string()) for i, column in enumerate(columns)})
    casts = ", ".join(f"{identifier(column)}::{kind} as {identifier(column)}" for column, kind in columns.items())
    db.register("text_rows", text)
    db.execute(f"create or replace table {name} as select {casts} from text_rows")
    db.unregister("text_rows")


def _create_settings(db: DuckDBPyConnection, settings: Settings) -> None:
    """Settings go in as JSON, so that no text of the user's ever becomes SQL or Jinja."""
    general = settings.model_dump_json(exclude={"vendors", "feeds"})
    _create_table(db, "settings.general", {"settings": "json"}, [[general]])
    vendors = [(name, vendor.model_dump_json()) for name, vendor in settings.vendors.items()]
    _create_table(db, "settings.vendors", {"vendor": "varchar", "settings": "json"}, vendors)
    terms = [
        (name, starts, json.dumps(vendor.terms_on(starts)))
        for name, vendor in settings.vendors.items()
        for starts in {date(1900, 1, 1), *(change.starts for change in vendor.changes)}
    ]
    _create_table(db, "settings.terms", {"vendor": "varchar", "starts_on": "date", "settings": "json"}, terms)
    feeds = [
        (name, feed.every and int(feed.every.total_seconds()), feed.model_dump_json(exclude={"url", "every"}))
        for name, feed in settings.feeds.items()
    ]
    _create_table(db, "settings.feeds", {"feed": "varchar", "every_s": "bigint", "settings": "json"}, feeds)


def _create_plan(db: DuckDBPyConnection, plan: Plan) -> None:
    clean, clocked = plan.rebuilt["clean"], around(plan.due["reconcile"], 1)
    vendor_day = {"vendor": "varchar", "day": "date"}
    rows = [(day.vendor or None, day.day, day in clean, day in clocked) for day in clean | plan.nearby]
    _create_table(db, "build.days", vendor_day | dict.fromkeys(("is_cleaned", "is_clocked"), "boolean"), rows)
    due = [
        (vendor or None, day, stage, *digests)
        for stage in ("reconcile", "judge")
        for (vendor, day), digests in plan.due[stage].items()
    ]
    _create_table(db, "build.due_days", vendor_day | dict.fromkeys(("stage", *Due._fields), "varchar"), due)
    # The variable is set while a heavy model writes some vendors of one day. As constants, these tests prune files.
    db.execute(f"""
        create or replace macro build.is_vendor_written(its_vendor) as
            {WRITTEN} is null or list_contains({WRITTEN}['vendors'], its_vendor)
            or its_vendor is null and list_contains({WRITTEN}['vendors'], '');
        create or replace macro build.is_written(its_vendor, its_day) as
            build.is_vendor_written(its_vendor) and ({WRITTEN} is null or its_day = {WRITTEN}['day'])""")
    limit_nearby(db, date.min, date.max)


def limit_nearby(db: DuckDBPyConnection, first_day: date | None, last_day: date | None) -> None:
    is_in_reach = f"its_day between date '{first_day}' and date '{last_day}'" if first_day else "false"
    db.execute(f"""
        create or replace macro build.is_nearby(its_vendor, its_day) as {is_in_reach} and (
            {WRITTEN} is null
            or its_day between {WRITTEN}['day'] - {REACH_DAYS} and {WRITTEN}['day'] + {REACH_DAYS}
            and (its_vendor is null or list_contains({WRITTEN}['vendors'], its_vendor))
        )""")


def _create_piece(db: DuckDBPyConnection, piece: Piece) -> None:
    """Functions, not a table, so that they cost nothing in a build that is not split."""
    is_in = f"route_key % {piece.of} = {piece.number}" if piece.of > 1 else str(piece == WHOLE)
    db.execute(f"create or replace macro build.is_in_piece(route_key) as {is_in}")
    db.execute(f"create or replace macro build.is_split() as {piece.of > 1}")
