"""Freeze the figures of a billing cycle.

If a file for a closed cycle arrives later, the change is booked as an adjustment in the next open cycle.

Example: reconciler close my-company 2026-11
"""

import argparse

from reconciler.audit.arguments import Author, add_author
from reconciler.build.freshness import refuse_if_behind
from reconciler.errors import ExitStatus
from reconciler.ledger import open_ledger
from reconciler.outputs.disputes.closing import add_cycle, close
from reconciler.outputs.disputes.naming import check_vendor
from reconciler.outputs.marts import Row, open_marts
from reconciler.progress import say
from reconciler.settings.file import read_settings
from reconciler.text import money, print_table
from reconciler.workspace import Workspace

GROUP = "Dispute and close"
FIGURES = ("invoiced", "billed", "expected", "accrued", "claimable", "held")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cycle(parser)
    add_author(parser, needs_reason=False)


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.build.choice import build
    from reconciler.build.schedule import Job  # slow to import

    workspace = Workspace.open(arguments.folder)
    settings = read_settings(workspace)
    if arguments.vendor is not None:
        check_vendor(settings, arguments.vendor)
    with workspace.locked():
        with open_marts(workspace) as marts, open_ledger(workspace) as ledger, ledger:
            refuse_if_behind(workspace, settings, ledger)
            figures = close(workspace, ledger, marts, arguments.cycle, arguments.vendor, Author.of(arguments))
        _print(figures)
        # No file is loaded, so the marts gain only the closing, and the next cycle can be closed at once.
        say("Publishing the closing")
        build(Job(workspace, settings))
    return ExitStatus.DONE


def _print(figures: list[Row]) -> None:
    amounts = {(row.vendor, row.billing_cycle, row.currency, row.figure): row.amount for row in figures}
    table = [
        [vendor, str(cycle), *(money(amounts.get((vendor, cycle, currency, name))) for name in FIGURES), currency]
        for vendor, cycle, currency in sorted({key[:3] for key in amounts})
    ]
    print("Closed, with these figures:")
    print_table([["Vendor", "Cycle", *map(str.capitalize, FIGURES), ""], *table])
