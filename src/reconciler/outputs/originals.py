"""Gives out a kept file exactly as it was delivered, even if it is archived or folded into a later version."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from reconciler.checksums import sha256_of
from reconciler.errors import ReconcilerError, UsageError
from reconciler.folding import copy_start, holder_of
from reconciler.ledger import read_ledger
from reconciler.ledger.archived import locate
from reconciler.text import printable
from reconciler.workspace import Workspace

LEAST_HASH_DIGITS = 12


def find_original(ledger: sqlite3.Connection, wanted: str) -> list[sqlite3.Row]:
    """The batches with this number, or with a SHA-256 that starts so. They all have the same content."""
    is_hash = len(wanted := wanted.strip().lower()) >= LEAST_HASH_DIGITS
    condition = "substr(sha256, 1, length(:wanted)) = :wanted" if is_hash else "cast(batch_id as text) = :wanted"
    batches = ledger.execute(
        f"select * from batches where {condition} order by batch_id", {"wanted": wanted}
    ).fetchall()
    if len({batch["sha256"] for batch in batches}) != 1:
        raise UsageError(
            f"{printable(wanted)} does not name one kept file. Give its batch_id from fct_load_batches, "
            f"or at least the first {LEAST_HASH_DIGITS} digits of its SHA-256."
        )
    return batches


@contextmanager
def checked_copy(workspace: Workspace, original: str, size_bytes: int, sha256: str | None) -> Iterator[Path]:
    """A copy, since the original may be folded into a later version, or a run may fold it while it is read."""
    workspace.scratch.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix="original-", dir=workspace.scratch) as folder:
        holder, copy = holder_of(workspace, original), Path(folder, "original")
        with read_ledger(workspace) as ledger:
            file = locate(workspace, ledger, holder)
        with suppress(FileNotFoundError):
            copy_start(file, file.stat().st_size if holder == original else size_bytes, copy)
        if not copy.is_file() or sha256_of(copy) != sha256:
            raise ReconcilerError(
                f"Nothing was written: {file} is missing, or is not the file that the audit log records. "
                f"To see what has changed: reconciler verify {workspace.root}"
            )
        yield copy
