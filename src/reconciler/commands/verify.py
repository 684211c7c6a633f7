"""Check the kept originals and the audit log against their hashes."""

import argparse

from reconciler.errors import ExitStatus, UsageError
from reconciler.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument(
        "--head",
        action="append",
        default=[],
        metavar="NUMBER:HASH",
        help="a head that verify or a look-up printed earlier, which the log must still contain; may be repeated",
    )


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.audit.chain import check_chain
    from reconciler.audit.log import Head
    from reconciler.audit.originals import check_originals
    from reconciler.lookup.formats import printable

    workspace = Workspace.open(arguments.folder)
    heads = [head for text in arguments.head if (head := Head.parse(text))]
    if len(heads) < len(arguments.head):
        raise UsageError("--head takes an entry's number, a colon and its 64-digit hash, as verify prints them.")
    chain, originals = check_chain(workspace, heads), check_originals(workspace)
    problems = chain.problems + originals.problems
    for line in problems + originals.notes:
        print(printable(line))
    checked = f"Checked {originals.checked:,} kept files and {chain.head.number:,} audit log entries"
    if problems:
        print(f"{checked}: {len(problems):,} problem{'s' * (len(problems) > 1)}.")
        return ExitStatus.FAILED
    print(f"{checked}: all are intact.\nHead: {chain.head}")
    print("Keep the head somewhere else. Given later as --head, it shows that the log was not rewritten.")
    return ExitStatus.DONE
