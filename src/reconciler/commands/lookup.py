"""List the calls that a phone number made or received.

Every look-up is recorded in the audit log. For a legal request, add --bundle to write the evidence to a folder.

Example: reconciler lookup my-company +12125550100 --from 2026-03-01 --to 2026-03-31
"""

import argparse
import hashlib
import json
import sys
from pathlib import Path

from reconciler.errors import ExitStatus, UsageError
from reconciler.outputs.folder import check_destination
from reconciler.outputs.lookup.formats import FORMATS, summary
from reconciler.workspace import Workspace

GROUP = "Share the results"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("number", metavar="NUMBER", nargs="?", help="in national or international format")
    parser.add_argument("--numbers", metavar="FILE", type=Path, help="a file of numbers instead, one a line")
    parser.add_argument("--from", dest="first", metavar="TIME", required=True, help="2026-03-01 or 2026-03-01T14:30")
    parser.add_argument(
        "--to", dest="last", metavar="TIME", required=True, help="the last time to include. A date means the whole day"
    )
    parser.add_argument("--timezone", default="UTC", metavar="ZONE", help="the zone of all times (default: UTC)")
    parser.add_argument("--country", metavar="ISO", help="the country of national numbers (default: the workspace's)")
    parser.add_argument("--format", choices=FORMATS, default="table")
    parser.add_argument("--bundle", metavar="FOLDER", type=Path, help="also write the evidence to this new folder")
    parser.add_argument("--reference", help="the request's reference, for the audit log")
    parser.add_argument("--reason", help="who asked and on what authority, for the audit log")
    parser.add_argument("--by", metavar="NAME", help="who is looking (default: your login name)")


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.audit import log
    from reconciler.outputs.lookup.answer import Answer
    from reconciler.outputs.lookup.archived import with_archive
    from reconciler.outputs.lookup.numbers import home_country, read_numbers
    from reconciler.outputs.lookup.period import Period

    workspace = Workspace.open(arguments.folder)
    typed, period = _typed(arguments), Period.read(arguments.first, arguments.last, arguments.timezone)
    country = (arguments.country or home_country(workspace)).upper()
    folder = _new_folder(workspace, arguments.bundle) if arguments.bundle else None
    with with_archive(workspace, period) as (db, unsearched):
        answer = Answer.find(db, workspace, read_numbers(db, typed, country), period, unsearched)
        data = answer.data()
        details = answer.question() | {
            "reason": arguments.reason,
            "result": answer.result,
            "calls": len(answer.calls),
            "calls_sha256": hashlib.sha256(json.dumps(data["calls"], separators=(",", ":")).encode()).hexdigest(),
        }
        # Nothing is shown unless the look-up is on record.
        by = arguments.by or log.login()
        entry = log.record(workspace, "lookup", details, by=by, reference=arguments.reference)
        data = {"by": by, "reference": arguments.reference, "audit_entry": str(entry)} | data
        if folder:
            from reconciler.outputs.lookup.bundle import MANIFEST, write_bundle  # the readers are slow to import

            manifest = write_bundle(db, workspace, answer, data, folder)
            print(f"Wrote the evidence to {arguments.bundle}. SHA-256 of its {MANIFEST}: {manifest}", file=sys.stderr)
    sys.stdout.write(FORMATS[arguments.format](data))
    if arguments.format == "csv":
        sys.stderr.write(summary(data))
    return ExitStatus.DONE


def _typed(arguments: argparse.Namespace) -> list[str]:
    from reconciler.outputs.lookup.numbers import numbers_in

    if (arguments.number is None) == (arguments.numbers is None):
        raise UsageError("Give either a NUMBER or --numbers FILE.")
    if arguments.numbers:
        return numbers_in(arguments.numbers)
    if Path(arguments.number).suffix.lower() in (".txt", ".csv", ".xlsx"):
        return numbers_in(Path(arguments.number))
    return [arguments.number]


def _new_folder(workspace: Workspace, folder: Path) -> Path:
    check_destination(workspace, folder, "--bundle")
    if folder.exists() and any(folder.iterdir()):
        raise UsageError(f"{folder} already exists and was left as it is. Name a new folder for the bundle.")
    return folder.resolve()
