"""Hashes the rows that each vendor-day may read from tables outside its phase.

A model can say which vendor and times each of its rows bears on, with SQL expressions over its columns:

    {{ config(meta={'scope': {'vendor': 'vendor', 'from': 'starts_on', 'until': 'ends_on'}}) }}

A key that is left out, or a value that is null, sets no limit. So a table that declares nothing is hashed whole.
"""

from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from reconciler.build.database import create_table
from reconciler.build.days import VendorDay, Window
from reconciler.build.project import Node, Project, Reads
from reconciler.build.steps import StepError
from reconciler.sql import identifier, literal

SCOPE_KEYS = ("vendor", "from", "until")
TIMES = {"first_at": "timestamp", "last_at": "timestamp"}

# Where a row ends matters to a window only if it ends there. So a new deck leaves the days before it alone.
DIGESTS = """
    with scoped as (
        from build.scoped_rows where vendor is not null
        union all
        select scoped_rows.* replace (vendors.vendor as vendor)
        from build.scoped_rows cross join (select distinct vendor from build.windows) as vendors
        where scoped_rows.vendor is null
    )
    select windows.vendor, windows.day, sum(digest + if(scoped.last_at <= windows.last_at, end_digest, 0))::varchar
    from scoped inner join build.windows on scoped.vendor = windows.vendor
    where scoped.first_at <= windows.last_at and scoped.last_at >= windows.first_at
    group by all"""


class Table(NamedTuple):
    schema: str
    name: str
    scope: dict[str, str]


def tables_of(project: Project, reads: Reads) -> list[Table]:
    models = (project.nodes[key] for key in reads.models)
    sources = (source.split(".") for source in reads.sources)
    return [
        *(Table(model.schema, model.name, model.meta.get("scope", {})) for model in models),
        *(Table(schema, name, {}) for schema, name in sources),
    ]


def stated_windows(db: DuckDBPyConnection, days_model: Node) -> dict[VendorDay, Window]:
    query = f"""
        select coalesce(vendor, ''), day, reads_from::timestamp, {_end_of("reads_until")}
        from internal.{identifier(days_model.name)}"""
    return {VendorDay(vendor, day): Window(*times) for vendor, day, *times in db.execute(query).fetchall()}


def digests(db: DuckDBPyConnection, tables: list[Table], windows: dict[VendorDay, Window]) -> dict[VendorDay, str]:
    """For each day, a hash of the rows whose scope overlaps its window."""
    days = [(*day, *window) for day, window in windows.items()]
    create_table(db, "build.windows", {"vendor": "varchar", "day": "date"} | TIMES, days)
    hashes = {"digest": "hugeint", "end_digest": "hugeint"}
    create_table(db, "build.scoped_rows", {"vendor": "varchar"} | TIMES | hashes, [])
    for table in tables:
        if unknown := table.scope.keys() - set(SCOPE_KEYS):
            raise StepError(table.name, f"its scope has the key {min(unknown)!r}. Use {', '.join(SCOPE_KEYS)}.")
        try:
            db.execute(f"insert into build.scoped_rows {_by_scope(db, table)}")
        except duckdb.Error as error:
            raise StepError(table.name, f"its scope cannot be worked out. {error}") from None
    return {VendorDay(vendor, day): digest for vendor, day, digest in db.execute(DIGESTS).fetchall()}


def _by_scope(db: DuckDBPyConnection, table: Table) -> str:
    relation = f"{identifier(table.schema)}.{identifier(table.name)}"
    vendor, first, last = (table.scope.get(key, "null") for key in SCOPE_KEYS)
    columns = ", ".join(identifier(name) for name in db.sql(f"from {relation}").columns if name != last)
    return f"""
        select
            vendor, coalesce(begins::timestamp, '-infinity'), coalesce({_end_of("ends")}, 'infinity'),
            sum(digest), sum(hash(hash(digest, ends)))
        from (
            select
                ({vendor})::varchar as vendor, {first} as begins, {last} as ends,
                hash(hash({literal(table.name)}, {columns})) as digest
            from {relation}
        )
        group by vendor, begins, ends"""


def _end_of(column: str) -> str:
    """A date includes its whole day."""
    return f"{column}::timestamp + if(typeof({column}) = 'DATE', interval '23:59:59.999999', interval 0 second)"
