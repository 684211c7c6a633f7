"""Check that no kept file or decision has been altered.

Checks the originals, sent packs, decisions and the audit log against their hashes.

Example: reconciler verify my-company
"""

import argparse

from reconciler.errors import ExitStatus, UsageError
from reconciler.workspace import Workspace

GROUP = "Keep the records"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument(
        "--head",
        action="append",
        default=[],
        metavar="NUMBER:HASH",
        help="an audit log hash from an earlier verify or lookup, which the log must still contain. May be repeated",
    )


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.audit.log import Head
    from reconciler.text import escaped
    from reconciler.verify.findings import check_workspace

    workspace = Workspace.open(arguments.folder)
    heads = [head for text in arguments.head if (head := Head.parse(text))]
    if len(heads) < len(arguments.head):
        raise UsageError("--head takes an entry's number, a colon and its 64-digit hash, as verify prints them.")
    files, head, problems, notes = check_workspace(workspace, heads)
    for line in problems + notes:
        print(escaped(line))
    checked = f"Checked {files:,} kept files and {head.number:,} audit log entries"
    if problems:
        print(f"{checked}: {len(problems):,} problem{'s' * (len(problems) > 1)}.")
        return ExitStatus.FAILED
    print(f"{checked}: all are intact.\nHead: {head}")
    print("Keep the head somewhere else. Given later as --head, it shows that the log was not rewritten.")
    return ExitStatus.DONE
