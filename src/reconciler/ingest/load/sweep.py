"""Removes raw files that count for nothing: those of a run that died, and those with no loaded batch left."""

import os
import sqlite3
from pathlib import Path

from reconciler.durable import remove_folder, remove_unless_open
from reconciler.ingest.collect.originals import refuse_if_ledger_lacks_some
from reconciler.workspace import Workspace

_DEAD = "raw_files where load_id not in (select load_id from batches where status = 'loaded' and load_id is not null)"


def sweep(workspace: Workspace, ledger: sqlite3.Connection) -> None:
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
