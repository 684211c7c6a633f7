"""Make a small simulated workspace, run it and print what it found."""

import argparse
import shlex
import sys
from pathlib import Path

from reconciler.errors import ExitStatus
from reconciler.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", default="demo", help="a new folder (default: demo)")


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.commands.run import run_workspace
    from reconciler.demo import generate

    folder = Path(arguments.folder)
    generate(folder)
    print(f"Simulated two weeks of a phone company's calls and bills in {folder}", file=sys.stderr, flush=True)
    status = run_workspace(Workspace.open(folder))
    print(_next_steps(folder))
    return status


def _next_steps(folder: Path) -> str:
    workspace = Workspace(folder)
    return f"""
All of this is simulated, and the mistakes were planted. To try next:
  See the claims and their calls, in report/index.html:
    reconciler report {shlex.quote(str(folder))} --out report
  Change a vendor's terms in {workspace.settings_file}, and see the claims move:
    reconciler run {shlex.quote(str(folder))}
  Start on your own files:
    reconciler init my-company"""
