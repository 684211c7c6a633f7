"""Lays the raw store, the ledger and the settings out in DuckDB as dbt's sources."""

import json
import sqlite3
from datetime import date
from pathlib import Path

from duckdb import DuckDBPyConnection

from reconciler import __version__
from reconciler.build import outdated
from reconciler.build.database import create_table
from reconciler.build.freshness import source_tables
from reconciler.build.manifest import Manifest
from reconciler.build.project import INSTALLED, Project, commit_of
from reconciler.build.raw_views import create_raw_views
from reconciler.ledger import claim_lists
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


def create_sources(
    db: DuckDBPyConnection, workspace: Workspace, settings: Settings, ledger: sqlite3.Connection, manifest: Manifest
) -> None:
    for schema in ("raw", "ledger", "settings", "build"):
        db.execute(f"drop schema if exists {schema} cascade; create schema {schema}")
    for table in source_tables(ledger):
        copy_ledger_table(db, ledger, table)
    _create_settings(db, settings)
    create_raw_views(db, workspace, ledger, set())
    cycles = {"cycle": "varchar", "first_day": "date", "last_day": "date"}
    flags = {"has_other_inputs": "boolean", "has_other_code": "boolean"}
    create_table(db, "build.archived_cycles", cycles | flags, outdated.changes(settings, ledger, manifest))


def describe_build(db: DuckDBPyConnection, workspace: Workspace, project: Project, started_at: str) -> None:
    about = {
        "built_at": started_at,
        "reconciler_version": __version__,
        "workspace": workspace.root,
        "project": project.folder or None,
        "project_version": project.version,
        "project_commit": commit_of(Path(project.folder or INSTALLED)),
        "project_fingerprint": project.files.split()[0],
        "vars": project.variables,
    }
    create_table(
        db, "build.this_build", dict.fromkeys(about, "varchar") | {"built_at": "timestamp"}, [[*about.values()]]
    )


def copy_ledger_table(db: DuckDBPyConnection, ledger: sqlite3.Connection, table: str) -> None:
    columns = {column["name"]: column["type"] for column in ledger.execute(f"pragma table_info({table})")}
    if table in claim_lists.COLUMNS:
        del columns["claims"]
        create_table(db, f"ledger.{table}", columns | dict.fromkeys(claim_lists.COLUMNS[table], "varchar"), [])
        for *key, stored in ledger.execute(f"select {', '.join(columns)}, cast(claims as blob) from {table}"):
            db.register("claim_list", claim_lists.from_parquet(stored))
            db.execute(f"insert into ledger.{table} select {'?, ' * len(key)}* from claim_list", key)
            db.unregister("claim_list")
    else:
        create_table(db, f"ledger.{table}", columns, ledger.execute(f"select * from {table}"))


def _create_settings(db: DuckDBPyConnection, settings: Settings) -> None:
    """Settings go in as JSON, so that no text of the user's ever becomes SQL or Jinja."""
    general = settings.model_dump_json(exclude={"vendors", "feeds"})
    create_table(db, "settings.general", {"settings": "json"}, [[general]])
    vendors = [(name, vendor.model_dump_json()) for name, vendor in settings.vendors.items()]
    create_table(db, "settings.vendors", {"vendor": "varchar", "settings": "json"}, vendors)
    terms = [
        (name, starts, json.dumps(vendor.terms_on(starts)))
        for name, vendor in settings.vendors.items()
        for starts in {date(1900, 1, 1), *(change.starts for change in vendor.changes)}
    ]
    create_table(db, "settings.terms", {"vendor": "varchar", "starts_on": "date", "settings": "json"}, terms)
    feeds = [
        (name, feed.every and int(feed.every.total_seconds()), feed.model_dump_json(exclude={"url", "every"}))
        for name, feed in settings.feeds.items()
    ]
    create_table(db, "settings.feeds", {"feed": "varchar", "every_s": "bigint", "settings": "json"}, feeds)
