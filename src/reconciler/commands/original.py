"""Write a copy of a delivered file, such as one that a pack cites.

The copy has exactly the bytes that were delivered, even if the file has since grown, been replaced or been archived.

Example:
  reconciler original DIR 9f86d081884c --out evidence
"""

import argparse
import shutil
from pathlib import Path, PurePosixPath

from reconciler.audit.arguments import add_author
from reconciler.errors import ExitStatus, UsageError
from reconciler.workspace import Workspace

GROUP = "Keep the records"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("wanted", metavar="HASH", help="the file's SHA-256 from the pack's Sources, or its batch_id")
    parser.add_argument("--out", type=Path, default=Path(), metavar="FOLDER", help="where to write it (default: here)")
    add_author(parser)


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.audit import log
    from reconciler.checksums import confirmed
    from reconciler.folding import holder_of
    from reconciler.ledger import read_ledger
    from reconciler.ledger.archived import locate
    from reconciler.outputs.folder import check_destination
    from reconciler.outputs.originals import checked_copy, find_original
    from reconciler.settings.file_names import path_safe

    workspace = Workspace.open(arguments.folder)
    check_destination(workspace, arguments.out)
    with read_ledger(workspace) as ledger:
        batches = find_original(ledger, arguments.wanted)
        # Of several copies, one may be on an archive disk that is not mounted.
        batch = max(batches, key=lambda row: locate(workspace, ledger, holder_of(workspace, row["original"])).exists())
    target = arguments.out / path_safe(PurePosixPath(batch["file"]).name)
    if target.is_symlink() or (target.exists() and not confirmed(target, batch["sha256"])):
        raise UsageError(f"{target} exists and differs, so nothing was written. Name another folder with --out.")
    with checked_copy(workspace, batch["original"], batch["size_bytes"], batch["sha256"]) as copy:
        details = {key: batch[key] for key in ("batch_id", "file", "sha256")} | {"copy": target.resolve()}
        log.record(workspace, "original_copied", details, by=arguments.by, reference=arguments.reference)
        arguments.out.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(copy, target)
    print(f"Wrote {target}, which is batch {batch['batch_id']} as it was delivered.\nSHA-256: {batch['sha256']}")
    return ExitStatus.DONE
