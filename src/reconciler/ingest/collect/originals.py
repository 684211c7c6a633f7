"""Keeps each batch's file, read-only, exactly as it came.

A copy waits in `originals/.arriving` under its batch number until the ledger has that batch, and only then takes
its final name. So after a crash every batch has its original and every original its batch.
"""

import os
import re
import sqlite3
from pathlib import Path, PurePosixPath

from reconciler.audit import log
from reconciler.durable import drafted, remove, sync
from reconciler.ledger import LostLedgerError
from reconciler.settings.file import Settings
from reconciler.settings.file_names import path_safe
from reconciler.workspace import Workspace

# What follows the feed in an original's name.
NAME = re.compile(r"_(?P<number>[0-9]{6,18})_(?P<hash>[0-9a-f]{8})_(?P<file>.+)")


def arriving(workspace: Workspace) -> Path:
    return workspace.originals / ".arriving"


def original_path(feed: str, batch_id: int, file: str, sha256: str) -> str:
    # With the hash in the name, no original is overwritten even if the ledger is lost and numbering starts again.
    name = f"{path_safe(feed)}_{batch_id:06}_{sha256[:8]}_{path_safe(PurePosixPath(file).name)}"
    return f"originals/{path_safe(feed)}/{name}"


def kept_in(folder: Path) -> dict[str, int]:
    """The originals in a workspace or an archived cycle, each with the batch number in its name."""
    return {
        f"originals/{feed.name}/{name}": int(found["number"])
        for feed in (folder / "originals").glob("[!.]*/")
        for name in os.listdir(feed)  # noqa: PTH208, as a Path each would slow every run
        if (found := NAME.fullmatch(name.removeprefix(feed.name)))
    }


def refuse_if_ledger_lacks_some(workspace: Workspace, ledger: sqlite3.Connection) -> None:
    """As one does that was put back from an old backup."""
    last = ledger.execute("select coalesce(max(batch_id), 0) from batches").fetchone()[0]
    if later := sorted(path for path, number in kept_in(workspace.root).items() if number > last):
        raise LostLedgerError(workspace, f"lacks {len(later):,} of the kept files, such as {later[0]}")


def seal(path: Path) -> None:
    """Makes a finished file read-only, and safe from a power cut."""
    sync(path)
    path.chmod(path.stat().st_mode & 0o444)


def shelve(workspace: Workspace, ledger: sqlite3.Connection, names: str = "*") -> None:
    """Gives waiting copies their final names, and removes any that never became a batch."""
    for copy in list(arriving(workspace).glob(names)):
        batch = ledger.execute("select original from batches where batch_id = ?", [copy.name]).fetchone()
        if batch:
            original = workspace.root / batch["original"]
            original.parent.mkdir(exist_ok=True)
            remove(original)
            copy.rename(original)
        else:
            remove(copy)


def keep_corrections(workspace: Workspace, settings: Settings) -> None:
    """A corrected table is an input of a claim, as its invoice is. The audit log has its hash, for `verify`."""
    for table in (table for feed in settings.feeds.values() for table in feed.corrections.values()):
        if not (kept := workspace.root / table.original).exists():
            log.record(
                workspace, "correction", {"file": table.name, "original": table.original, "sha256": table.sha256}
            )
            with drafted(kept, mode_of=workspace.ledger) as draft:
                draft.write_bytes(table.text.encode())
            seal(kept)
