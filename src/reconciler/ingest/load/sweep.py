"""Keeps the files of the raw store in step with the ledger's list of them."""

import os
import sqlite3
from collections.abc import Callable
from pathlib import Path

from reconciler.durable import remove_folder, remove_unless_open
from reconciler.errors import ReconcilerError
from reconciler.ingest.collect.originals import refuse_if_ledger_lacks_some
from reconciler.ledger.batches import make_pending, pinned_batches
from reconciler.ledger.files import damaged_files
from reconciler.workspace import Workspace

_DEAD = "raw_files where load_id not in (select load_id from batches where status = 'loaded' and load_id is not null)"
_WITH_ROWS_IN_IT = """
    select batch_id from raw_files join batches using (load_id)
    where path = ? and status = 'loaded' and case
        when dataset = 'rejected' then records_rejected > 0
        else day is null or exists (
            select 1 from batch_days as its
            where its.batch_id = batches.batch_id and its.day between raw_files.day and raw_files.last_day
        )
    end"""


def sweep(workspace: Workspace, ledger: sqlite3.Connection) -> None:
    """Removes raw files that count for nothing: those of a run that died, and those with no loaded batch left."""
    refuse_if_ledger_lacks_some(workspace, ledger)
    if ledger.execute(f"select 1 from {_DEAD}").fetchone():
        with ledger:
            ledger.execute(f"delete from {_DEAD}")
            ledger.execute("update batches set load_id = null where load_id not in (select load_id from raw_files)")
    with ledger:
        ledger.execute(
            "delete from local_checksums where path glob 'store/raw/*' and path not in (select path from raw_files)"
        )
    for folder_of_a_dead_run in list(workspace.scratch.glob("load-*")):
        remove_folder(folder_of_a_dead_run)
    listed = {workspace.root / row["path"] for row in ledger.execute("select path from raw_files")}
    for folder, _, names in os.walk(workspace.raw, topdown=False):
        for path in {Path(folder, name) for name in names if name.endswith(".parquet")} - listed:
            remove_unless_open(path)
        if not any(Path(folder).iterdir()) and Path(folder) != workspace.raw:
            Path(folder).rmdir()


def repair_raw_store(workspace: Workspace, ledger: sqlite3.Connection, progress: Callable[[str], None]) -> None:
    """Has the rows of lost or damaged raw files read again from their originals."""
    listed = ledger.execute("select path from raw_files except select path from local_archived_files")
    if not (damaged := damaged_files(workspace, ledger, [path for (path,) in listed])):
        return
    batches = {batch_id: path for path in damaged for (batch_id,) in ledger.execute(_WITH_ROWS_IN_IT, [path])}
    pinned = pinned_batches(ledger)
    for batch_id in sorted(batches.keys() & pinned.keys()):
        raise ReconcilerError(
            f"{batches[batch_id]} is lost or damaged. It can be rebuilt once the archived cycle that its rows belong "
            f"with is back: reconciler restore {workspace.root} {pinned[batch_id]}"
        )
    with ledger:
        ledger.executemany("delete from raw_files where path = ?", [[path] for path in damaged])
        make_pending(ledger, batches)
    progress(f"Raw files that are lost or damaged, such as {damaged[0]}: {len(damaged):,}. Reading the originals again")
