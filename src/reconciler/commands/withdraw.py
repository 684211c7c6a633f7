"""Stop a wrong file from counting.

Its original is kept, and `reconciler retry` brings it back.

Example: reconciler withdraw my-company 17 --reason "Sent to us by mistake"
"""

import argparse
import sqlite3
from datetime import date

from reconciler.audit import log
from reconciler.audit.arguments import add_author
from reconciler.audit.holds import refuse_if_held
from reconciler.errors import ExitStatus, UsageError
from reconciler.ledger import open_ledger
from reconciler.ledger.archived import refuse_if_pinned
from reconciler.ledger.batches import bring_back_earlier_versions
from reconciler.ledger.decisions import find_batch, withdraw
from reconciler.workspace import Workspace

GROUP = "Load and check"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("batch", metavar="BATCH", type=int, nargs="?", help="its batch_id in fct_load_batches")
    which.add_argument("--feed", help="withdraw every batch of this feed instead")
    add_author(parser, needs_reason=True)


def _chosen(ledger: sqlite3.Connection, arguments: argparse.Namespace) -> list[sqlite3.Row]:
    if arguments.feed is None:
        batch = find_batch(ledger, arguments.batch)
        if batch["status"] == "withdrawn":
            raise UsageError(f"Batch {arguments.batch} is already withdrawn: {batch['reason']}")
        return [batch]
    query = "select * from batches where feed = ? and status not in ('withdrawn', 'superseded')"
    if batches := ledger.execute(query, [arguments.feed]).fetchall():
        return batches
    raise UsageError(f"Feed {arguments.feed} has no batch to withdraw.")


def _consequences(ledger: sqlite3.Connection, batch: sqlite3.Row) -> list[str]:
    if batch["status"] == "duplicate":
        return [f"Batch {batch['repeats_batch_id']} holds all of its records, and still counts."]
    query = "select * from batches where repeats_batch_id = ? and status = 'duplicate'"

    def fate(other: sqlite3.Row) -> str:
        if other["sha256"] == batch["sha256"]:
            return f"Its copy, batch {other['batch_id']}, is withdrawn with it."
        return f"Batch {other['batch_id']}, a later and shorter version, takes its place."

    return [fate(other) for other in ledger.execute(query, [batch["batch_id"]])]


def _refuse_if_held(workspace: Workspace, ledger: sqlite3.Connection, batches: list[sqlite3.Row]) -> None:
    """Look-ups rest on calls and on the inventory."""
    spans = set()
    for batch in batches:
        if batch["kind"] == "inventory" and batch["status"] == "loaded":
            spans.add((date.min, date.max))
        for (day,) in ledger.execute("select day from batch_days where batch_id = ?", [batch["batch_id"]]):
            spans.add((date.fromisoformat(day), date.fromisoformat(day)))
    for first_day, last_day in sorted(spans):
        refuse_if_held(workspace, first_day, last_day)


def main(arguments: argparse.Namespace) -> ExitStatus:
    workspace, reason = Workspace.open(arguments.folder), arguments.reason
    with workspace.locked(), open_ledger(workspace) as ledger, ledger:
        batches = _chosen(ledger, arguments)
        _refuse_if_held(workspace, ledger, batches)
        refuse_if_pinned(workspace, ledger, [batch["batch_id"] for batch in batches])
        if arguments.feed is None:
            lines = [f"Withdrew batch {arguments.batch}, {batches[0]['file']}.", *_consequences(ledger, batches[0])]
            earlier = bring_back_earlier_versions(ledger, arguments.batch)
            lines += [f"Batch {batch_id}, the version that it replaced, counts again." for batch_id in earlier]
        else:
            lines = [f"Withdrew every batch of feed {arguments.feed} ({len(batches):,})."]
        for batch in batches:
            withdraw(ledger, batch["batch_id"], arguments.by or log.login(), reason)
        events = [{key: batch[key] for key in ("batch_id", "file", "sha256")} | {"reason": reason} for batch in batches]
        log.record_all(workspace, "withdraw", events, by=arguments.by, reference=arguments.reference)
    print(*lines, f"To bring the marts up to date: reconciler run {arguments.folder}", sep="\n")
    return ExitStatus.DONE
