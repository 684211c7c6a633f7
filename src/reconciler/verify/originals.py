"""Checks the kept originals against the hashes in the audit log and in the ledger."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reconciler.audit.loads import logged_hashes
from reconciler.checksums import sha256_of
from reconciler.folding import hashes_of_starts, holder_of, holders, note_of
from reconciler.ingest.collect.originals import arriving
from reconciler.ledger import read_ledger
from reconciler.workspace import Workspace


class Originals(NamedTuple):
    checked: int
    problems: list[str]
    notes: list[str]


def check_originals(workspace: Workspace) -> Originals:
    # A run writes the ledger, the log and then its note of what is logged. Reading in this order allows for one.
    noted = {batch["batch_id"] for batch in _from_ledger(workspace, "local_logged_batches")}
    logged = logged_hashes(workspace)
    batches = {batch["original"]: batch for batch in _from_ledger(workspace, "batches")}
    moved = {file["path"]: file for file in _from_ledger(workspace, "local_archived_files")}
    paths = sorted({*logged, *batches, *moved})

    def folder_of(path: str) -> Path:
        return workspace.root / str(moved[path]["folder"] if path in moved else "")

    with ThreadPoolExecutor(4) as pool:
        files = (folder_of(path) / path for path in paths)
        hashes = dict(zip(paths, pool.map(partial(_hash_now, workspace), files, map(batches.get, paths)), strict=True))
    missing = [path for path in paths if isinstance(hashes[path], FileNotFoundError) and path not in moved]
    kept_in = {}
    for path, holder, found in _hash_folded(workspace, missing, folder_of):
        kept_in[path], hashes[path] = holder, found
    problems = []
    for path, found in hashes.items():
        batch = batches.get(path)
        name = f"{path} (batch {batch['batch_id']}, {batch['file']})" if batch else path
        name += f", archived in {folder_of(path)}," * (path in moved)
        name += f", kept as the start of {kept_in.get(path)}," * (path in kept_in)
        if batch is None and path not in logged:
            problems += [f"{name} {problem}." for problem in _file_problems(found, moved[path]["sha256"])]
            continue
        was_logged = batch is not None and batch["batch_id"] in noted
        problems += [f"{name} {problem}." for problem in _problems(found, logged.get(path), batch, was_logged)]
    unlogged = sum(path not in logged and batch["batch_id"] not in noted for path, batch in batches.items())
    notes = (
        [f"Batches not yet in the audit log, and so checked only against the ledger: {unlogged:,}."] if unlogged else []
    )
    return Originals(len(paths), problems, notes)


def check_files(workspace: Workspace, hashes: Mapping[str, str | None]) -> Iterator[str]:
    for path, expected in hashes.items():
        found = _hash_now(workspace, workspace.root / path, None)
        yield from (f"{path} {problem}." for problem in _file_problems(found, expected))


def _from_ledger(workspace: Workspace, table: str) -> list[sqlite3.Row]:
    with read_ledger(workspace) as ledger:
        return ledger.execute(f"select * from {table}").fetchall()


def _hash_now(workspace: Workspace, original: Path, batch: sqlite3.Row | None) -> str | OSError:
    """A new original waits under its batch number for a moment, or after a crash until the next run."""
    waiting = [arriving(workspace) / str(batch["batch_id"])] if batch and batch["status"] == "pending" else []
    for file in [*waiting, original]:
        try:
            return sha256_of(file)
        except OSError as error:
            failure = error
    return failure


def _hash_folded(
    workspace: Workspace, missing: list[str], folder_of: Callable[[str], Path]
) -> Iterator[tuple[str, str, str | OSError]]:
    """Each that is folded, with its holder and its hash. A holder is read once, however many versions it has."""
    sizes = {path: note.size_bytes for path in missing if (note := note_of(workspace, path))}
    by_holder = defaultdict(list)
    for path, holder in holders(workspace, sizes).items():
        by_holder[holder].append(path)
    for holder, paths in by_holder.items():
        try:
            hashes = hashes_of_starts(folder_of(holder) / holder, map(sizes.__getitem__, paths))
        except OSError as error:
            if holder_of(workspace, holder) != holder:  # a run has just folded it too
                yield from _hash_folded(workspace, paths, folder_of)
            else:
                yield from ((path, holder, error) for path in paths)
        else:
            yield from ((path, holder, hashes[sizes[path]]) for path in paths)


def _problems(found: str | OSError, logged: str | None, batch: sqlite3.Row | None, was_logged: bool) -> Iterator[str]:
    expected = logged or (batch["sha256"] if batch else None)
    yield from _file_problems(found, expected)
    if batch is None:
        yield "is in the audit log, but its batch is gone from the ledger"
    elif batch["sha256"] != expected or f"_{batch['sha256'][:8]}_" not in batch["original"]:
        yield "has had its hash changed in the ledger"
    if was_logged and logged is None:
        yield "has lost its entry in the audit log"


def _file_problems(found: str | OSError, expected: str | None) -> Iterator[str]:
    if isinstance(found, OSError):
        yield "is missing" if isinstance(found, FileNotFoundError) else f"cannot be read: {found.strerror}"
    elif expected and found != expected:
        yield f"was changed: its SHA-256 is {found}, and was {expected}"
