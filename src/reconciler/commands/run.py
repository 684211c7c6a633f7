"""Load new files, build, test, publish and summarise."""

import argparse
import sys

from reconciler.errors import ExitStatus
from reconciler.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("--full-refresh", action="store_true", help="rebuild every day from the loaded data")


def main(arguments: argparse.Namespace) -> ExitStatus:
    return run_workspace(Workspace.open(arguments.folder), full_refresh=arguments.full_refresh)


def run_workspace(workspace: Workspace, *, full_refresh: bool = False) -> ExitStatus:
    from reconciler.build.plan import is_published
    from reconciler.build.project import PROJECT
    from reconciler.build.resources import memory_budget
    from reconciler.ledger import open_ledger
    from reconciler.load.intake import take_in
    from reconciler.settings.file import read_settings
    from reconciler.summary import print_summary

    settings = read_settings(workspace)
    memory_budget()
    with workspace.locked():
        take_in(workspace, settings, _progress)
        with open_ledger(workspace) as ledger:
            is_current = not full_refresh and is_published(workspace, settings, ledger, PROJECT)
        if is_current:
            _progress("Nothing new: the marts stand.")
        else:
            _progress("Building and testing")
            from reconciler.build.runner import run_dbt  # dbt takes seconds to import

            run_dbt(workspace, _progress, full_refresh=full_refresh)
        return print_summary(workspace)


def _progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
