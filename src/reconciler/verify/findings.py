"""Puts all the checks together."""

import sqlite3
from contextlib import suppress
from typing import NamedTuple

from reconciler.audit import log
from reconciler.ledger import read_ledger
from reconciler.verify.chain import check_chain
from reconciler.verify.copies import export_hashes, pack_hashes
from reconciler.verify.decisions import check_decisions
from reconciler.verify.originals import check_files, check_originals
from reconciler.verify.statuses import check_statuses
from reconciler.workspace import Workspace


class Findings(NamedTuple):
    files: int
    head: log.Head
    problems: list[str]
    notes: list[str]


def check_workspace(workspace: Workspace, heads: list[log.Head]) -> Findings:
    chain, originals = check_chain(workspace, heads), check_originals(workspace)
    with read_ledger(workspace) as ledger:
        # A decision is logged inside its transaction, so this waits out one that is half recorded.
        with suppress(sqlite3.OperationalError):  # on a read-only copy there can be none
            ledger.execute("begin immediate")
        entries = list(log.intact_entries(workspace))
        since = log.kept_in_the_ledger(entries)
        problems = [*check_statuses(ledger, entries), *check_decisions(ledger, since)]
        copies = pack_hashes(ledger, since) | export_hashes(ledger)
    copies |= {each.details["original"]: each.details["sha256"] for each in entries if each.action == "correction"}
    problems += check_files(workspace, copies)
    notes = list(originals.notes)
    if len(since) < len(entries):
        notes.append(f"The ledger was rebuilt at audit log entry {since[0].head.number}, and lacks earlier decisions.")
    return Findings(
        originals.checked + len(copies),
        chain.head,
        chain.problems + originals.problems + problems,
        notes,
    )
