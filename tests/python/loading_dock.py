"""A small workspace that is taken in without dbt, and the ways to look at what that left."""

from datetime import datetime, timedelta

import duckdb
import pytest
import yaml

from reconciler.cli import main
from reconciler.ingest.collect.remote import source
from reconciler.ingest.collect.sources import Inbox
from reconciler.ingest.load.intake import take_in
from reconciler.ledger import open_ledger
from reconciler.settings.file import read_settings
from reconciler.sql import read_parquet
from reconciler.workspace import Workspace

CDR_FEED = {"kind": "vendor_cdr", "vendor": "acme", "files": "cdr*"}

# Kills itself at the given write: a rename, a removal, a change of mode, or either end of a transaction.
DYING_RUN = """
import itertools, os, signal, sqlite3, sys
from reconciler.ingest.collect.sources import Inbox
from reconciler.ingest.load.intake import take_in
from reconciler.settings.file import read_settings
from reconciler.workspace import Workspace

writes, connect = itertools.count(1), sqlite3.connect

def write():
    if next(writes) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

def traced(*arguments, **options):
    ledger = connect(*arguments, **options)
    ledger.set_trace_callback(lambda statement: statement.startswith(("BEGIN", "COMMIT")) and write())
    return ledger

sqlite3.connect, Inbox.settle_s = traced, 0
sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove", "os.chmod") and write())
workspace = Workspace.open(sys.argv[1])
take_in(workspace, read_settings(workspace), print)
print(next(writes) - 1)
"""


def cdrs(numbers, charge="0.01"):
    """A vendor's file in which record n connects n minutes into 1 March 2026."""
    rows = (
        f"r{n},+12125550100,+1415555{n:04},{datetime(2026, 3, 1) + timedelta(minutes=n)},60,{charge}\n" for n in numbers
    )
    return "record_id,caller,callee,connected_at,billed_seconds,charge\n" + "".join(rows)


class Dock:
    def __init__(self, root):
        self.root = root
        self.workspace = Workspace(root)
        self.workspace.inbox.mkdir(parents=True)
        self.said = []
        self.configure(cdrs=CDR_FEED)

    def configure(self, vendors=None, **feeds):
        settings = {"vendors": vendors or {"acme": {}, "zenith": {}}, "feeds": feeds}
        self.workspace.settings_file.write_text(yaml.safe_dump(settings, sort_keys=False))

    def put(self, name, content):
        path = self.workspace.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def take_in(self):
        with self.workspace.locked():
            take_in(self.workspace, read_settings(self.workspace), self.said.append)

    def deliver(self, name, content):
        self.put(name, content)
        self.take_in()

    def command(self, name, *words):
        return main([name, str(self.root), *map(str, words)])

    def ledger(self, query):
        with open_ledger(self.workspace) as ledger:
            return [row[0] if len(row) == 1 else tuple(row) for row in ledger.execute(query)]

    def batches(self, columns="status"):
        return self.ledger(f"select {columns} from batches order by batch_id")

    def problems(self, columns="file, needs_a_person"):
        return self.ledger(f"select {columns} from collection_problems order by file, feed")

    def rows(self, columns, dataset="vendor_cdr"):
        """The rows that count, as the dbt sources see them."""
        files = [self.root / path for path in self.ledger(f"select path from raw_files where dataset = '{dataset}'")]
        if not files:
            return []
        loaded = self.ledger("select batch_id from batches where status = 'loaded'")
        replaced = self.ledger("select batch_id || ' ' || position from replaced_rows")
        query = f"""select {columns} from {read_parquet(files)}
            where batch_id in ? and batch_id || ' ' || position not in ?::text[] order by batch_id, position"""
        return [row[0] if len(row) == 1 else row for row in duckdb.execute(query, [loaded, replaced]).fetchall()]

    def records(self):
        return sorted(int(record_id[1:]) for record_id in self.rows("record_id"))


@pytest.fixture
def dock(tmp_path, monkeypatch):
    monkeypatch.setattr(Inbox, "settle_s", 0)
    monkeypatch.setattr(source, "SETTLE_S", 0)
    monkeypatch.setattr(source, "RETRY_AFTER_S", (0, 0))
    return Dock(tmp_path / "it's a [work]space")
