"""Hashes the rows that each vendor-day may read from tables outside its phase.

A model can say which vendor and times each of its rows bears on, with SQL expressions over its columns:

    {{ config(meta={'scope': {'vendor': 'vendor', 'from': 'starts_on', 'until': 'ends_on'}}) }}

A key that is left out, or a value that is null, sets no limit. So a table that declares nothing is hashed whole.
"""

import duckdb
from duckdb import DuckDBPyConnection

from reconciler.build.database import create_table
from reconciler.build.days import VendorDay, Window
from reconciler.build.project import Node, Project, Reads
from reconciler.build.steps import StepError
from reconciler.sql import identifier, literal

SCOPE_KEYS = ("vendor", "from", "until")
TIMES = {"first_at": "timestamp", "last_at": "timestamp"}
# The hashes of a table's rows, added up by scope. Parquet cannot hold a hugeint.
HASH_COLUMNS = {"scope_vendor": "varchar"} | TIMES | dict.fromkeys(("digest", "end_digest"), "decimal(38, 0)")

# Where a row ends matters to a window only if it ends there. So a new deck leaves the days before it alone.
DIGESTS = """
    with scoped as (
        from build.scoped_rows where scope_vendor is not null
        union all
        select scoped_rows.* replace (vendors.vendor as scope_vendor)
        from build.scoped_rows cross join (select distinct vendor from build.windows) as vendors
        where scope_vendor is null
    )
    select windows.vendor, windows.day, sum(digest + if(scoped.last_at <= windows.last_at, end_digest, 0))::varchar
    from scoped inner join build.windows on scoped.scope_vendor = windows.vendor
    where scoped.first_at <= windows.last_at and scoped.last_at >= windows.first_at
    group by all"""


def stated_days(db: DuckDBPyConnection, days_model: Node) -> dict[VendorDay, tuple[Window, int]]:
    """Each day's window, and a hash of its whole row."""
    query = f"""
        select coalesce(vendor, ''), day, hash(days), reads_from::timestamp, {_end_of("reads_until")}
        from {days_model.relation} as days"""
    rows = db.execute(query).fetchall()
    return {VendorDay(vendor, day): (Window(*times), row_hash) for vendor, day, row_hash, *times in rows}


def stored_hashes(model: Node) -> str | None:
    """A partitioned model with a scope is hashed as it is written, into files under this name."""
    return f"{model.name}_hashes" if model.materialized == "partitioned" and "scope" in model.meta else None


def hashes_of(db: DuckDBPyConnection, name: str, rows: str, scope: dict[str, str], by: str = "") -> str:
    """A select of the columns in `by`, which ends with a comma, and then HASH_COLUMNS."""
    if unknown := scope.keys() - set(SCOPE_KEYS):
        raise StepError(name, f"its scope has the key {min(unknown)!r}. Use {', '.join(SCOPE_KEYS)}.")
    vendor, first, last = (scope.get(key, "null") for key in SCOPE_KEYS)
    columns = ", ".join(identifier(column) for column in db.sql(rows).columns if column != last)
    return f"""
        select
            {by} scope_vendor,
            coalesce(begins::timestamp, '-infinity') as first_at, coalesce({_end_of("ends")}, 'infinity') as last_at,
            sum(row_hash)::decimal(38, 0) as digest, sum(hash(hash(row_hash, ends)))::decimal(38, 0) as end_digest
        from (
            select
                {by} ({vendor})::varchar as scope_vendor, {first} as begins, {last} as ends,
                hash(hash({literal(name)}, {columns})) as row_hash
            from ({rows})
        )
        group by {by} scope_vendor, begins, ends"""


def digests(
    db: DuckDBPyConnection, project: Project, reads: Reads, windows: dict[VendorDay, Window]
) -> dict[VendorDay, str]:
    """For each day, a hash of the rows whose scope overlaps its window."""
    days = [(*day, *window) for day, window in windows.items()]
    create_table(db, "build.windows", {"vendor": "varchar", "day": "date"} | TIMES, days)
    create_table(db, "build.scoped_rows", HASH_COLUMNS, [])
    for source in reads.sources:
        db.execute(f"insert into build.scoped_rows {hashes_of(db, source, f'from {source}', {})}")
    for key in reads.models:
        model = project.nodes[key]
        if stored := stored_hashes(model):
            rows = f"select {', '.join(HASH_COLUMNS)} from internal.{identifier(stored)}"
        else:
            rows = hashes_of(db, model.name, f"from {model.relation}", model.meta.get("scope", {}))
        if key in reads.undated:
            rows = f"select scope_vendor, '-infinity', 'infinity', digest + end_digest, 0 from ({rows})"
        try:
            db.execute(f"insert into build.scoped_rows {rows}")
        except duckdb.Error as error:
            raise StepError(model.name, f"its scope cannot be worked out. {error}") from None
    return {VendorDay(vendor, day): digest for vendor, day, digest in db.execute(DIGESTS).fetchall()}


def _end_of(column: str) -> str:
    """A date includes its whole day."""
    return f"{column}::timestamp + if(typeof({column}) = 'DATE', interval '23:59:59.999999', interval 0 second)"
