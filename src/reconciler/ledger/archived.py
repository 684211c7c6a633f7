"""What is archived, and where it now is. Nothing here changes anything."""

import json
import sqlite3
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from reconciler.errors import UsageError
from reconciler.ledger.batches import pinned_batches
from reconciler.workspace import Workspace

# Totals and overcharges stay in the workspace, but away from the built files, which any build may replace.
SUMMARIES = "store/frozen"


class Span(NamedTuple):
    first: date
    last: date

    def days(self, margin: int = 0) -> list[date]:
        return [self.first + timedelta(step) for step in range(-margin, (self.last - self.first).days + margin + 1)]


class ArchivedRange(NamedTuple):
    """UTC days, inclusive, whose calls are in no call-level mart."""

    cycle: str
    first_day: date
    last_day: date


class ArchivedFile(NamedTuple):
    path: str  # where it belongs, relative to the workspace
    folder: Path  # where it is, if that disk is there
    sha256: str
    day: date
    model: str | None  # of a built file, such as stg_own_calls or int_calls_priced
    batch_id: int | None  # of an original

    @property
    def location(self) -> Path:
        return self.folder / self.path


def archived_cycles(ledger: sqlite3.Connection) -> dict[str, Span]:
    rows = ledger.execute("select cycle, first_day, last_day from archived_cycles order by cycle")
    return {cycle: Span(date.fromisoformat(first), date.fromisoformat(last)) for cycle, first, last in rows}


def archived_ranges(
    ledger: sqlite3.Connection, first_day: date = date.min, last_day: date = date.max
) -> list[ArchivedRange]:
    """The parts of this period that are missing from fct_call_reconciliation."""
    rows = ledger.execute(
        """select cycle, min(day), max(day) from archived_days
        where state <> 'closed' and day between ? and ? group by cycle order by cycle""",
        [str(first_day), str(last_day)],
    )
    return [ArchivedRange(cycle, date.fromisoformat(first), date.fromisoformat(last)) for cycle, first, last in rows]


def archived_files(
    workspace: Workspace, ledger: sqlite3.Connection, first_day: date = date.min, last_day: date = date.max
) -> list[ArchivedFile]:
    rows = ledger.execute(
        """select path, folder, sha256, day, model, batch_id from local_archived_files
        where day between ? and ? order by path""",
        [str(first_day), str(last_day)],
    )
    return [
        ArchivedFile(path, workspace.root / folder, sha256, date.fromisoformat(day), model, batch_id)
        for path, folder, sha256, day, model, batch_id in rows
    ]


def locate(workspace: Workspace, ledger: sqlite3.Connection, path: str) -> Path:
    """Where a file of the workspace now is, such as a batch's `original`."""
    moved = ledger.execute("select folder from local_archived_files where path = ?", [path]).fetchone()
    return workspace.root / (str(moved["folder"]) if moved else "") / path


def frozen_files(workspace: Workspace, ledger: sqlite3.Connection) -> list[ArchivedFile]:
    """The totals and overcharges of archived days."""
    return [file for file in archived_files(workspace, ledger) if file.folder == workspace.root / SUMMARIES]


def archived_fingerprints(ledger: sqlite3.Connection) -> dict[str, dict[str, str]]:
    """By phase and vendor-day, what the archived results were built from."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for phase, stored in ledger.execute("select distinct phase, fingerprints from local_archived_files"):
        found[phase] |= json.loads(stored or "{}")
    return found


def days_in(ledger: sqlite3.Connection, *states: str) -> set[date]:
    rows = ledger.execute("select day, state from archived_days")
    return {date.fromisoformat(day) for day, state in rows if state in states}


def refuse_if_pinned(workspace: Workspace, ledger: sqlite3.Connection, batch_ids: list[int]) -> None:
    pinned = pinned_batches(ledger)
    for batch_id in batch_ids:
        if cycle := pinned.get(batch_id):
            raise UsageError(
                f"Batch {batch_id} has records of the archived cycle {cycle}. "
                f"First bring that back: reconciler restore {workspace.root} {cycle}"
            )
