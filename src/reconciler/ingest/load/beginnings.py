"""Tells whether one version of a file is the beginning of another."""

import hashlib
import sqlite3
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from reconciler.errors import UnreadableFileError
from reconciler.folding import start_of
from reconciler.ingest.collect.sources import BLOCK_BYTES
from reconciler.workspace import Workspace

_GZIP = b"\x1f\x8b"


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

    def as_kept(batch: sqlite3.Row) -> Iterator[bytes]:
        with (workspace.root / batch["original"]).open("rb") as content:
            yield from iter(partial(content.read, BLOCK_BYTES), b"")

    try:
        size = shorter["size_bytes"]
        if size < longer["size_bytes"] and _digest(as_kept(longer), size)[0] == shorter["sha256"]:
            return True
        start, whole = source(shorter), source(longer)
        is_packed = any(
            each.start[:6] != next(as_kept(batch), b"")[:6] for each, batch in ((start, shorter), (whole, longer))
        )
        if not is_packed or not whole.start.startswith(start.start):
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
