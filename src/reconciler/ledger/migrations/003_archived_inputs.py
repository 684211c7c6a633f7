"""Archived cycles are fingerprinted in another way, so the next build takes their fingerprints again.

A cycle that the standing marts report as outdated keeps its old fingerprint, and so stays outdated.
"""

import sqlite3
from contextlib import suppress

import duckdb

from reconciler.workspace import Workspace


def migrate(workspace: Workspace, ledger: sqlite3.Connection) -> None:
    cycles = {cycle for (cycle,) in ledger.execute("select cycle from archived_cycles")}
    if cycles:
        with suppress(duckdb.Error), duckdb.connect(workspace.marts, read_only=True) as marts:
            outdated = marts.sql("select subject from fct_attention where topic = 'outdated_archive'").fetchall()
            cycles -= {cycle for (cycle,) in outdated}
    ledger.executemany("update archived_cycles set inputs = '' where cycle = ?", [[cycle] for cycle in cycles])
