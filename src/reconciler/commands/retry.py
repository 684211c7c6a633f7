"""Load a file again, or undo its withdrawal.

A batch is one delivered file. It is read again from its kept original, even if it was withdrawn or superseded.

Example: reconciler retry my-company 17 --reason "The feed is fixed"
"""

import argparse
import sys

from reconciler.audit import log
from reconciler.audit.arguments import add_author
from reconciler.errors import ExitStatus, UsageError
from reconciler.folding import holder_of
from reconciler.ledger import open_ledger
from reconciler.ledger.archived import refuse_if_pinned
from reconciler.ledger.decisions import find_batch, retry
from reconciler.workspace import Workspace

GROUP = "Load and check"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("batch", metavar="BATCH", type=int, help="its batch_id in fct_load_batches")
    add_author(parser, needs_reason=False)


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.ingest.load.intake import load_pending
    from reconciler.ingest.load.readings import follow_settings
    from reconciler.settings.file import read_settings

    workspace = Workspace.open(arguments.folder)
    settings = read_settings(workspace)
    with workspace.locked(), open_ledger(workspace) as ledger:
        holder = holder_of(workspace, find_batch(ledger, arguments.batch)["original"])
        holding = ledger.execute("select batch_id from batches where original = ?", [holder])
        refuse_if_pinned(workspace, ledger, [arguments.batch, *(batch_id for (batch_id,) in holding)])
        follow_settings(ledger, settings)
        batch = find_batch(ledger, arguments.batch)
        if batch["feed"] not in settings.feeds:
            raise UsageError(f"Batch {arguments.batch} belongs to feed {batch['feed']}, which reconciler.yml lacks.")
        with ledger:
            retry(ledger, batch, arguments.by or log.login(), arguments.reason)
            details = {key: batch[key] for key in ("batch_id", "file", "sha256")} | {"reason": arguments.reason}
            log.record(workspace, "retry", details, by=arguments.by, reference=arguments.reference)
        load_pending(workspace, settings, ledger, lambda message: print(message, file=sys.stderr))
        batch = find_batch(ledger, arguments.batch)
    detail = batch["reason"] or f"{batch['records_read']:,} records read, {batch['records_rejected']:,} rejected"
    print(f"Batch {arguments.batch}, {batch['file']}, is now {batch['status']}: {detail}")
    print(f"To bring the marts up to date: reconciler run {arguments.folder}")
    return ExitStatus.NEEDS_A_PERSON if batch["status"] == "failed" or batch["records_rejected"] else ExitStatus.DONE
