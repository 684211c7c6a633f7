"""The three questions put to a database: which columns, how many rows in each hour, and the rows of some hours."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from reconciler.ingest.collect.database import tls
from reconciler.ingest.collect.database.history import EPOCH_MARK
from reconciler.ingest.collect.database.systems import SYSTEMS, Sql
from reconciler.ingest.collect.sources import SourceError
from reconciler.settings.address import Address
from reconciler.settings.feeds import Feed

ROWS_IN_A_BLOCK = 5000
KEYS_IN_A_QUERY = 10_000  # each is a parameter, of which a statement can have only so many


def _source(feed: Feed) -> sa.FromClause:
    if feed.query:
        # As a subquery, nothing but one SELECT is even valid. The new line ends a last comment.
        query = feed.query.strip().rstrip(";").replace(":", r"\:")
        return sa.text(f"{query}\n").columns().subquery("fetched")
    schema, _, name = str(feed.table).rpartition(".")
    return sa.table(_quoted(name), schema=_quoted(schema) if schema else None)


def _quoted(name: str) -> sa.quoted_name:
    return sa.quoted_name(name, quote=True)


class Table:
    """Each question has a connection of its own, so that none is left to close when a server hangs."""

    def __init__(self, address: Address, feed: Feed, folder: Path) -> None:
        self._system, self._source = SYSTEMS[address.scheme], _source(feed)
        self._engine = self._system.engine(address, folder)
        self._tls_advice = tls.ADVICE.get(address.scheme, "")
        self._columns: list[Sql] = []
        self._texts: list[Sql] = []

    @contextmanager
    def _answer(self, query: sa.Executable) -> Iterator[Any]:
        try:
            with self._engine.connect() as connection:
                for statement in self._system.opening:
                    connection.exec_driver_sql(statement)
                with connection.execute(query, execution_options={"yield_per": ROWS_IN_A_BLOCK}) as result:
                    yield result
        except MemoryError:
            raise
        except Exception as error:  # a driver refuses an option or a certificate with errors of any class
            cause = error.orig if isinstance(error, DBAPIError) else error
            text = str(cause).partition("\nLINE ")[0]
            is_about_tls = re.search("SSL|TLS|certificate", text)
            raise SourceError(f"{text[:350]}. {self._tls_advice}" if is_about_tls else text) from None

    def column_names(self) -> list[str]:
        """Comes before the other questions."""
        with self._answer(sa.select(sa.text("*")).select_from(self._source).where(sa.false())) as result:
            described = [(name, type_code) for name, type_code, *_ in result.cursor.description]
        self._columns = [sa.column(_quoted(name)) for name, _ in described]
        self._texts = [self._system.as_text(sa.column(_quoted(name)), type_code) for name, type_code in described]
        return [name for name, _ in described]

    def fetch_only(self, indexes: list[int]) -> None:
        """The other columns may hold secrets. They come empty, so that each column keeps its position."""
        self._columns = [self._columns[index] for index in indexes]
        self._texts = [text if index in indexes else sa.null() for index, text in enumerate(self._texts)]

    def _key(self, times: Sequence[int]) -> Sql:
        """The time's text up to its minutes. It is cut and not parsed, so that no type or value can fail a query."""
        if not times:
            return sa.cast(sa.literal(""), sa.Text)
        time: Sql = sa.func.coalesce(self._texts[times[0]], "", type_=sa.Text)
        for index in times[1:]:
            time = time + " " + sa.func.coalesce(self._texts[index], "", type_=sa.Text)
        colon, start = getattr(sa.func, self._system.find)(time, ":"), sa.func.substr(time, 1, 10)
        return sa.case(
            (colon > 0, sa.func.substr(time, 1, colon - 1)),
            (start.regexp_match("^1[0-9]{9}"), EPOCH_MARK + sa.cast(sa.cast(start, sa.BigInteger) // 3600, sa.Text)),
            else_=sa.func.substr(sa.func.replace(time, " ", ""), 1, 10),
        )

    def totals(self, times: Sequence[int]) -> list[tuple[str, int, int]]:
        """Each key, with its count of rows and the sum of their hashes. `times` are the columns of a row's time."""
        key, row_hash = self._key(times).label("hour_key"), self._system.row_hash(self._columns).label("row_hash")
        rows = sa.select(key, row_hash).select_from(self._source).subquery("hashed")
        query = sa.select(rows.c.hour_key, sa.func.count(), sa.func.sum(rows.c.row_hash)).group_by(rows.c.hour_key)
        with self._answer(query) as result:
            return [(key, count, int(hashes)) for key, count, hashes in result]

    def blocks(self, times: Sequence[int], keys: list[str]) -> Generator[Sequence[Sequence[Any]], None, None]:
        """Of rows, each with its key, its hash and its cells. The server is not asked to sort them."""
        key = self._key(times)
        columns = [key, self._system.row_hash(self._columns), *self._texts]
        query = sa.select(*(column.label(f"fetched_{n}") for n, column in enumerate(columns))).select_from(self._source)
        for start in range(0, len(keys), KEYS_IN_A_QUERY):
            with self._answer(query.where(key.in_(keys[start : start + KEYS_IN_A_QUERY]))) as result:
                yield from result.partitions(ROWS_IN_A_BLOCK)
