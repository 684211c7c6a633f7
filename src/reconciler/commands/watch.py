"""Run repeatedly, loading new files as they arrive.

Ctrl-C stops it.

Example: reconciler watch my-company --every 5m
"""

import argparse
import signal
import sys
import time
from datetime import UTC, datetime, timedelta

from reconciler.errors import ExitStatus, ReconcilerError
from reconciler.settings.types import parse_interval
from reconciler.workspace import Workspace

GROUP = "Load and check"


def _interval(text: str) -> timedelta:
    try:
        return parse_interval(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("--every", type=_interval, default="60s", help="the pause between runs (default: 60s)")


def _run_once(workspace: Workspace) -> None:
    from reconciler.commands.run import run_workspace

    print(f"Run at {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC", flush=True)
    try:
        run_workspace(workspace)
    except Exception as error:
        cause = error if isinstance(error, ReconcilerError | OSError) else f"{type(error).__name__}: {error}"
        print(f"reconciler: {cause}\nThe marts are unchanged, and the watch continues.", file=sys.stderr)
    sys.stdout.flush()


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.settings.file import read_settings

    workspace = Workspace.open(arguments.folder)
    read_settings(workspace)  # a mistake made before the start is best told at once
    stopped = False

    def stop(*_: object) -> None:
        nonlocal stopped
        stopped = True  # dbt catches an interrupt and reports it as a failed build
        raise KeyboardInterrupt

    handlers = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        while not stopped:
            _run_once(workspace)
            time.sleep(0 if stopped else arguments.every.total_seconds())
    except KeyboardInterrupt:
        pass
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    print("Stopped watching.")
    return ExitStatus.DONE
