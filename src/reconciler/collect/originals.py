"""Keeps each batch's file, read-only, exactly as it came.

A copy waits in `originals/.arriving` under its batch number until the ledger has that batch, and only then takes
its final name. So after a crash every batch has its original and every original its batch.
"""

import hashlib
import sqlite3
from pathlib import Path, PurePosixPath

from reconciler.collect.names import path_safe
from reconciler.durable import sync
from reconciler.workspace import Workspace


def arriving(workspace: Workspace) -> Path:
    return workspace.originals / ".arriving"


def original_path(feed: str, batch_id: int, file: str, sha256: str) -> str:
    # With the hash in the name, no original is overwritten even if the ledger is lost and numbering starts again.
    name = f"{path_safe(feed)}_{batch_id:06}_{sha256[:8]}_{path_safe(PurePosixPath(file).name)}"
    return f"originals/{path_safe(feed)}/{name}"


def sha256_of(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def seal(path: Path) -> None:
    """Makes a finished file read-only, and safe from a power cut."""
    sync(path)
    path.chmod(path.stat().st_mode & 0o444)


def shelve(workspace: Workspace, ledger: sqlite3.Connection) -> None:
    """Gives waiting copies their final names, and removes any that never became a batch."""
    for copy in list(arriving(workspace).glob("*")):
        batch = ledger.execute("select original from batches where batch_id = ?", [copy.name]).fetchone()
        if batch:
            original = workspace.root / batch["original"]
            original.parent.mkdir(exist_ok=True)
            copy.replace(original)
        else:
            copy.unlink()
