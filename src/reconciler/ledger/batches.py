"""Changes to a batch's state. Each belongs inside the caller's transaction."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from reconciler.checksums import confirmed
from reconciler.errors import ReconcilerError
from reconciler.folding import unfold
from reconciler.ledger import workspace_of

# Of a batch: it was fetched from a table or by a query.
IN_A_DATABASE = "(location like '% (table %)' or location like '% (query %)')"


def record_step(
    ledger: sqlite3.Connection,
    batch_id: int,
    step: str,
    started_at: str,
    finished_at: str,
    records: int | None = None,
    error: str | None = None,
) -> None:
    ledger.execute(
        "insert into batch_steps values (?, ?, ?, ?, ?, ?)", [batch_id, step, started_at, finished_at, records, error]
    )


def update_batch(ledger: sqlite3.Connection, batch_id: int, **values: object) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    ledger.execute(f"update batches set {assignments} where batch_id = ?", [*values.values(), batch_id])
    if "status" in values:
        ledger.execute("insert or replace into local_given_statuses values (?, ?)", [batch_id, values["status"]])


def set_aside(ledger: sqlite3.Connection, batch_id: int, status: str, reason: str, other: int | None = None) -> None:
    """Stops a batch's rows from counting. Its duplicates are judged afresh, as they now repeat nothing."""
    update_batch(ledger, batch_id, status=status, reason=reason, repeats_batch_id=other)
    ledger.execute("delete from batch_days where batch_id = ?", [batch_id])
    make_pending(ledger, _duplicates(ledger)[batch_id])
    if status == "withdrawn":
        _forget_replaced_rows(ledger, batch_id)


def bring_back_earlier_versions(ledger: sqlite3.Connection, batch_id: int) -> list[int]:
    """Those that this batch superseded count again. An hour of a table is fetched again instead."""
    earlier = ledger.execute(
        f"""select batch_id from batches
        where repeats_batch_id = ? and status = 'superseded' and (records_read > records_rejected or reading is null)
        and not ({IN_A_DATABASE} and kind in ('call_log', 'vendor_cdr', 'usage_log'))""",
        [batch_id],
    )
    make_pending(ledger, found := [batch_id for (batch_id,) in earlier])
    return found


def _forget_replaced_rows(ledger: sqlite3.Connection, batch_id: int) -> None:
    ledger.execute("delete from replaced_rows where batch_id = :id or replaced_by = :id", {"id": batch_id})


def _duplicates(ledger: sqlite3.Connection) -> defaultdict[int, list[int]]:
    """By the batch that they repeat, in whole or in part. A loaded one repeats the start of a log, and continues it."""
    found = defaultdict(list)
    for batch_id, first in ledger.execute("""
        select batch_id, repeats_batch_id from batches
        where status = 'duplicate' or status = 'loaded' and repeats_batch_id is not null
        and not exists (select 1 from batch_days join archived_days using (day) where batch_id = batches.batch_id)"""):
        found[first].append(batch_id)
    return found


def pinned_batches(ledger: sqlite3.Connection) -> dict[int, str]:
    """The batches that an archived cycle rests on, each with that cycle. They stay as they are until it is back."""
    rows = ledger.execute("""
        select batch_id, cycle from batch_days join archived_days using (day)
        union select batch_id, cycle from local_archived_files join archived_days using (day) where batch_id is not null
        """)
    return {row["batch_id"]: row["cycle"] for row in rows}


def make_pending(ledger: sqlite3.Connection, batch_ids: Iterable[int]) -> None:
    """Has batches extracted again. Raw files are never edited, so the batches that share theirs go with them."""
    waiting, done = set(batch_ids), set()
    if not waiting:
        return
    pinned, duplicates = pinned_batches(ledger), _duplicates(ledger)
    while waiting:
        done.add(batch_id := waiting.pop())
        batch = ledger.execute("select * from batches where batch_id = ?", [batch_id]).fetchone()
        if batch["status"] == "loaded":
            _refuse_unless_whole(ledger, batch)
        load_id = batch["load_id"]
        loaded = ledger.execute("select batch_id from batches where load_id = ? and status = 'loaded'", [load_id])
        sharing = {row["batch_id"] for row in loaded}
        if sharing & pinned.keys():  # those cannot be read again now, so the files stay, less this batch's rows
            ledger.execute("insert or ignore into local_stale_rows values (?, ?)", [load_id, batch_id])
            update_batch(ledger, batch_id, load_id=None)
        elif load_id:
            waiting |= sharing - done
            ledger.execute("delete from raw_files where load_id = ?", [load_id])
            ledger.execute("update batches set load_id = null where load_id = ?", [load_id])
        waiting |= set(duplicates[batch_id]) - done
        ledger.execute("delete from batch_days where batch_id = ?", [batch_id])
        ledger.execute("delete from waiting_batches where batch_id = ?", [batch_id])
        _forget_replaced_rows(ledger, batch_id)
        update_batch(ledger, batch_id, status="pending")
        ledger.execute(
            """update batches set reason = null, repeats_batch_id = null, reading = null,
            records_read = 0, records_rejected = 0, incomplete_reason = null, sequence_number = null,
            page = null, next_page = null, utc_offsets = null,
            first_at = null, last_at = null, first_ended_at = null, states_vendors = false, is_compared = false
            where batch_id = ?""",
            [batch_id],
        )


def _refuse_unless_whole(ledger: sqlite3.Connection, batch: sqlite3.Row) -> None:
    """Its raw rows may be all that is left of the file."""
    root = workspace_of(ledger).root
    unfold(workspace_of(ledger), batch["original"])  # a ledger from a backup may not know that it was superseded
    if not confirmed(root / batch["original"], batch["sha256"]):
        raise ReconcilerError(
            f"Batch {batch['batch_id']}, {batch['file']}, has to be read again, but its kept original "
            f"{batch['original']} is missing or damaged. No rows were dropped. Put back the file whose SHA-256 is "
            f"{batch['sha256']}, or drop the batch: reconciler withdraw {root} {batch['batch_id']} --reason WHY"
        )
