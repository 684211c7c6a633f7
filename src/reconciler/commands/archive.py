"""Move a finished billing cycle's calls to an archive.

The cycle's totals and errors stay in the marts. `reconciler restore` brings its calls back.

Example: reconciler archive my-company 2026-03
"""

import argparse
from pathlib import Path

from reconciler.audit.arguments import add_author
from reconciler.errors import ExitStatus
from reconciler.progress import say
from reconciler.workspace import Workspace

GROUP = "Keep the records"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("cycle", metavar="CYCLE", help="the month in which it starts, such as 2026-03")
    parser.add_argument("--to", metavar="FOLDER", type=Path, help="where its files go (default: DIR/archive)")
    add_author(parser)


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.archive.cycles import Archivist
    from reconciler.archive.moving import remove_working_copies
    from reconciler.archive.zones import cycle_named
    from reconciler.build.choice import build
    from reconciler.build.freshness import is_published
    from reconciler.build.schedule import Job
    from reconciler.ingest.load.intake import take_in
    from reconciler.ledger import open_ledger
    from reconciler.ledger.archived import archived_ranges
    from reconciler.settings.file import read_settings

    workspace, cycle = Workspace.open(arguments.folder), cycle_named(arguments.cycle)
    settings = read_settings(workspace)
    with workspace.locked(), open_ledger(workspace) as ledger:
        archivist = Archivist(workspace, settings, ledger, say, arguments.by, arguments.reference)
        copied = archivist.archive(cycle, arguments.to or workspace.root / "archive")
        if not copied:  # finishing after a kill, since when anything may have changed
            take_in(workspace, settings, say)
        if not is_published(workspace, settings, ledger):
            say("Publishing the marts without the cycle's calls")
            build(Job(workspace, settings))
        remove_working_copies(workspace, ledger, copied)
        spans = [span for span in archived_ranges(ledger) if span.cycle == cycle]
    print(f"The cycle {cycle} is archived. Its totals and errors stay in the marts.")
    if bulk := [moved for moved in copied if not moved.item.is_summary]:
        megabytes = sum(moved.size_bytes for moved in bulk) / 1e6
        print(f"Moved {len(bulk):,} files, {megabytes:,.1f} MB, to {workspace.root / bulk[0].folder}")
    for span in spans:
        print(f"The calls of {span.first_day} to {span.last_day} are no longer in fct_call_reconciliation.")
    print("Calls and CDRs within four days of a cycle that is not archived stay in the workspace.")
    print(f"To bring it back: reconciler restore {arguments.folder} {cycle}")
    return ExitStatus.DONE
