"""Try Reconciler on simulated calls and invoices.

Makes a workspace with planted billing errors, runs it, and prints what it found.

Example: reconciler demo
"""

import argparse
import shlex
import sys
from datetime import date
from pathlib import Path

from reconciler.audit.arguments import iso_date
from reconciler.errors import ExitStatus, UsageError
from reconciler.workspace import Workspace

GROUP = "Get started"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", default="demo", help="a new folder (default: demo)")
    parser.add_argument("--today", metavar="YYYY-MM-DD", type=iso_date, help="make the demo as of this day")


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.commands.run import run_workspace
    from reconciler.demo import generate
    from reconciler.demo.calendar import Calendar

    folder, today = Path(arguments.folder), arguments.today or date.today()
    if not 2000 < today.year < 2100:
        raise UsageError("The demo's day must be in the years 2001 to 2099. Give another with --today.")
    generate(folder, calendar=Calendar.before(today))
    print(f"Simulated two weeks of a phone company's calls and bills in {folder}", file=sys.stderr, flush=True)
    status = run_workspace(Workspace.open(folder))
    print(_next_steps(folder))
    return status


def _next_steps(folder: Path) -> str:
    return f"""
All of this is simulated, and the errors were planted. Try next:
  reconciler report {shlex.quote(str(folder))} --out report    # see the claims and their calls
  reconciler init my-company    # start on your own files"""
