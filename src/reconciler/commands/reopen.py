"""Reopen a closed billing cycle.

The cycle's figures then include the files that arrived after it was closed. The closing stays on record.

Example: reconciler reopen my-company 2026-11 --reason "Late CDRs"
"""

import argparse

from reconciler.audit.arguments import Author, add_author
from reconciler.errors import ExitStatus
from reconciler.ledger import open_ledger
from reconciler.outputs.disputes.closing import add_cycle, reopen
from reconciler.outputs.disputes.naming import run_needed
from reconciler.workspace import Workspace

GROUP = "Dispute and close"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cycle(parser)
    add_author(parser, needs_reason=True)


def main(arguments: argparse.Namespace) -> ExitStatus:
    workspace = Workspace.open(arguments.folder)
    with workspace.locked(), open_ledger(workspace) as ledger, ledger:
        closings = reopen(workspace, ledger, arguments.cycle, arguments.vendor, Author.of(arguments))
    for closing in closings:
        print(f"Reopened {closing['vendor']}'s cycle of {closing['billing_cycle']}.")
    print(run_needed(workspace))
    return ExitStatus.DONE
