"""When the marts were built, and what has happened in the workspace since. It takes no lock and visits no server."""

import sqlite3
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal

from duckdb import DuckDBPyConnection

from reconciler.build.freshness import refuse_if_behind
from reconciler.checksums import sha256_of
from reconciler.errors import ReconcilerError, UsageError
from reconciler.ingest.collect.sources import Inbox
from reconciler.ledger import read_ledger
from reconciler.outputs.cents import SentPack
from reconciler.outputs.report.wording import moment, money, tidied
from reconciler.settings.file import Settings, read_settings
from reconciler.settings.file_names import matches
from reconciler.text import counted
from reconciler.workspace import Workspace

EVENTS_NAMED = 8
DECISIONS = {"released": "to release claims", "dismissed": "to dismiss claims", "undone": "to cancel an earlier one"}


@dataclass
class Freshness:
    built_at: datetime
    changes: list[str] = field(default_factory=list)  # in sentences; none if the figures are up to date
    sent_since: list[SentPack] = field(default_factory=list)


def check_freshness(workspace: Workspace, marts: DuckDBPyConnection) -> Freshness:
    [(built_at,)] = marts.sql("select built_at from fct_builds").fetchall()
    freshness, since = Freshness(built_at), built_at.isoformat(" ", "microseconds")
    try:
        with read_ledger(workspace) as ledger:
            freshness.sent_since = _packs_sent(ledger, since)
            freshness.changes += [*_dispute_events(ledger, since), *_decisions(ledger, since)]
            settings = read_settings(workspace)
            if files := _files_collected(ledger, since) + _files_waiting(workspace, settings, ledger):
                freshness.changes.append(f"{counted(files, 'new or changed file')} arrived.")
            # The fingerprint of the build's inputs catches whatever has no date of its own.
            if _is_behind(workspace, settings, ledger):
                freshness.changes += _settings_saved(workspace, built_at)
                freshness.changes = freshness.changes or [
                    "The settings, the ledger, the workspace's location or Reconciler itself changed."
                ]
    except ReconcilerError:  # its message can quote the settings, and a report gets mailed
        freshness.changes.append("The settings or the ledger cannot be read. The next run will say why.")
    return freshness


def _packs_sent(ledger: sqlite3.Connection, since: str) -> list[SentPack]:
    query = """select vendor, invoice_id, currency, claimed_amount from disputes
        join dispute_events using (vendor, dispute_id)
        group by vendor, dispute_id having min(recorded_at) > ? and not max(state = 'withdrawn')"""
    packs = ledger.execute(query, [since])
    return [SentPack(vendor, invoice_id, currency, Decimal(amount)) for vendor, invoice_id, currency, amount in packs]


def _dispute_events(ledger: sqlite3.Connection, since: str) -> list[str]:
    query = """select vendor, dispute_id, claimed_amount, currency, state from dispute_events
        join disputes using (vendor, dispute_id) where recorded_at > ? order by event_id"""
    events = [
        tidied(f"The dispute {dispute} with {vendor}, for {money(Decimal(amount))} {currency}, was marked {state}.")
        for vendor, dispute, amount, currency, state in ledger.execute(query, [since])
    ]
    if rest := events[EVENTS_NAMED:]:
        return [*events[:EVENTS_NAMED], f"{counted(len(rest), 'more step')} in disputes followed."]
    return events


def _decisions(ledger: sqlite3.Connection, since: str) -> list[str]:
    query = "select decision, count(*) from claim_decisions where decided_at > ? group by decision order by decision"
    return [
        f"The ledger has {counted(count, 'new decision')} {DECISIONS[decision]}."
        for decision, count in ledger.execute(query, [since])
    ]


def _files_collected(ledger: sqlite3.Connection, since: str) -> int:
    """By a run that failed, or is still building."""
    query = "select count(*) from batch_steps where step = 'collected' and finished_at > ?"
    return int(ledger.execute(query, [since]).fetchone()[0])


def _files_waiting(workspace: Workspace, settings: Settings, ledger: sqlite3.Connection) -> int:
    """A file that was only touched or copied is not new, and nor is one that the last run had to leave."""
    inbox, patterns = Inbox(workspace.inbox), [feed.files for feed in settings.feeds.values() if not feed.url]
    query = """select seen.file, stamp, sha256 from local_seen_files as seen join batches using (batch_id)
        where seen.location = ''"""
    seen = ledger.execute(query).fetchall()
    stamps, hashes = {row["stamp"] for row in seen}, {row["file"]: row["sha256"] for row in seen}
    left = {file for (file,) in ledger.execute("select file from collection_problems where needs_a_person")}

    def is_as_seen(file: str) -> bool:
        try:
            return file in hashes and sha256_of(workspace.inbox / file) == hashes[file]
        except OSError:
            return False

    return sum(
        any(matches(file, pattern) for pattern in patterns) and not is_as_seen(file)
        for file, entry in inbox.listing().files.items()
        if entry.stamp not in stamps and file not in left
    )


def _is_behind(workspace: Workspace, settings: Settings, ledger: sqlite3.Connection) -> bool:
    try:
        refuse_if_behind(workspace, settings, ledger)
    except UsageError:
        return True
    return False


def _settings_saved(workspace: Workspace, built_at: datetime) -> list[str]:
    saved_at = datetime.fromtimestamp(workspace.settings_file.stat().st_mtime, UTC).replace(tzinfo=None)
    return [f"The settings were saved again on {moment(saved_at)} UTC."] if saved_at > built_at else []
