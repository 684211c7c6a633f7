"""The way in, from delivered files to the raw store."""

import sqlite3
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing

from reconciler.audit.loads import log_loads
from reconciler.ingest.collect.arrivals import collect
from reconciler.ingest.collect.originals import keep_corrections
from reconciler.ingest.load.beginnings import fold_superseded
from reconciler.ingest.load.readings import follow_settings
from reconciler.ingest.load.repeats import settle_repeats
from reconciler.ingest.load.sweep import repair_raw_store, sweep
from reconciler.ingest.load.versions import supersede_old_versions
from reconciler.ledger import open_ledger
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


def take_in(
    workspace: Workspace,
    settings: Settings,
    progress: Callable[[str], None],
    cluster: Executor | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> None:
    """Leaves no batch pending. The caller holds the workspace's lock.

    `meanwhile` is called whenever files have been loaded while a server is still sending.
    """
    with open_ledger(workspace) as ledger:
        follow_settings(ledger, settings)
        sweep(workspace, ledger)  # first, in case the last run died of a full disk
        with closing(collect(workspace, settings, ledger, progress)) as rounds:
            for is_still_collecting in rounds:
                load_pending(workspace, settings, ledger, progress, cluster)
                if is_still_collecting and meanwhile:
                    meanwhile()


def load_pending(
    workspace: Workspace,
    settings: Settings,
    ledger: sqlite3.Connection,
    progress: Callable[[str], None],
    cluster: Executor | None = None,
) -> None:
    repair_raw_store(workspace, ledger, progress)
    keep_corrections(workspace, settings)
    # Each step can make work for another: the copy of a superseded file must be loaded after all.
    while True:
        with ledger:
            batches = settle_repeats(ledger, settings)
        if batches:
            from reconciler.ingest.load.loading import load_batches  # a run with nothing new is spared DuckDB and Arrow

            load_batches(workspace, settings, ledger, batches, progress, cluster)
        elif not supersede_old_versions(workspace, ledger):
            break
    log_loads(workspace, ledger)
    fold_superseded(workspace, ledger)
    sweep(workspace, ledger)
