"""Export new, cleaned calls and CDRs to another system.

Each record is exported once. If a record is corrected or withdrawn later, the next export retracts it.

Example: reconciler export my-company --out handover
"""

import argparse
import sys
from pathlib import Path
from typing import Any

from reconciler.audit.arguments import add_author
from reconciler.errors import ExitStatus, UsageError
from reconciler.workspace import Workspace

GROUP = "Share the results"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("--out", metavar="FOLDER", type=Path, required=True, help="each export is a new folder in it")
    parser.add_argument("--format", choices=["csv", "parquet"], help="default: csv")
    parser.add_argument("--again", metavar="NUMBER", type=int, help="write this earlier export again, byte for byte")
    add_author(parser)


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.build.freshness import refuse_if_behind
    from reconciler.ledger import open_ledger
    from reconciler.ledger.archived import archived_ranges
    from reconciler.outputs.export.handover import Exporter
    from reconciler.settings.file import read_settings

    if arguments.again is not None and arguments.format:
        raise UsageError("--again writes an export in the format that it had. Leave out --format.")
    workspace, out = Workspace.open(arguments.folder), arguments.out.resolve()
    with workspace.locked(), open_ledger(workspace) as ledger:
        exporter = Exporter(workspace, ledger, arguments.by, arguments.reference)
        for folder, manifest in exporter.deliver():
            print(f"Finished an interrupted export. If the consumer lacks it, use --again {manifest['export_id']}.")
            _report(folder, manifest)
        if arguments.again is not None:
            _report(*exporter.again(out, arguments.again))
            return ExitStatus.DONE
        refuse_if_behind(workspace, read_settings(workspace), ledger)
        exporter.prepare(out, arguments.format or "csv", lambda message: print(message, file=sys.stderr))
        delivered = list(exporter.deliver())
        for folder, manifest in delivered:
            _report(folder, manifest)
        if not delivered:
            print("Nothing new to hand over.")
        elif delivered[0][1]["export_id"] == 1:
            for span in archived_ranges(ledger):
                print(f"The cycle {span.cycle} is archived. Restore it to hand over its records too.")
    return ExitStatus.DONE


def _report(folder: Path, manifest: dict[str, Any]) -> None:
    counts = f"{manifest['records']:,} records, {manifest['retractions']:,} retractions"
    print(f"Export {manifest['export_id']}: {len(manifest['batches']):,} new batches, {counts}, in {folder}")
