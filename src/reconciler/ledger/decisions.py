"""What a person can decide about a batch. Who, when and why are kept."""

import sqlite3

from reconciler.errors import UsageError
from reconciler.ledger import now
from reconciler.ledger.batches import make_pending, set_aside, update_batch


def find_batch(ledger: sqlite3.Connection, batch_id: int) -> sqlite3.Row:
    batch: sqlite3.Row | None = ledger.execute("select * from batches where batch_id = ?", [str(batch_id)]).fetchone()
    if batch is None:
        raise UsageError(f"There is no batch {batch_id}. The mart fct_load_batches lists them.")
    return batch


def _record(ledger: sqlite3.Connection, batch_id: int, decision: str, by: str, reason: str | None) -> None:
    ledger.execute("insert into batch_decisions values (?, ?, ?, ?, ?)", [batch_id, decision, by, now(), reason])


def withdraw(ledger: sqlite3.Connection, batch_id: int, by: str, reason: str) -> None:
    """Its copies follow it when they are next judged, as does any that comes later."""
    set_aside(ledger, batch_id, "withdrawn", reason)
    _record(ledger, batch_id, "withdrawn", by, reason)


def retry(ledger: sqlite3.Connection, batch: sqlite3.Row, by: str, reason: str | None) -> None:
    again = [batch["batch_id"]]
    if batch["status"] == "withdrawn":
        copies = ledger.execute(
            """select batch_id from batches
            where status = 'withdrawn' and sha256 = :sha256 and kind = :kind and vendor is :vendor
            and (vendor is not null or feed = :feed)""",
            dict(batch),
        )
        again = [row["batch_id"] for row in copies]
    elif batch["status"] == "superseded":
        latest = ledger.execute("select max(batch_id) from batches").fetchone()[0]
        update_batch(ledger, batch["batch_id"], kept_through=latest)
    make_pending(ledger, again)
    for batch_id in again:
        _record(ledger, batch_id, "retried", by, reason)
