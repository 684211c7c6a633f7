"""An empty database of each kind, as fixtures. The servers start once, and each test has a schema of its own."""

from contextlib import contextmanager
from dataclasses import dataclass
from uuid import uuid4

import database_servers
import pytest
import sqlalchemy as sa
import trustme
from servers import PASSWORD, USER


@dataclass
class Database:
    system: str
    url: str  # as a feed gives it, for a user who may write
    owner: sa.Connection

    def run(self, *statements):
        for statement in statements:
            result = self.owner.exec_driver_sql(statement, execution_options={"no_parameters": True})
        return result.fetchall() if result.returns_rows else None

    def insert(self, table, *rows):
        values = ", ".join(f":v{n}" for n in range(len(rows[0])))
        named = [{f"v{n}": value for n, value in enumerate(row)} for row in rows]
        self.owner.execute(sa.text(f"insert into {table} values ({values})"), named)


def _connected(url):
    return sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT").connect()


@contextmanager
def _started(server, authority, *statements):
    certificate = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.bytes()
    try:
        with server(certificate) as url, _connected(url) as owner:
            Database("", "", owner).run(*statements)
            yield sa.make_url(url)
    except database_servers.NotInstalledError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture(scope="session")
def postgresql_server(authority):
    with _started(database_servers.postgresql, authority, f"create user {USER} superuser password '{PASSWORD}'") as url:
        yield url


@pytest.fixture(scope="session")
def mysql_server(authority):
    with _started(database_servers.mysql, authority, f"grant all on *.* to {USER} identified by '{PASSWORD}'") as url:
        yield url


@pytest.fixture
def postgresql(postgresql_server, monkeypatch):
    monkeypatch.setenv("FEED_PASSWORD", PASSWORD)
    schema, url = f"s{uuid4().hex}", f"postgres://{USER}:${{FEED_PASSWORD}}@127.0.0.1:{postgresql_server.port}/postgres"
    with _connected(postgresql_server) as owner:
        database = Database("postgresql", f"{url}?options=-csearch_path%3D{schema}", owner)
        database.run(f"create schema {schema}", f"set search_path = {schema}")
        yield database


@pytest.fixture
def mysql(mysql_server, monkeypatch):
    monkeypatch.setenv("FEED_PASSWORD", PASSWORD)
    schema = f"s{uuid4().hex}"
    with _connected(mysql_server) as owner:
        database = Database(
            "mysql", f"mariadb://{USER}:${{FEED_PASSWORD}}@127.0.0.1:{mysql_server.port}/{schema}", owner
        )
        database.run(f"create database {schema}", f"use {schema}", "set sql_mode = ''")
        yield database


@pytest.fixture
def sqlite(dock):
    with _connected(sa.URL.create("sqlite", database=str(dock.root / "my calls.db"))) as owner:
        yield Database("sqlite", "sqlite:///my calls.db", owner)


@pytest.fixture(params=["postgresql", "mysql", "sqlite"])
def database(request):
    return request.getfixturevalue(request.param)
