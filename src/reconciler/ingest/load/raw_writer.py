"""Types the text fields of one feed's batches and writes them to the raw store, a bounded number at a time."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import zip_longest
from typing import NamedTuple
from uuid import uuid4

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.load.placing import (
    KINDS_BY_DAY,
    MAIN_TIME,
    cycle_of,
    cycle_start_day,
    is_read_by_trunk,
    time_zone,
    vendor_of,
)
from reconciler.ingest.load.raw_files import write_raw_file
from reconciler.ingest.read.fields import extremes, with_batch_id, with_columns
from reconciler.ingest.read.files import MAX_BAD_ROWS, mostly_bad
from reconciler.ingest.read.typing import good_columns, rejected_rows, typed_rows
from reconciler.records import RAW_COLUMNS
from reconciler.settings.feeds import Feed
from reconciler.settings.file import Settings
from reconciler.settings.reading import REQUIRED
from reconciler.sql import literal
from reconciler.workspace import Workspace

FLUSH_BYTES = 96 << 20
MAX_DAYS_IN_A_FILE = 1100  # each day costs files in the store and work in every build, however few its calls
SHARED_FILE_ROWS = 50_000


class PastLimitError(Exception):
    """Some batches are refused whole. The writer is of no more use, and what it has written counts for nothing."""

    def __init__(self, causes: dict[int, str]) -> None:
        self.causes = causes


class RawFile(NamedTuple):
    path: str
    dataset: str
    day: date | None
    last_day: date | None


@dataclass
class Tally:
    """What the rows of one batch add up to. Times are UTC."""

    read: int = 0
    rejected: int = 0
    harmless: int = 0  # of the rejected
    undated: int = 0
    states_vendors: bool = False
    times: list[datetime] = field(default_factory=list)  # includes the first and the last
    ends: list[datetime] = field(default_factory=list)  # includes the first
    # By a time in each quarter hour of CDRs, the offset that it is written with, in minutes. None for a plain time.
    utc_offsets: dict[datetime, int | None] = field(default_factory=dict)
    records: Counter[tuple[str | None, date]] = field(default_factory=Counter)
    partial_records: Counter[tuple[str | None, date]] = field(default_factory=Counter)

    def past_limit(self) -> str | None:
        """Days are counted, not spanned, so a stray date adds only one."""
        days = {day for _, day in self.records}
        if len(days) > MAX_DAYS_IN_A_FILE:
            return (
                f"it has calls on more than the limit of {MAX_DAYS_IN_A_FILE:,} days, from {min(days)} to {max(days)}. "
                "Check its times, or deliver only the period to be checked."
            )
        return mostly_bad(self.read, self.rejected - self.harmless)


@dataclass
class _Contents:
    """What the rows of one flush hold."""

    batches: set[int] = field(default_factory=set)
    has_rejected: bool = False
    vendors: dict[str | None, str | None] = field(default_factory=dict)  # by what the rows state
    days: set[date] = field(default_factory=set)


class RawWriter:
    def __init__(self, database: duckdb.DuckDBPyConnection, workspace: Workspace, settings: Settings, feed: Feed):
        self._database, self._workspace, self._settings, self._feed = database, workspace, settings, feed
        self._zone = time_zone(settings, feed)
        self._reading = feed.model_copy(update={"timezone": self._zone})
        self._waiting: list[tuple[int, pa.Table]] = []
        self._waiting_bytes = 0
        self._rows_added: Counter[int] = Counter()
        self.load_id = uuid4().hex[:16]
        self.files: list[RawFile] = []
        self.tallies: defaultdict[int, Tally] = defaultdict(Tally)

    def add(self, batch_id: int, fields: pa.Table) -> None:
        if fields.num_rows:
            self._waiting.append((batch_id, with_batch_id(fields, batch_id)))
            self._waiting_bytes += fields.nbytes
            self._rows_added[batch_id] += fields.num_rows
        if self._waiting_bytes >= FLUSH_BYTES or self._needs_an_early_look(batch_id, fields):
            self.flush()

    def _needs_an_early_look(self, batch_id: int, fields: pa.Table) -> bool:
        """Bad times are slow to type, so a long file that seems to have some is judged before more of it is read."""
        if self._rows_added[batch_id] < 1.5 * MAX_BAD_ROWS or self.tallies[batch_id].read:
            return False
        ends = extremes(fields[REQUIRED[self._feed.kind][0]])
        return any(sum(map(str.isdigit, end)) < 8 for end in ends)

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
        typed = typed_rows(self._database, self._reading, fields)
        if self._feed.kind == "vendor_cdr":
            typed = typed.append_column("written_time", fields["connected_at"])
        del fields
        self._database.register("typed", typed)
        self._summarise()
        if self._feed.kind == "vendor_cdr":
            self._note_offsets()
        contents = self._tally()
        if causes := {batch: cause for batch in contents.batches if (cause := self.tallies[batch].past_limit())}:
            raise PastLimitError(causes)
        self._write(typed, contents)
        self._database.unregister("typed")

    def _utc(self, time: str) -> str:
        if self._zone == "UTC":
            return time
        return f"case when is_utc then {time} else timezone('UTC', timezone({literal(self._zone)}, {time})) end"

    def _column(self, name: str, otherwise: str) -> str:
        return name if name in RAW_COLUMNS[self._feed.kind] else otherwise

    @property
    def _quarter(self) -> str:
        """A number for a row's quarter hour, which is odd where that is already in UTC."""
        time, is_utc = MAIN_TIME.get(self._feed.kind, "null::timestamp"), self._column("is_utc", "true")
        return f"epoch_us({time}) // 900000000 * 2 + if({is_utc}, 1, 0)"

    def _summarise(self) -> None:
        """Zone rules and trunk patterns are slow, so they are applied to groups of rows and then looked up.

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
                    {"min(written_time) filter (is_utc)" if self._feed.kind == "vendor_cdr" else "null"} as written,
                    count({self._column("part", "null")}) as partial_records,
                    min({time}) as first_at,
                    max({time}) as last_at,
                    min({self._column("ended_at", "null::timestamp")}) as first_ended_at
                from typed
                group by all
            )
        """)

    def _note_offsets(self) -> None:
        """Times are stored in UTC, and people compare a CDR with its file."""
        query = "select batch_id, first_at, written from summary where not is_rejected order by all"
        for batch_id, at, written in self._database.execute(query).fetchall():
            found = re.search(r"\d:\d\d\S* ?(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?$", written or "")
            minutes = int(f"{found[1]}1") * (int(found[2]) * 60 + int(found[3] or 0)) if found else 0
            self.tallies[batch_id].utc_offsets[at] = minutes if written else None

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
            contents.batches.add(batch_id)
            tally = self.tallies[batch_id]
            tally.read += records
            tally.states_vendors |= stated is not None or is_read_by_trunk(self._feed)
            if is_rejected:
                tally.rejected += records
                contents.has_rejected = True
                continue
            if stated not in contents.vendors:
                contents.vendors[stated] = vendor_of(self._settings, self._feed, stated)
            tally.undated += 0 if first_at else records
            tally.times += [first_at, last_at] if first_at else []
            tally.ends += [ended_at] if ended_at else []
            if self._feed.kind in KINDS_BY_DAY:
                contents.days.add(day)
                tally.records[contents.vendors[stated], day] += records
                tally.partial_records[contents.vendors[stated], day] += partial
        harmless = "select batch_id, count(*) from typed where reason is not null and is_harmless group by all"
        for batch_id, records in self._database.execute(harmless).fetchall() if contents.has_rejected else ():
            self.tallies[batch_id].harmless += records
        return contents

    def _write(self, typed: pa.Table, contents: _Contents) -> None:
        if contents.has_rejected:
            self._store(rejected_rows(typed, self._feed.kind), "rejected", None)
        if not contents.vendors:
            return
        names = pa.array(contents.vendors.values(), pa.string()).dictionary_encode()
        vendor = _looked_up(typed["stated_vendor"], pa.array(contents.vendors, pa.string()), names)
        rows = with_columns(good_columns(typed), vendor=vendor)
        is_good = pc.is_null(rows["reason"])
        if len(contents.days) > 1:
            self._store_by_day(with_columns(rows, day=self._days()).filter(is_good))
        else:
            day = next(iter(contents.days), None)
            rows = with_columns(rows, day=pa.repeat(pa.scalar(day, pa.date32()), rows.num_rows))
            self._store(rows.filter(is_good) if contents.has_rejected else rows, self._feed.kind, day)

    def _days(self) -> pa.Array:
        """The UTC day of each typed row."""
        days = self._database.sql("select distinct quarter, day from summary where not is_rejected").to_arrow_table()
        quarters = self._database.sql(f"select {self._quarter} from typed").to_arrow_table()[0]
        return _looked_up(quarters, days["quarter"].combine_chunks(), days["day"])

    def _store_by_day(self, rows: pa.Table) -> None:
        """The quiet days of one cycle share a file."""
        rows, start, end, days = rows.sort_by("day"), 0, 0, list[date]()
        counts, start_day = rows["day"].value_counts().to_pylist(), cycle_start_day(self._settings, self._feed)
        for this, following in zip_longest(counts, counts[1:]):
            end, days = end + this["counts"], [*days, this["values"]]
            if (
                not following
                or end - start + following["counts"] > SHARED_FILE_ROWS
                or cycle_of(following["values"], start_day) != cycle_of(days[0], start_day)
            ):
                self._store(rows.slice(start, end - start), self._feed.kind, days[0], days[-1])
                start, days = end, []

    def _store(self, rows: pa.Table, dataset: str, day: date | None, last_day: date | None = None) -> None:
        folder = self._workspace.raw / dataset
        if day:
            folder /= f"cycle={cycle_of(day, cycle_start_day(self._settings, self._feed))}/day={day}"
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{self.load_id}-{len(self.files)}.parquet"
        self.files.append(RawFile(path.relative_to(self._workspace.root).as_posix(), dataset, day, last_day or day))
        write_raw_file(rows.select(list(RAW_COLUMNS[dataset])), path)


def _looked_up(column: pa.ChunkedArray, keys: pa.Array, values: pa.Array) -> pa.Array:
    return pc.take(values, pc.index_in(column, keys))
