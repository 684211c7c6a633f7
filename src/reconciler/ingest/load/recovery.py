"""Recovers from a ledger that is lost, damaged or older than the workspace. It deletes nothing."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePath, PurePosixPath

from reconciler.audit import log
from reconciler.checksums import confirmed, sha256_of
from reconciler.durable import copy_whole
from reconciler.errors import ReconcilerError
from reconciler.folding import Note, folded_originals, holders
from reconciler.ingest.collect.originals import NAME, kept_in
from reconciler.ingest.collect.sources import Inbox
from reconciler.ledger.batches import update_batch
from reconciler.ledger.spare import NO_REVISION, revision_of
from reconciler.settings.file import Settings
from reconciler.settings.file_names import matches, path_safe
from reconciler.workspace import Workspace

_DECISIONS = {"withdraw": "withdrawn", "retry": "retried"}


@dataclass
class _Known:
    """What the audit log, or else its own name, says of an original."""

    batch_id: int
    feed: str
    file: str
    sha256: str
    size_bytes: int
    status: str = "pending"
    records_read: int = 0
    records_rejected: int = 0


def put_back_ledger(workspace: Workspace) -> Iterator[str]:
    """Leaves the later of the ledger and its spare, or neither if neither is whole. Yields what it did."""
    own, spare = (revision_of(file, if_whole=True) for file in (workspace.ledger, workspace.spare_ledger))
    if own > NO_REVISION and own >= spare:
        return
    unusable = list(workspace.store.glob(f"{workspace.ledger.name}*"))
    if spare == NO_REVISION:  # a new ledger would not list these, and they would be removed or written over
        unusable += [workspace.spare_ledger, workspace.raw, workspace.store / "frozen", workspace.store / "exports"]
    aside = workspace.store / f"set-aside-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    for path in filter(Path.exists, unusable):
        aside.mkdir(exist_ok=True)
        path.rename(aside / path.name)
    if aside.exists():
        yield f"The files that could not be used are in {aside}. Delete that folder once you have checked the marts."
    if spare > NO_REVISION:
        copy_whole(workspace.spare_ledger, workspace.ledger)
        yield "The ledger was put back from its spare copy."


def enter_originals(workspace: Workspace, settings: Settings, ledger: sqlite3.Connection, archives: list[Path]) -> int:
    """Makes a batch of each original that the ledger lacks, inside the caller's transaction. Says how many."""
    entries = list(log.intact_entries(workspace))
    entered = {original for (original,) in ledger.execute("select original from batches")}
    known = _from_log(entries)
    named = [workspace.root, *archives, *([] if known else (workspace.root / "archive").glob("*"))]
    places = {path: folder for folder in reversed(named) for path in kept_in(folder)}
    notes = folded_originals(workspace)
    if unlogged := {*places, *notes} - known.keys() - entered:
        delivered = _delivered(workspace)
        for path, holder in holders(workspace, unlogged).items():
            file = _file_of(settings, holder, delivered)
            known[path] = _from_name(settings, places.get(path, workspace.root) / path, file, notes.get(path))
    # A folder that only the log names may hold another workspace's files too, so it adds none to the list.
    logged = [workspace.root / entry.details["folder"] for entry in entries if entry.action == "archive"]
    retried = {entry.details["sha256"] for entry in entries if entry.action == "retry"}
    lacking = sorted(known.keys() - entered, key=lambda path: (known[path].batch_id, path))
    last = max((batch.batch_id for batch in known.values()), default=0)
    for path in lacking:
        batch = known[path]
        if not (workspace.root / path).exists():
            copies = (folder / path for folder in (*named, *logged) if confirmed(folder / path, batch.sha256))
            if copy := next(copies, None):
                copy_whole(copy, workspace.root / path)
        _enter(settings, ledger, path, batch, kept_through=last if batch.sha256 in retried else 0)
    ledger.execute(
        """update batches as old set repeats_batch_id = (
            select min(batch_id) from batches where feed = old.feed and file = old.file and batch_id > old.batch_id
        )
        where status = 'superseded' and repeats_batch_id is null"""
    )
    _enter_decisions(ledger, log.kept_in_the_ledger(entries), {known[path].batch_id for path in lacking})
    return len(lacking)


def _enter_decisions(ledger: sqlite3.Connection, entries: list[log.Entry], batch_ids: set[int]) -> None:
    for entry in entries:
        if entry.action in _DECISIONS and entry.details["batch_id"] in batch_ids:
            row = [entry.details["batch_id"], _DECISIONS[entry.action], entry.by, entry.time, entry.details["reason"]]
            ledger.execute("insert into batch_decisions values (?, ?, ?, ?, ?)", row)


def _from_log(entries: list[log.Entry]) -> dict[str, _Known]:
    known: dict[str, _Known] = {}
    by_number: dict[int, _Known] = {}
    for entry in entries:
        details = entry.details
        if entry.action == "load":
            batch = _Known(**{name: details[name] for name in _Known.__annotations__})
            known[details["original"]] = by_number[batch.batch_id] = batch
        elif entry.action in ("withdraw", "retry") and details["batch_id"] in by_number:
            by_number[details["batch_id"]].status = "withdrawn" if entry.action == "withdraw" else "pending"
    return known


def _delivered(workspace: Workspace) -> dict[tuple[str, str], str]:
    """The inbox's files, by what an original's name keeps of them."""
    files = sorted(Inbox(workspace.inbox).listing().files, reverse=True)
    return {(sha256_of(workspace.inbox / file)[:8], path_safe(PurePosixPath(file).name)): file for file in files}


def _named(settings: Settings, original: PurePath) -> tuple[str, re.Match[str]]:
    """Its feed, and the other parts of its name."""
    folder = original.parent.name
    name = NAME.fullmatch(original.name.removeprefix(folder))
    assert name
    return next((feed for feed in settings.feeds if path_safe(feed) == folder), folder), name


def _file_of(settings: Settings, original: str, delivered: dict[tuple[str, str], str]) -> str:
    feed, name = _named(settings, PurePosixPath(original))
    pattern = PurePosixPath(settings.feeds[feed].files if feed in settings.feeds else "*")
    return delivered.get((name["hash"], name["file"]), str(pattern.with_name(name["file"])).replace("**/", ""))


def _from_name(settings: Settings, original: Path, file: str, note: Note | None) -> _Known:
    feed, name = _named(settings, original)
    if note:
        return _Known(int(name["number"]), feed, file, note.sha256, note.size_bytes, "superseded")
    # A damaged original must not pass for the file that was delivered.
    sha256 = found if (found := sha256_of(original)).startswith(name["hash"]) else name["hash"].ljust(64, "0")
    return _Known(int(name["number"]), feed, file, sha256, original.stat().st_size)


def _enter(settings: Settings, ledger: sqlite3.Connection, path: str, batch: _Known, kept_through: int) -> None:
    claimants = [name for name, feed in settings.feeds.items() if matches(batch.file, feed.files)]
    if batch.feed not in settings.feeds and len(claimants) != 1:
        raise ReconcilerError(
            f"{path} belongs to the feed {batch.feed}. Put that feed back in reconciler.yml, and recover again."
        )
    name = batch.feed if batch.feed in settings.feeds else claimants[0]
    feed = settings.feeds[name]
    where = [feed.location, batch.file]
    is_taken = ledger.execute("select 1 from batches where batch_id = ?", [batch.batch_id]).fetchone()
    batch_id = ledger.execute(
        """insert into batches
            (batch_id, feed, kind, vendor, location, file, sha256, size_bytes, original, kept_through, status)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending') returning batch_id""",
        [
            *(None if is_taken else batch.batch_id, name, feed.kind, feed.vendor, *where),
            *(batch.sha256, batch.size_bytes, path, kept_through),
        ],
    ).fetchone()[0]
    ledger.execute("insert or replace into local_seen_files values (?, ?, '', ?)", [*where, batch_id])
    if batch.status in ("withdrawn", "superseded"):
        counts = {"records_read": batch.records_read, "records_rejected": batch.records_rejected}
        reason = f"it was {batch.status} before the ledger was recovered"
        update_batch(ledger, batch_id, status=batch.status, reason=reason, **counts)
