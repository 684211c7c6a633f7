"""Types the text fields of one feed's batches and writes them to the raw store, a bounded number at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

import duckdb
import pyarrow as pa

from reconciler.collect.originals import seal
from reconciler.load.placing import CALL_KINDS, MAIN_TIME, cycle_of, cycle_start_day, time_zone, vendor_of
from reconciler.read.typing import typed_sql
from reconciler.records import RAW_COLUMNS
from reconciler.settings.feeds import Feed
from reconciler.settings.file import Settings
from reconciler.sql import identifier, literal
from reconciler.workspace import Workspace

FLUSH_BYTES = 96 << 20

# Half the size of DuckDB's defaults, and quicker too: it gives up early on a dictionary of ids or phone numbers.
_PARQUET = "format parquet, parquet_version v2, compression zstd, compression_level 1, dictionary_size_limit 2048"


class RawFile(NamedTuple):
    path: str
    dataset: str
    day: date | None


@dataclass
class Tally:
    """What the rows of one batch add up to. Times are UTC."""

    read: int = 0
    rejected: int = 0
    undated: int = 0
    states_vendors: bool = False
    times: list[datetime] = field(default_factory=list)  # includes the first and the last
    ends: list[datetime] = field(default_factory=list)  # includes the first
    records: Counter[tuple[str | None, date]] = field(default_factory=Counter)
    partial_records: Counter[tuple[str | None, date]] = field(default_factory=Counter)


@dataclass
class _Contents:
    """What the rows of one flush hold."""

    has_rejected: bool = False
    vendors: dict[str | None, str | None] = field(default_factory=dict)  # by what the rows state
    days: set[date] = field(default_factory=set)


class RawWriter:
    def __init__(self, database: duckdb.DuckDBPyConnection, workspace: Workspace, settings: Settings, feed: Feed):
        self._database, self._workspace, self._settings, self._feed = database, workspace, settings, feed
        self._zone = time_zone(settings, feed)
        self._waiting: list[tuple[int, pa.Table]] = []
        self._waiting_bytes = 0
        self.load_id = uuid4().hex[:16]
        self.files: list[RawFile] = []
        self.tallies: defaultdict[int, Tally] = defaultdict(Tally)

    def add(self, batch_id: int, fields: pa.Table) -> None:
        if fields.num_rows:
            numbers = pa.repeat(pa.scalar(batch_id, pa.int32()), fields.num_rows)
            self._waiting.append((batch_id, fields.append_column("batch_id", numbers)))
            self._waiting_bytes += fields.nbytes
        if self._waiting_bytes >= FLUSH_BYTES:
            self.flush()

    def discard(self, batch_id: int) -> None:
        """Rows that are already written stay, and count for nothing because their batch is not loaded."""
        self._waiting = [(number, fields) for number, fields in self._waiting if number != batch_id]

    def flush(self) -> None:
        if not self._waiting:
            return
        fields = pa.concat_tables(table for _, table in self._waiting)
        self._waiting, self._waiting_bytes = [], 0
        if fields.num_rows < 2048 * fields.column(0).num_chunks:
            fields = fields.combine_chunks()  # DuckDB pays for each chunk, however few its rows
        self._database.register("fields", fields)
        typed = typed_sql(self._feed, "fields", fields)
        rows = self._database.sql(f"select * replace (if(reason is null, null, raw_text) as raw_text) from ({typed})")
        self._database.register("typed", rows.to_arrow_table())  # half the work of filling a DuckDB table
        self._database.unregister("fields")
        del fields, rows
        self._summarise()
        self._write(self._tally())
        self._database.unregister("typed")

    def _utc(self, time: str) -> str:
        if self._zone == "UTC":
            return time
        return f"case when is_utc then {time} else timezone('UTC', timezone({literal(self._zone)}, {time})) end"

    def _column(self, name: str, otherwise: str) -> str:
        return name if name in RAW_COLUMNS[self._feed.kind] else otherwise

    @property
    def _quarter(self) -> str:
        return f"epoch_us({MAIN_TIME.get(self._feed.kind, 'null::timestamp')}) // 900000000"

    def _summarise(self) -> None:
        """Zone rules and trunk patterns are slow, so they are applied to groups of rows and joined back.

        Every zone is a whole number of quarter hours from UTC, so all the rows of a quarter share a UTC day.
        """
        time = MAIN_TIME.get(self._feed.kind, "null::timestamp")
        self._database.execute(f"""
            create or replace temp table summary as
            select
                * replace (
                    {self._utc("first_at")} as first_at,
                    {self._utc("last_at")} as last_at,
                    {self._utc("first_ended_at")} as first_ended_at
                ),
                ({self._utc("first_at")})::date as day
            from (
                select
                    batch_id,
                    reason is not null as is_rejected,
                    stated_vendor::varchar as stated_vendor,
                    {self._column("is_utc", "true")} as is_utc,
                    {self._quarter} as quarter,
                    count(*) as records,
                    count({self._column("part", "null")}) as partial_records,
                    min({time}) as first_at,
                    max({time}) as last_at,
                    min({self._column("ended_at", "null::timestamp")}) as first_ended_at
                from typed
                group by all
            )
        """)

    def _tally(self) -> _Contents:
        contents = _Contents()
        groups = self._database.execute("""
            select
                batch_id, is_rejected, stated_vendor, day,
                sum(records), sum(partial_records), min(first_at), max(last_at), min(first_ended_at)
            from summary
            group by all
        """)
        for batch_id, is_rejected, stated, day, records, partial, first_at, last_at, ended_at in groups.fetchall():
            tally = self.tallies[batch_id]
            tally.read += records
            tally.states_vendors |= stated is not None
            if is_rejected:
                tally.rejected += records
                contents.has_rejected = True
                continue
            if stated not in contents.vendors:
                contents.vendors[stated] = vendor_of(self._settings, self._feed, stated)
            tally.undated += 0 if first_at else records
            tally.times += [first_at, last_at] if first_at else []
            tally.ends += [ended_at] if ended_at else []
            if self._feed.kind in CALL_KINDS:
                contents.days.add(day)
                tally.records[contents.vendors[stated], day] += records
                tally.partial_records[contents.vendors[stated], day] += partial
        return contents

    def _write(self, contents: _Contents) -> None:
        kind = self._feed.kind
        if contents.has_rejected:
            self._copy(_select("rejected", {}) + " from typed where reason is not null", "rejected", None)
        if not contents.vendors:
            return
        stated, vendors = list(contents.vendors), list(contents.vendors.values())
        self._database.execute(
            "create or replace temp table trunks (stated, name) as select unnest(?::varchar[]), unnest(?::varchar[])",
            [stated, vendors],
        )
        computed = {"vendor": "trunks.name"}
        rows = "from typed left join trunks on typed.stated_vendor is not distinct from trunks.stated"
        if len(contents.days) > 1:
            computed["day"] = "days.day"
            rows += f"""
                left join (select distinct is_utc as in_utc, quarter, day from summary where not is_rejected) as days
                on days.quarter = {self._quarter} and days.in_utc is not distinct from typed.is_utc
            """
            self._copy_by_day(f"{_select(kind, computed)} {rows} where reason is null")
        else:
            day = next(iter(contents.days), None)
            computed["day"] = literal(str(day))
            self._copy(f"{_select(kind, computed)} {rows} where reason is null", kind, day)

    def _target(self, dataset: str, day: date | None) -> Path:
        folder = self._workspace.raw / dataset
        if day:
            folder /= f"cycle={cycle_of(day, cycle_start_day(self._settings, self._feed))}/day={day}"
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{self.load_id}-{len(self.files)}.parquet"
        self.files.append(RawFile(path.relative_to(self._workspace.root).as_posix(), dataset, day))
        return path

    def _copy(self, query: str, dataset: str, day: date | None) -> None:
        target = self._target(dataset, day)
        self._database.execute(f"copy ({query}) to {literal(target)} ({_PARQUET})")
        seal(target)

    def _copy_by_day(self, query: str) -> None:
        with TemporaryDirectory(dir=self._workspace.scratch, prefix="load-") as folder:
            options = f"{_PARQUET}, partition_by (day), write_partition_columns true"
            self._database.execute(f"copy ({query}) to {literal(folder)} ({options})")
            for path in sorted(Path(folder).glob("day=*/*.parquet")):
                day = date.fromisoformat(path.parent.name.removeprefix("day="))
                seal(path.rename(self._target(self._feed.kind, day)))


def _select(dataset: str, computed: dict[str, str]) -> str:
    return "select " + ", ".join(
        f"cast({computed.get(name, 'typed.' + identifier(name))} as {data_type}) as {identifier(name)}"
        for name, data_type in RAW_COLUMNS[dataset].items()
    )
