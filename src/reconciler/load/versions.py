"""Decides whether a file that changed under its old name takes the place of its earlier versions."""

import hashlib
import sqlite3
from datetime import datetime, timedelta

from reconciler.collect.sources import BLOCK_BYTES
from reconciler.ledger.batches import pinned_batches, set_aside
from reconciler.load.placing import CALL_KINDS
from reconciler.workspace import Workspace

_LIVE = "status in ('loaded', 'duplicate', 'failed')"


def _good_records(batch: sqlite3.Row) -> int:
    return int(batch["records_read"] - batch["records_rejected"])


def _grew(workspace: Workspace, old: sqlite3.Row, new: sqlite3.Row) -> bool:
    if new["size_bytes"] <= old["size_bytes"]:
        return False
    digest, left = hashlib.sha256(), old["size_bytes"]
    with (workspace.root / new["original"]).open("rb") as content:
        while block := content.read(min(left, BLOCK_BYTES)):
            digest.update(block)
            left -= len(block)
    return bool(digest.hexdigest() == old["sha256"])


def _is_later(new: sqlite3.Row, old: sqlite3.Row, column: str) -> bool:
    return bool((new[column] or "") > (old[column] or ""))


def _has_moved_on(old: sqlite3.Row, new: sqlite3.Row) -> bool:
    """An export of the last few days drops its oldest, even on a quiet day that adds no call."""
    later_start = datetime.fromisoformat(new["first_at"]) - datetime.fromisoformat(old["first_at"])
    return later_start > (timedelta(0) if _is_later(new, old, "last_at") else timedelta(hours=12))


def _corrects(workspace: Workspace, ledger: sqlite3.Connection, old: sqlite3.Row, new: sqlite3.Row) -> bool:
    kind = new["kind"]
    if kind == "inventory" or (kind == "rate_deck" and not _is_later(new, old, "last_at")):
        return True
    from reconciler.load.overlap import shared_records  # needs DuckDB, which most runs are spared

    shared = shared_records(workspace, ledger, old, new)
    if shared == _good_records(old):
        return True
    if kind == "rate_deck":
        return False  # the old rates still price the calls made before the new ones began
    if kind == "invoice":
        return shared_records(workspace, ledger, new, old) == _good_records(new)  # some dropped, and none added
    return not _has_moved_on(old, new) and 2 * shared >= min(_good_records(old), _good_records(new))


def _content(ledger: sqlite3.Connection, batch: sqlite3.Row) -> sqlite3.Row:
    """The batch that holds this one's rows."""
    holder = batch["repeats_batch_id"] if batch["status"] == "duplicate" else batch["batch_id"]
    row: sqlite3.Row = ledger.execute("select * from batches where batch_id = ?", [holder]).fetchone()
    return row


def _verdict(workspace: Workspace, ledger: sqlite3.Connection, old: sqlite3.Row, new: sqlite3.Row) -> str | None:
    """What became of the old version, or None if it still counts."""
    if not _good_records(old):
        return "was sent again"
    if not _good_records(new) or old["sha256"] == new["sha256"]:
        return None
    if _grew(workspace, old, new):
        return "grew"
    return "was corrected" if _corrects(workspace, ledger, _content(ledger, old), _content(ledger, new)) else None


def _rivals(ledger: sqlite3.Connection, new: sqlite3.Row) -> list[sqlite3.Row]:
    """Earlier versions worth comparing. A log that was rotated a thousand times has only a few."""
    earlier = ledger.execute(
        f"""select * from batches
        where file = :file and feed = :feed and max(batch_id, kept_through) < :batch_id and {_LIVE}
        order by batch_id""",
        dict(new),
    ).fetchall()
    latest = next((old for old in reversed(earlier) if _good_records(old)), None)
    return [
        old
        for old in earlier
        if old is latest
        or new["kind"] not in CALL_KINDS
        or not (old["first_at"] and new["first_at"])
        or (old["first_at"] <= new["last_at"] and new["first_at"] <= old["last_at"])
    ]


def supersede_old_versions(workspace: Workspace, ledger: sqlite3.Connection) -> bool:
    """Returns whether that left batches pending, in which case it must be called again once they are loaded."""
    uncompared = ledger.execute(f"""
        select batch_id from batches as new
        where {_LIVE} and exists (
            select 1 from batches as old
            where old.file = new.file and old.feed = new.feed and old.batch_id < new.batch_id and old.{_LIVE}
            and not (old.is_compared and new.is_compared)
        )
        order by batch_id
    """).fetchall()
    pinned = pinned_batches(ledger) if uncompared else {}
    for (batch_id,) in uncompared:
        new = ledger.execute("select * from batches where batch_id = ?", [batch_id]).fetchone()
        for old in _rivals(ledger, new):
            holders = {batch["batch_id"] for batch in (old, new, _content(ledger, old), _content(ledger, new))}
            if _good_records(old) and holders & pinned.keys():
                continue  # compared when its cycle is restored
            if verdict := _verdict(workspace, ledger, old, new):
                with ledger:
                    reason = f"the file {verdict}, as batch {batch_id}"
                    set_aside(ledger, old["batch_id"], "superseded", reason, batch_id)
                if ledger.execute("select 1 from batches where status = 'pending'").fetchone():
                    return True
    if ledger.execute(f"select 1 from batches where not is_compared and {_LIVE}").fetchone():
        with ledger:
            ledger.execute(f"update batches set is_compared = true where {_LIVE}")
    return False
