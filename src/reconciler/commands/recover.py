"""Rebuild a lost or damaged ledger, and run.

The ledger is the workspace's record of files, decisions and disputes. It is rebuilt from its spare copy, the audit log
and the kept originals.

Example: reconciler recover my-company
"""

import argparse
from pathlib import Path

from reconciler.errors import ExitStatus, UsageError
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
    parser.add_argument("--by", metavar="NAME", help="who decided (default: your login name)")
    parser.add_argument("--reference", help="the ticket or request behind it, for the audit log")


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.audit import log
    from reconciler.commands.run import run_workspace
    from reconciler.ingest.load.recovery import enter_originals, put_back_ledger
    from reconciler.ledger import open_or_make_ledger
    from reconciler.outputs.disputes.recovery import recover_closings, recover_disputes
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
            if done or count or events or closings:
                details: dict[str, object] = {"originals": count, "is_new_ledger": was_empty, "dispute_events": events}
                log.record(workspace, "recover", details, by=arguments.by, reference=arguments.reference)
        print(f"Kept files that were missing from the ledger, and are now batches again: {count:,}.", flush=True)
        if events or closings:
            print(f"Put back from the audit log: {events:,} dispute events and {closings:,} closings.", flush=True)
        if was_empty and count:
            print(
                "There was no usable copy of the ledger, so claims that were released or dismissed must be decided "
                "again. Archived cycles are live again, and the next export is number 1, with every record.",
                flush=True,
            )
        return run_workspace(workspace)
