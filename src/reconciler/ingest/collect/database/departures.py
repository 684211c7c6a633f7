"""Finds what became of the rows that have left their hours since the last fetch: changed, purged or deleted."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from reconciler.ingest.collect.database.columns import telling_columns
from reconciler.ingest.collect.database.history import OUR_LOGS
from reconciler.settings.feeds import Feed
from reconciler.sql import literal, read_parquet

# A wrong zone moves a call by less than a day.
_IS_NEAR = "abs(epoch(try_strptime(come.period, '%Y-%m-%dT%H') - try_strptime(gone.period, '%Y-%m-%dT%H'))) < 15 * 3600"
# What a row that went shares with the one that it became, and what else must hold. The surest come first.
# Ids start again in a table that is emptied, so where a row may have been purged its id alone proves nothing.
_CHANGED = [
    (("id", "time", "callee"), "gone.id is not null"),
    (("id", "time"), "gone.id is not null"),
    (("id", "caller", "callee"), f"gone.id is not null and (not gone.is_oldest or {_IS_NEAR})"),
    (("time", "caller", "callee"), "true"),
    (("time", "callee"), "true"),
    (("time", "caller"), "gone.caller is not null"),
]
# A purge takes the oldest rows, but may spare a few, such as long calls or rows with a stray date.
_PURGED_FOR_EACH_SPARED = 10


@dataclass(frozen=True)
class Difference:
    gone: int  # rows; twins count twice
    has_more: bool  # rows or columns


class Departures:
    """`compare` each hour, `add` those that are new, and `settle`. The rows that then remain were purged or deleted."""

    def __init__(self, database: DuckDBPyConnection, feed: Feed) -> None:
        self._database, self._feed = database, feed
        columns = "period text, line bigint, time text, id text, caller text, callee text, rest ubigint"
        database.execute(
            f"create table come ({columns}); create table gone ({columns}, older bigint, is_oldest boolean)"
        )

    def _rows(self, period: str, file: Path) -> str:
        names = pq.read_schema(file).names
        telling = telling_columns(self._feed, names)
        facts = [f"nullif(concat_ws(' ', null, {_cells(found)}), '') as {role}" for role, found in telling.items()]
        rest = _cells([index for index in range(len(names)) if index not in telling["time"]])
        listed = f"{literal(period)} as period, line, {', '.join(facts)}, hash({rest}) as rest"
        return f"(select {listed} from {_lines(file)})"

    def compare(self, period: str, earlier: Path, present: Path, *, follow: bool, older: int | None) -> Difference:
        """Only if told to `follow` does it ask what became of the rows that went.

        `older` is how many rows the table still has in earlier hours, or None if a purge has reached this hour.
        """
        old, new = pq.read_schema(earlier).names, pq.read_schema(present).names
        shared = [name for name in new if name in old]
        for side, file, names in (("old", earlier, old), ("new", present, new)):
            self._database.execute(f"""
                create or replace table {side} as
                select line, digest, row_number() over (partition by digest order by line) as twin from (
                    select line, md5_number(row({_cells(list(map(names.index, shared)))})::text) as digest
                    from {_lines(file)}
                )""")
        only_in = "(select line from {} anti join {} using (digest, twin))".format
        arrived = self._count(f"""
            insert into come by name
            from {self._rows(period, present)} where line in {only_in("new", "old")}""")
        present_rows = pq.read_metadata(present).num_rows
        left = arrived + pq.read_metadata(earlier).num_rows - present_rows
        if left and follow:
            stayed = "count(if(went, null, 1)) over (order by time, went desc rows unbounded preceding)"
            self._database.execute(f"""
                insert into gone by name
                select * exclude (went), if({older is None}, 0, {older or 0} + {stayed}) as older
                from (select *, line in {only_in("old", "new")} as went from {self._rows(period, earlier)})
                qualify went""")
        return Difference(left, arrived > 0 or (present_rows > 0 and not set(new) <= set(old)))

    def add(self, hours: dict[str, Path]) -> None:
        if self._count("select count(*) from gone"):  # a first fetch is spared the work
            for period, file in hours.items():
                self._database.execute(f"insert into come by name from {self._rows(period, file)}")

    def settle(self) -> tuple[dict[str, int], dict[str, str]]:
        """Gives each hour's count of deleted rows, and an hour to which its purged rows may really have moved."""
        if not self._count("select count(*) from gone"):
            return {}, {}
        self._database.execute(f"""
            update gone set is_oldest = older <= (
                select coalesce(max(older), -1)
                from (select older, count(*) over (order by older) as went from gone)
                where older * {_PURGED_FOR_EACH_SPARED} < went
            )""")
        for shared, condition in _CHANGED:
            self._strike_pairs(shared, condition)
        deleted = self._database.execute(
            "select period, count(*) from gone where not is_oldest group by all"
        ).fetchall()
        moved = self._database.execute(f"""
            select gone.period, min(come.period)
            from gone join (select distinct period, rest from come) as come using (rest)
            where gone.is_oldest and (gone.id is not null or {_IS_NEAR})
            group by all""")
        return dict(deleted), dict(moved.fetchall())

    def _strike_pairs(self, shared: tuple[str, ...], condition: str) -> None:
        """One for one, because the rows of one call can share an id, and redials their numbers."""
        nth = f"row_number() over (partition by {', '.join(shared)} order by time, period, line) as nth"
        self._database.execute(f"""
            create or replace table pairs as
            select gone.period as gone_in, gone.line as gone_at, come.period as come_in, come.line as come_at
            from (select *, {nth} from come) as come
            join (select *, {nth} from gone) as gone on {_alike((*shared, "nth"))}
            where {condition}""")
        for side in ("gone", "come"):
            self._database.execute(f"delete from {side} using pairs where period = {side}_in and line = {side}_at")

    def lines_to_keep(self, period: str) -> list[int]:
        """Those of the hour's earlier file that count although the table lacks them, from 0."""
        query = "select line from gone where period = ? and (is_oldest or ?) order by line"
        found = self._database.execute(query, [period, self._feed.kind in OUR_LOGS])
        return [line for (line,) in found.fetchall()]

    def _count(self, query: str) -> int:
        return int(self._database.execute(query).fetchall()[0][0])


def _cells(indexes: list[int]) -> str:
    return ", ".join(f"cell_{index}" for index in indexes) or "null"


def _lines(file: Path) -> str:
    """Columns go by their places, since DuckDB would take two names that differ in case for one."""
    cells = _cells(list(range(len(pq.read_schema(file).names))))
    return f"(select *, row_number() over () - 1 as line from {read_parquet([file])} as file({cells}))"


def _alike(shared: tuple[str, ...]) -> str:
    return " and ".join(f"come.{name} is not distinct from gone.{name}" for name in shared)
