"""Bring an archived billing cycle back, and run.

Example: reconciler restore my-company 2026-03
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
    parser.add_argument("--from", dest="moved_to", metavar="FOLDER", type=Path, help="the archive, if it has moved")
    add_author(parser)


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.archive.contents import moved_files
    from reconciler.archive.cycles import Archivist
    from reconciler.archive.zones import cycle_named
    from reconciler.commands.run import run_workspace
    from reconciler.ledger import open_ledger
    from reconciler.settings.file import read_settings

    workspace, cycle = Workspace.open(arguments.folder), cycle_named(arguments.cycle)
    settings = read_settings(workspace)
    with workspace.locked():
        with open_ledger(workspace) as ledger:
            archivist = Archivist(workspace, settings, ledger, say, arguments.by, arguments.reference)
            back = archivist.restore(cycle, arguments.moved_to)
            unused = {moved.folder for moved in back} - {moved.folder for moved in moved_files(ledger).values()}
        count = sum(not moved.item.is_summary for moved in back)
        print(f"Restored the cycle {cycle}: {count:,} files, each checked against its hash.", flush=True)
        for folder in sorted(Path(folder) for folder in unused if Path(folder).is_absolute()):
            print(f"This workspace no longer needs {(arguments.moved_to or folder.parent) / folder.name}")
        return run_workspace(workspace)
