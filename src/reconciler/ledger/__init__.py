"""The ledger: a SQLite file that records what arrived and what was done with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from importlib.resources import files

from reconciler.errors import UsageError
from reconciler.workspace import Workspace

FORMAT_VERSION = 1


@contextmanager
def open_ledger(workspace: Workspace) -> Iterator[sqlite3.Connection]:
    """Opens the ledger, making it if need be. Write inside `with ledger:`, which is one transaction."""
    workspace.store.mkdir(exist_ok=True)
    with closing(sqlite3.connect(workspace.ledger, timeout=60)) as ledger:
        ledger.row_factory = sqlite3.Row
        version = ledger.execute("pragma user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise UsageError(
                f"{workspace.root} is in workspace format {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade Reconciler to open it."
            )
        if version == 0:
            scripts = sorted(files(__name__).joinpath("tables").iterdir(), key=lambda script: script.name)
            tables = "\n".join(script.read_text() for script in scripts)
            ledger.executescript(f"begin immediate; {tables} pragma user_version = {FORMAT_VERSION}; commit;")
        yield ledger


def now() -> str:
    """The present UTC time as the ledger stores times."""
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S.%f")
