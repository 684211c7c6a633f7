"""Tells whether the published marts are those that a build would give."""

import sqlite3

from reconciler.build.manifest import Manifest
from reconciler.build.project import fingerprint_of_files
from reconciler.checksums import fingerprint
from reconciler.errors import UsageError
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


def state_of(workspace: Workspace, settings: Settings, ledger: sqlite3.Connection) -> str:
    """Changes whenever the marts' data could. The workspace's path counts because published views name their files."""
    # A list of claims never changes, and comes with a row in another table. The same rows may move between raw files.
    names = [name for name in source_tables(ledger) if not name.endswith("_claims") and name != "raw_files"]
    tables = {name: [tuple(row) for row in ledger.execute(f"select * from {name}")] for name in names}
    steps = fingerprint(tables.pop("batch_steps"))
    return f"{fingerprint(workspace.root, settings.model_dump(mode='json'), tables)} {steps}"


def is_published(workspace: Workspace, settings: Settings, ledger: sqlite3.Connection) -> bool:
    manifest = Manifest.read(workspace)
    return manifest.published == state_of(workspace, settings, ledger) and _stands(workspace, manifest)


def refuse_if_behind(workspace: Workspace, settings: Settings, ledger: sqlite3.Connection) -> None:
    """For commands that act on the published records. A new batch step, such as an export's, changes none."""
    manifest = Manifest.read(workspace)
    is_same = manifest.published.split()[:1] == state_of(workspace, settings, ledger).split()[:1]
    if not (is_same and _stands(workspace, manifest)):
        raise UsageError(
            "The marts are stale, because files, settings or decisions have changed since the last run. "
            f"Bring them up to date first: {workspace.run_command}"
        )


def _stands(workspace: Workspace, manifest: Manifest) -> bool:
    """Only dbt could say whether a user's own project has changed."""
    return bool(manifest.project or manifest.project_files == fingerprint_of_files()) and manifest.is_whole(workspace)


def source_tables(ledger: sqlite3.Connection) -> list[str]:
    """The ledger's tables that dbt reads. A name that starts with `local_` keeps a table out of builds."""
    query = "select name from sqlite_master where type = 'table' and name not glob 'sqlite_*' order by name"
    return [name for (name,) in ledger.execute(query) if not name.startswith("local_")]
