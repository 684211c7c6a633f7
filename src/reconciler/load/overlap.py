"""Counts the records of one batch that another of the same kind holds too, corrected or not."""

import sqlite3

from reconciler.load.engine import engine
from reconciler.load.placing import MAIN_TIME
from reconciler.sql import read_parquet
from reconciler.workspace import Workspace

# A correction may change any one field, so a call is known again by any two that identify it.
_SAME_CALL = [
    "new.time = old.time and new.callee = old.callee",
    "new.time = old.time and new.caller = old.caller",
    "new.time = old.time and new.id = old.id",
    # Ids may start again in each file, but a wrong zone moves a call by less than a day.
    "new.id = old.id and new.callee = old.callee and abs(epoch(new.time - old.time)) < 15 * 3600",
]
_SAME_RECORD = {
    "call_log": (f"call_id as id, caller, callee, {MAIN_TIME['call_log']} as time", _SAME_CALL),
    "vendor_cdr": ("record_id as id, caller, callee, connected_at as time", _SAME_CALL),
    "rate_deck": (
        "prefix, effective_from",
        ["new.prefix = old.prefix and new.effective_from is not distinct from old.effective_from"],
    ),
    "invoice": (
        "invoice_id, period_start, period_end",
        ["new.invoice_id = old.invoice_id", "new.period_start = old.period_start and new.period_end = old.period_end"],
    ),
}


def shared_records(workspace: Workspace, ledger: sqlite3.Connection, old: sqlite3.Row, new: sqlite3.Row) -> int:
    columns, conditions = _SAME_RECORD[new["kind"]]

    def rows(batch: sqlite3.Row) -> str:
        listed = ledger.execute(
            "select path from raw_files where load_id = ? and dataset = ?", [batch["load_id"], batch["kind"]]
        )
        files = read_parquet(workspace.root / file["path"] for file in listed)
        return f"select position, {columns} from {files} where batch_id = {batch['batch_id']}"

    found = " union ".join(f"select old.position from old semi join new on {condition}" for condition in conditions)
    with engine(workspace) as database:
        query = f"with old as ({rows(old)}), new as ({rows(new)}) select count(*) from ({found})"
        return int(database.execute(query).fetchall()[0][0])
