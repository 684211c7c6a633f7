"""Writes and reads the Parquet files of partitioned models."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from datetime import date
from uuid import uuid4

from duckdb import DuckDBPyConnection

from reconciler.build.database import create_table
from reconciler.build.days import VendorDay, by_date, in_groups
from reconciler.build.manifest import Manifest, Part
from reconciler.ledger.archived import ArchivedFile
from reconciler.sql import literal, read_parquet, rows_of_files
from reconciler.workspace import Workspace

# Days share their files up to this size, and rebuilding one of them copies the others.
PART_RECORDS = 1_000_000
BUSY_DATE_RECORDS = 100_000
SMALL_PART_RECORDS = 25_000
MOST_SMALL_PARTS = 16
SAME_DAY = "rows.day = days.day and rows.vendor is not distinct from days.vendor"


def new_parts(
    days: Iterable[VendorDay], sizes: Counter[VendorDay], goes_with: Callable[[VendorDay], VendorDay] = lambda day: day
) -> list[Part]:
    """A busy date shares no file with another date, which would have to be copied whenever that one is rebuilt."""
    ordered, records = by_date(days), Counter[date]()
    for day in ordered:
        records[goes_with(day).day] += sizes[day]
    apart: dict[date | None, list[VendorDay]] = defaultdict(list)
    for day in ordered:
        apart[goes_with(day).day if records[goes_with(day).day] >= BUSY_DATE_RECORDS else None].append(day)
    groups = (group for some in apart.values() for group in in_groups(some, sizes, PART_RECORDS, goes_with))
    return [Part([day.key for day in group]) for group in groups]


class Partitions:
    """`frozen` are the files of archived days, which no build redoes."""

    def __init__(self, workspace: Workspace, manifest: Manifest, frozen: list[ArchivedFile]) -> None:
        self.workspace, self.manifest, self.frozen = workspace, manifest, frozen
        self._day_tables: dict[tuple[tuple[str, ...], ...], str] = {}

    def write(self, db: DuckDBPyConnection, model: str, sql: str, parts: list[Part], is_searched: bool) -> None:
        """Each part gets the rows of its days."""
        if not parts:
            return
        folder = self.workspace.built / model / uuid4().hex[:12]
        folder.mkdir(parents=True)
        days = [day for part in parts for day in part.days]
        # Small pages and Bloom filters let a look-up skip most of a file.
        options = "format parquet, parquet_version v2, dictionary_size_limit 2048, "
        options += "data_page_size_limit 65536" if is_searched else "write_bloom_filter false"
        if len(parts) == 1:
            file = literal(folder / f"{_label(days, 0)}.parquet")
            db.execute(f"copy ({self._only(db, sql, days)}) to {file} ({options}, write_empty_file false)")
        else:
            db.execute(f"""
                copy (
                    select rows.*, days.label as from_day from ({_near(sql, days)}) as rows
                    inner join {self._table_of(db, [part.days for part in parts])} as days on {SAME_DAY}
                ) to {literal(folder)} ({options}, partition_by (from_day))""")
        for number, part in enumerate(parts):
            files = (folder / f"from_day={_label(part.days, number)}" if len(parts) > 1 else folder).glob("*.parquet")
            part.files[model] = sorted(file.relative_to(self.workspace.built).as_posix() for file in files)

    def select(self, db: DuckDBPyConnection, model: str, phase: str, keys: Collection[str] | None = None) -> str:
        """Of a model's rows of these days, or of all days. It opens only the files that hold them."""
        whole, shared, built = [], [], self.workspace.built
        for part in self.manifest.parts.get(phase, []):
            wanted = [day for day in part.days if keys is None or day in keys]
            if wanted and (files := [built / path for path in part.files.get(model, [])]):
                if wanted == part.days and not part.has_stale_rows:
                    whole += files
                else:
                    shared.append(self._only(db, f"from {read_parquet(files)}", wanted))
        if keys is None:
            # DuckDB sizes a list by its first file. A small one there has readers put whole days into hash tables.
            whole.sort(key=lambda file: -file.stat().st_size)
        columns, frozen = self.manifest.columns[model], [file for file in self.frozen if file.model == model]
        if keys is not None and frozen:
            dates = {VendorDay.of(key).day for key in keys}
            if older := [file.location for file in frozen if file.day in dates]:
                shared.append(self._only(db, rows_of_files(columns, [], older), sorted(keys)))
            frozen = []
        return " union all ".join([rows_of_files(columns, whole, [file.location for file in frozen]), *shared])

    def compact(self, db: DuckDBPyConnection, sizes: Counter[VendorDay], searched: Collection[str]) -> None:
        """Leaves no stale rows in any file, and few small files."""
        for phase, parts in self.manifest.parts.items():
            small = [part for part in parts if sum(sizes[VendorDay.of(day)] for day in part.days) < SMALL_PART_RECORDS]
            merged = small if len(small) > MOST_SMALL_PARTS else []
            days = [VendorDay.of(day) for part in parts if part.has_stale_rows or part in merged for day in part.days]
            self.regroup(db, phase, new_parts(days, sizes), searched)

    def regroup(self, db: DuckDBPyConnection, phase: str, parts: list[Part], searched: Collection[str]) -> None:
        """Copies the days of some whole parts into these."""
        keys = {day for part in parts for day in part.days}
        leaving = [part for part in self.manifest.parts[phase] if keys.intersection(part.days)]
        for model in sorted({model for part in leaving for model, files in part.files.items() if files}):
            self.write(db, model, self.select(db, model, phase, keys), parts, model in searched)
        self.manifest.parts[phase] = [part for part in self.manifest.parts[phase] if part not in leaving] + parts

    def _only(self, db: DuckDBPyConnection, sql: str, days: list[str]) -> str:
        if len(days) == 1:
            return _near(sql, days)
        return (
            f"select * from ({_near(sql, days)}) as rows semi join {self._table_of(db, [days])} as days on {SAME_DAY}"
        )

    def _table_of(self, db: DuckDBPyConnection, groups: list[list[str]]) -> str:
        if (key := tuple(map(tuple, groups))) not in self._day_tables:
            name, columns = f"build.days_{uuid4().hex}", {"vendor": "varchar", "day": "date", "label": "varchar"}
            days = [(VendorDay.of(day), _label(group, number)) for number, group in enumerate(groups) for day in group]
            create_table(db, name, columns, [(vendor or None, day, label) for (vendor, day), label in days])
            self._day_tables[key] = name
        return self._day_tables[key]


def _label(days: list[str], number: int) -> str:
    """The date is for people who look into an archive."""
    return f"{VendorDay.of(days[0]).day}_{number}"


def _near(sql: str, keys: list[str]) -> str:
    """With tests that DuckDB can push down to the files. They are exact for one day."""
    vendors, days = zip(*map(VendorDay.of, keys), strict=True)
    tests = [f"day between date '{min(days)}' and date '{max(days)}'"]
    if len(named := sorted(set(vendors))) <= 8:
        tests.append(f"({' or '.join(f'vendor = {literal(name)}' if name else 'vendor is null' for name in named)})")
    return f"select * from ({sql}\n) where {' and '.join(tests)}"
