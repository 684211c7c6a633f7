"""Tells whether one version of a file is the beginning of another, and then keeps and loads its bytes only once."""

import hashlib
import sqlite3
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from reconciler.errors import UnreadableFileError
from reconciler.folding import Note, fold, hashes_of_starts, start_of
from reconciler.workspace import Workspace

_GZIP = b"\x1f\x8b"
_WAITING = """
    select old.*, new.original as later_original, new.size_bytes as later_size
    from local_batches_to_fold join batches as old using (batch_id)
    left join batches as new on new.batch_id = old.repeats_batch_id
    where not exists (select 1 from local_archived_files where batch_id in (old.batch_id, new.batch_id))
    order by old.batch_id"""


class Start(NamedTuple):
    """The first lines of a file, which an earlier version has already brought."""

    batch_id: int
    lines: int


def _digest(blocks: Iterable[bytes], most: int | None = None) -> tuple[str, int]:
    digest, size = hashlib.sha256(), 0
    for block in blocks:
        kept = block if most is None else block[: most - size]
        digest.update(kept)
        size += len(kept)
        if size == most:
            break
    return digest.hexdigest(), size


def begins_with(workspace: Workspace, longer: sqlite3.Row, shorter: sqlite3.Row) -> bool:
    """Byte for byte, or once both are unpacked. An original that cannot be read shows nothing."""
    from reconciler.ingest.read.source import Source  # needs Arrow, which most runs are spared

    def source(batch: sqlite3.Row) -> Source:
        return Source(partial((workspace.root / batch["original"]).open, "rb"), batch["size_bytes"], None)

    try:
        size, file = shorter["size_bytes"], workspace.root / longer["original"]
        if size < longer["size_bytes"] and hashes_of_starts(file, [size])[size] == shorter["sha256"]:
            return True
        start, whole = source(shorter), source(longer)
        if not whole.start.startswith(start.start) or not (start.is_packed or whole.is_packed):
            return False
        digest, size = _digest(start.blocks())
        return _digest(whole.blocks(), size)[0] == digest and _digest(whole.blocks(), size + 1)[1] > size
    except (OSError, UnreadableFileError):
        return False


def archived_start(
    workspace: Workspace, ledger: sqlite3.Connection, batch: sqlite3.Row, pinned: Container[int]
) -> Start | None:
    """A log that is never rotated keeps the calls of archived cycles. Only what it has added since is loaded."""
    query = """select * from batches
        where file = :file and feed = :feed and status = 'loaded' and size_bytes < :size_bytes
        order by size_bytes desc"""
    for earlier in (row for row in ledger.execute(query, dict(batch)).fetchall() if row["batch_id"] in pinned):
        digest, lines = hashlib.sha256(), 0
        with suppress(OSError), (workspace.root / batch["original"]).open("rb") as content:
            if content.peek(len(_GZIP)).startswith(_GZIP):
                return None  # its bytes do not show its lines
            for block in start_of(content, earlier["size_bytes"]):
                digest.update(block)
                lines += block.count(b"\n")
        if lines and digest.hexdigest() == earlier["sha256"]:
            return Start(earlier["batch_id"], lines)
    return None


def fold_superseded(workspace: Workspace, ledger: sqlite3.Connection) -> None:
    """Folds each superseded original into its later version, if it is the start of that.

    Each is tried once, or again after a kill. One that is archived waits until it is back.
    """
    for old in ledger.execute(_WAITING).fetchall():
        if old["status"] == "superseded" and old["size_bytes"] < (old["later_size"] or 0):
            fold(workspace, old["original"], Note(old["sha256"], old["size_bytes"], old["later_original"]))
        with ledger:
            ledger.execute("delete from local_batches_to_fold where batch_id = ?", [old["batch_id"]])
