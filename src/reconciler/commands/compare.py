"""Compare two sets of call records, and show why their totals differ."""

import argparse
import signal
from pathlib import Path
from tempfile import TemporaryDirectory

from reconciler.errors import ExitStatus, ReconcilerError, UsageError

GROUP = "Get started"


def _key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise argparse.ArgumentTypeError(f"{text!r} needs a name, an equals sign and a value, as in charge=Cost")
    return key.strip(), value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("our_path", metavar="OURS", type=Path, help="our calls: a file, or a folder of files")
    parser.add_argument("their_path", metavar="THEIRS", type=Path, help="their calls: a file, or a folder of files")
    parser.add_argument("--out", metavar="FOLDER", type=Path, help="write a workbook and a page that you can send")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_argument("--country", metavar="CODE", help="the country of numbers that have no country code, as GB")
    for side, whose in (("ours", "our"), ("theirs", "their")):
        parser.add_argument(
            f"--{side}",
            metavar="KEY=VALUE",
            type=_key_and_value,
            action="append",
            default=[],
            help=f"say how to read {whose} files, as in charge=Cost or duration_format=minutes; can be repeated",
        )
        parser.add_argument(
            f"--{side}-only",
            metavar="COLUMN=VALUE",
            type=_key_and_value,
            help=f"compare only {whose} rows that have this value, as in customer=acme",
        )


def main(arguments: argparse.Namespace) -> ExitStatus:
    # The temporary folder holds call data, so it is removed even when the command is told to stop.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with TemporaryDirectory(prefix="reconciler-compare-") as scratch:
            return _compare(arguments, Path(scratch))
    except KeyboardInterrupt:
        raise ReconcilerError("interrupted. Your files are unchanged.") from None
    finally:
        signal.signal(signal.SIGTERM, usual)


def _compare(arguments: argparse.Namespace, scratch: Path) -> ExitStatus:
    from reconciler.compare.comparison import compared
    from reconciler.compare.request import Request, SideRequest
    from reconciler.compare.screen import as_json, print_comparison
    from reconciler.outputs.folder import output_folder
    from reconciler.progress import say
    from reconciler.workspace import Workspace

    request = Request(
        SideRequest("ours", arguments.our_path, dict(arguments.ours), arguments.ours_only),
        SideRequest("theirs", arguments.their_path, dict(arguments.theirs), arguments.theirs_only),
        arguments.country,
        arguments.out,
        arguments.json,
    )
    for path in (arguments.our_path, arguments.their_path):
        if request.out and request.out.resolve().is_relative_to(path.resolve()):
            raise UsageError(f"--out {request.out} is among the files to compare. Choose a folder outside {path}.")
    with compared(request, scratch) as comparison:
        if request.out:
            from reconciler.compare.page import write_page
            from reconciler.compare.workbook import write_workbook

            with output_folder(Workspace(scratch), request.out, "compare") as output:
                write_workbook(comparison, output.drafts / "comparison.xlsx", scratch)
                write_page(comparison, output.drafts / "comparison.html")
        if request.as_json:
            print(as_json(comparison))
        else:
            print_comparison(comparison, request)
        if request.out:
            say(f"\nWrote {request.out / 'comparison.xlsx'} and {request.out / 'comparison.html'}")
        return ExitStatus.DONE if comparison.is_complete else ExitStatus.NEEDS_A_PERSON
