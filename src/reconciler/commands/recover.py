"""Rebuild a lost or damaged ledger, and run.

The ledger is the workspace's record of files, decisions and disputes. It is rebuilt from its spare copy, the audit
log, the marts and the kept originals.

Example: reconciler recover my-company
"""

import argparse
from pathlib import Path

from reconciler.audit.arguments import add_author
from reconciler.errors import ExitStatus, UsageError
from reconciler.text import printable
from reconciler.workspace import Workspace

GROUP = "Keep the records"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument(
        "--from",
        dest="archives",
        metavar="FOLDER",
        type=Path,
        action="append",
        default=[],
        help="an archived cycle's own folder, if the audit log is lost too; may be repeated",
    )
    add_author(parser)


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.audit import log
    from reconciler.commands.run import run_workspace
    from reconciler.ingest.load.recovery import enter_originals, put_back_ledger
    from reconciler.ledger import open_or_make_ledger
    from reconciler.outputs.disputes.recovery import (
        carry_decisions,
        recover_closings,
        recover_decisions,
        recover_disputes,
    )
    from reconciler.settings.file import read_settings

    workspace = Workspace.open(arguments.folder)
    settings = read_settings(workspace)
    for folder in arguments.archives:
        if not (folder / "originals").is_dir():
            raise UsageError(f"{folder} has no originals. Name a cycle's own folder, such as {folder / '2026-03'}.")
    with workspace.locked():
        done = list(put_back_ledger(workspace))
        print(*done, sep="\n", end="\n" if done else "")
        with open_or_make_ledger(workspace) as ledger, ledger:
            was_empty = not ledger.execute("select 1 from batches").fetchone()
            count = enter_originals(workspace, settings, ledger, arguments.archives)
            entries = log.kept_in_the_ledger(list(log.intact_entries(workspace)))
            events, closings = recover_disputes(workspace, ledger, entries), recover_closings(ledger, entries)
            decisions = recover_decisions(workspace, ledger, entries)
            kept = len(decisions.digests) - len(decisions.lost)
            if was_empty and not decisions.digests:
                kept = carry_decisions(workspace, ledger)
            if done or count or events or closings or decisions.digests:
                details = {"originals": count, "is_new_ledger": was_empty, "decided_claims": decisions.digests}
                log.record(workspace, "recover", details, by=arguments.by, reference=arguments.reference)
        lines = [f"Kept files that were missing from the ledger, and are now batches again: {count:,}."]
        if kept or events or closings:
            lines.append(f"Put back: {kept:,} decisions on claims, {events:,} dispute events, {closings:,} closings.")
        if decisions.lost:
            lines.append("The marts cannot be read, so the claims of these decisions must be decided again:")
            lines += [
                f"  {each.time[:16]} UTC, {each.action.removeprefix('claims_')} by {each.by}: {each.details['reason']}"
                for each in decisions.lost
            ]
        if was_empty and count:
            lines.append(
                "There was no usable copy of the ledger. Archived cycles are live again, and the next export is "
                "number 1, with every record."
            )
            if not entries:
                lost = "answers for later claims" if kept else "releases and dismissals"
                lines.append(f"The audit log is lost too, and with it disputes, closings, withdrawals and {lost}.")
        print(*map(printable, lines), sep="\n", flush=True)
        return run_workspace(workspace)
