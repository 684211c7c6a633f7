"""Write an HTML report of the costs, claims and evidence.

The report opens in a browser with no network. One of its files holds every page, for email or printing.

Example: reconciler report my-company --out report
"""

import argparse
from datetime import date
from pathlib import Path

from reconciler.audit.arguments import iso_date
from reconciler.errors import ExitStatus
from reconciler.progress import say
from reconciler.workspace import Workspace

GROUP = "Review the claims"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("--out", metavar="FOLDER", type=Path, required=True, help="the folder for the report's files")
    parser.add_argument("--today", metavar="YYYY-MM-DD", type=iso_date, help="count deadlines from this day")


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.audit.log import record_if_writable
    from reconciler.outputs.folder import output_folder
    from reconciler.outputs.marts import open_marts
    from reconciler.outputs.report.facts import gather_facts
    from reconciler.outputs.report.freshness import check_freshness
    from reconciler.outputs.report.pages import ONE_FILE, render

    workspace, today = Workspace.open(arguments.folder), arguments.today or date.today()
    with open_marts(workspace) as marts, output_folder(workspace, arguments.out, "report") as output:
        freshness = check_freshness(workspace, marts)
        facts = gather_facts(marts, today, freshness.sent_since, output.drafts)
        for name, page in render(facts, freshness, today).items():
            (output.drafts / name).write_text(page, encoding="utf-8")
    record_if_writable(workspace, "report", {"folder": str(arguments.out.resolve())})
    if freshness.changes:
        say(f"The figures are out of date, and every page says so. To bring them up to date: {workspace.run_command}")
    print(f"Open {arguments.out / 'index.html'}\nTo mail it, attach {arguments.out / ONE_FILE}, which has every page.")
    return ExitStatus.DONE
