"""What differs between PostgreSQL, MySQL and SQLite: how to connect so as only to read, and a few expressions."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial, reduce
from hashlib import blake2b
from operator import add
from pathlib import Path
from typing import Any

from sqlalchemy import URL, ColumnElement, Engine, LargeBinary, NullPool, Text, case, cast, create_engine, func
from sqlalchemy.dialects.mysql import INTEGER

from reconciler.ingest.collect.database import tls
from reconciler.ingest.collect.sources import SourceError
from reconciler.settings.address import Address

# These only free a thread, and the server, once `pace` has given up.
LOGIN_S = 60
STATEMENT_S = 900

Sql = ColumnElement[Any]


class System(ABC):
    opening: tuple[str, ...]  # run before any query
    find = "instr"  # the function that gives the place of one text in another

    @abstractmethod
    def engine(self, address: Address, folder: Path) -> Engine: ...

    def as_text(self, column: Sql, type_code: object) -> Sql:
        """The server writes each value itself, so no driver can round it, shift it or refuse it."""
        return cast(column, Text)

    @abstractmethod
    def row_hash(self, columns: Sequence[Sql]) -> Sql:
        """A whole number that can be summed over any count of rows."""


def _url(driver: str, address: Address, options: dict[str, str]) -> URL:
    return URL.create(driver, address.user, None, address.host or None, address.port, address.path, options)


class PostgreSql(System):
    # A pooler hands the connection on to other programs, so nothing is set beyond the transaction.
    opening = (
        "set transaction read only",
        "set local timezone = 'UTC'",
        "set local datestyle = 'ISO'",
        "set local intervalstyle = 'postgres'",
        "set local extra_float_digits = 1",
        "set local cursor_tuple_fraction = 1",
        f"set local lock_timeout = '{LOGIN_S}s'",
        f"set local statement_timeout = '{STATEMENT_S}s'",
    )
    find = "strpos"
    _INET = 869  # the type's oid

    def engine(self, address: Address, folder: Path) -> Engine:
        arguments = {"password": address.password, "connect_timeout": LOGIN_S, "client_encoding": "utf8"}
        url = _url("postgresql+psycopg", address, tls.for_postgresql(address, folder))
        return create_engine(url, poolclass=NullPool, connect_args=arguments, use_native_hstore=False)

    def as_text(self, column: Sql, type_code: object) -> Sql:
        # A cast would add /32 to every address.
        return func.abbrev(column, type_=Text) if type_code == self._INET else cast(column, Text)

    def row_hash(self, columns: Sequence[Sql]) -> Sql:
        return func.hashtextextended(cast(func.row(*columns), Text), 0)


class MySql(System):
    opening = (
        f"set time_zone = '+00:00', lock_wait_timeout = {LOGIN_S}",
        "start transaction /*!50605 read only */",  # version 5.5 has no such mode
    )
    _TIMESTAMP, _DATE, _DATETIME = 7, 10, 12  # in the protocol

    def engine(self, address: Address, folder: Path) -> Engine:
        # Given text, the driver would send a password as Latin-1.
        password = (address.password or "").encode("utf-8", "surrogateescape")
        arguments = {"password": password, "connect_timeout": LOGIN_S, "read_timeout": STATEMENT_S}
        options, encryption = tls.for_mysql(address, folder)
        url = _url("mysql+pymysql", address, options)
        return create_engine(url, poolclass=NullPool, connect_args=arguments | encryption)

    def as_text(self, column: Sql, type_code: object) -> Sql:
        written = cast(column, Text)
        if type_code not in (self._TIMESTAMP, self._DATE, self._DATETIME):
            return written
        zoned = written + "Z" if type_code == self._TIMESTAMP else written
        return case((func.left(written, 10) != "0000-00-00", zoned))

    def row_hash(self, columns: Sequence[Sql]) -> Sql:
        # Not CRC-32: it is linear, so the same change to two rows can leave their sum as it was.
        row = func.concat_ws(",", *(func.quote(cast(column, Text)) for column in columns))
        return cast(func.conv(func.left(func.sha2(row, 256), 15), 16, 10), INTEGER(unsigned=True))


class Sqlite(System):
    opening = ("pragma query_only = true",)

    def engine(self, address: Address, folder: Path) -> Engine:
        if not (path := folder / Path(address.path).expanduser()).is_file():
            raise SourceError(f"{path} does not exist. A path from the root has four slashes: sqlite:////var/calls.db")
        return create_engine("sqlite://", poolclass=NullPool, creator=partial(self._connect, path))

    @staticmethod
    def _connect(path: Path) -> sqlite3.Connection:
        connection = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=LOGIN_S)
        connection.text_factory = lambda data: data.decode("utf-8", "backslashreplace")
        # Four bytes, because SQLite's sums fail past eight.
        connection.create_function("row_hash", 1, lambda row: int.from_bytes(blake2b(row, digest_size=4).digest()))
        return connection

    def row_hash(self, columns: Sequence[Sql]) -> Sql:
        # A function takes at most 127 arguments.
        groups = [columns[start : start + 100] for start in range(0, len(columns), 100)]
        texts: list[Sql] = [func.printf("%Q," * len(group), *group, type_=Text) for group in groups]
        return func.row_hash(cast(reduce(add, texts), LargeBinary))


SYSTEMS: dict[str, System] = {"postgresql": PostgreSql(), "mysql": MySql(), "sqlite": Sqlite()}
