"""Ends a build: swaps the marts in whole, or notes why not."""

import sqlite3

from reconciler.build.database import cursor_of
from reconciler.build.days import day_sizes, tariff_sizes
from reconciler.build.freshness import state_of
from reconciler.build.marts_file import write_draft
from reconciler.build.outdated import note_missing_inputs
from reconciler.build.session import Session
from reconciler.build.sources import copy_ledger_table
from reconciler.durable import replace
from reconciler.ledger import now, open_ledger


def publish(session: Session, *, dry_run: bool) -> None:
    """At every moment the manifest protects the files of the standing marts. A dry run stops at the draft."""
    workspace, manifest = session.workspace, session.manifest
    with open_ledger(workspace) as ledger, cursor_of(session.db) as db:
        searched = {node.name for node in session.project.nodes.values() if node.meta.get("is_searched")}
        session.partitions.compact(db, day_sizes(ledger) + tariff_sizes(ledger, session.settings.vendors), searched)
        if dry_run:
            write_draft(db, session)
            return
        manifest.published = ""
        manifest.write(workspace)
        with ledger:
            _record_step(session, ledger, None)
            note_missing_inputs(session.settings, ledger)
            copy_ledger_table(db, ledger, "batch_steps")
        write_draft(db, session)
        replace(workspace.draft_marts, workspace.marts)
        manifest.project, manifest.project_files = session.project.folder, session.project.files
        manifest.mark_published(workspace, state_of(workspace, session.settings, ledger))
    manifest.write(workspace)
    manifest.sweep(workspace)


def record_failure(session: Session, error: str) -> None:
    with open_ledger(session.workspace) as ledger, ledger:
        _record_step(session, ledger, error)


def _record_step(session: Session, ledger: sqlite3.Connection, error: str | None) -> None:
    """A batch is transformed by the first build that passes after it was loaded."""
    ledger.execute(
        """
        insert into batch_steps (batch_id, step, started_at, finished_at, records, error)
        select batch_id, 'transformed', ?, ?, records_read - records_rejected, ?
        from batches
        where status = 'loaded' and batch_id not in (
            select batch_id from batch_steps where error is null group by batch_id
            having max(rowid) filter (where step = 'transformed') > max(rowid) filter (where step = 'loaded')
        )""",
        [session.started_at, now(), error],
    )
