"""A second copy of the ledger, since decisions, disputes and exports can be rebuilt from nothing else."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from reconciler.durable import replace
from reconciler.workspace import Workspace

NO_REVISION = -1


def revision_of(file: Path, *, if_whole: bool = False) -> int:
    """Of two copies of one ledger, the later has the higher. A file that is no ledger has the lowest."""
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True, timeout=60)) as ledger:
            if if_whole and ledger.execute("pragma quick_check").fetchall() != [("ok",)]:
                return NO_REVISION
            if ledger.execute("pragma user_version").fetchall() == [(1,)]:
                return 0
            return int(ledger.execute("select max(revision) from local_workspace").fetchone()[0] or 0)
    except sqlite3.Error:
        return NO_REVISION


def keep_spare(workspace: Workspace, ledger: sqlite3.Connection) -> None:
    """The spare is given the ledger's time, so one that a kill left behind is seen to be."""
    spare = workspace.spare_ledger
    is_current = spare.exists() and spare.stat().st_mtime_ns == workspace.ledger.stat().st_mtime_ns
    if is_current and not ledger.total_changes:
        return
    with ledger:
        ledger.execute("update local_workspace set revision = revision + 1")
    draft = spare.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    # Unlike a plain copy this reads every row, so a damaged ledger cannot replace a whole spare.
    ledger.execute("vacuum into ?", [str(draft)])
    status = workspace.ledger.stat()
    os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
    replace(draft, spare)
