"""Checks the built files at the start of a run, so that the rest of it need read none to know that they are whole."""

from reconciler.build.manifest import Manifest
from reconciler.errors import ReconcilerError
from reconciler.ledger import open_ledger
from reconciler.ledger.archived import SUMMARIES
from reconciler.ledger.files import damaged_files, distrust_looks
from reconciler.workspace import Workspace


def check_store(workspace: Workspace, *, full_refresh: bool) -> None:
    """A build redoes any damaged day but an archived one."""
    with open_ledger(workspace) as ledger:
        if full_refresh:
            distrust_looks(ledger)
        query = """
            select folder || '/' || path, cycle from local_archived_files join archived_days using (day)
            where folder = ?"""
        cycles = dict(ledger.execute(query, [SUMMARIES]))
        for path in damaged_files(workspace, ledger, cycles):
            raise ReconcilerError(
                f"{path} is lost or damaged. It holds totals of an archived cycle. "
                f"To build it again: reconciler restore {workspace.root} {cycles[path]}"
            )
    manifest = Manifest.read(workspace)
    if manifest.renew_checksums(workspace):
        manifest.write(workspace)
