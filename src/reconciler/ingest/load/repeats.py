"""Catches a resent file whole, by its hash."""

import sqlite3
from collections import defaultdict

from reconciler.ingest.load.readings import fingerprints
from reconciler.ledger.batches import update_batch
from reconciler.records import TARIFF_KINDS
from reconciler.settings.file import Settings
from reconciler.settings.file_names import sequence_number, value_in

_COPIED = ("records_read", "states_vendors", "first_at", "last_at", "first_ended_at")


def _content(settings: Settings, batch: sqlite3.Row) -> tuple[str | None, ...]:
    """Two feeds of one kind and vendor can repeat each other. A feed with no vendor can only repeat itself.

    The same bytes say something else under another name, where the feed takes a field from that. So they do to a
    feed that reads another sheet, or that uses a deck in another way.
    """
    feed = settings.feeds.get(batch["feed"])
    fills = feed.fills() if feed else {}
    given = sorted(
        f"{field} {value_in(batch['file'], fill.file_name) if fill.file_name else fill.value}"
        for field, fill in fills.items()
        if fill.file_name or fill.value
    )
    if feed and feed.kind in TARIFF_KINDS:
        given.append(repr((feed.adds, feed.percent, feed.when, feed.priority)))
    given += [f"{feed.sheet} {feed.members}".casefold()] if feed else []
    return batch["sha256"], batch["kind"], batch["vendor"], None if batch["vendor"] else batch["feed"], *given


def _mark_duplicate(ledger: sqlite3.Connection, settings: Settings, batch: sqlite3.Row, first: sqlite3.Row) -> None:
    feed = settings.feeds[batch["feed"]]
    update_batch(
        ledger,
        batch["batch_id"],
        status="duplicate",
        reason=f"the same content as batch {first['batch_id']}, {first['file']}",
        repeats_batch_id=first["repeats_batch_id"] if first["status"] == "duplicate" else first["batch_id"],
        reading=fingerprints(settings, feed)[first["states_vendors"]],
        sequence_number=sequence_number(batch["file"], feed.sequence) if feed.sequence else first["sequence_number"],
        **{column: first[column] for column in _COPIED},
    )


def _mark_withdrawn(ledger: sqlite3.Connection, batch: sqlite3.Row, first: sqlite3.Row) -> None:
    reason = f"the same content as batch {first['batch_id']}, which was withdrawn: {first['reason']}"
    update_batch(ledger, batch["batch_id"], status="withdrawn", reason=reason, repeats_batch_id=first["batch_id"])


def settle_repeats(ledger: sqlite3.Connection, settings: Settings) -> list[sqlite3.Row]:
    """Settles the pending batches that repeat another, and returns those to extract next.

    Of several copies only the first is returned. The others wait for the next call, to see how it went.
    """
    pending = defaultdict(list)
    for batch in ledger.execute("select * from batches where status = 'pending' order by batch_id"):
        pending[_content(settings, batch)].append(batch)
    chosen = []
    for content, copies in pending.items():
        same_hash = ledger.execute("select * from batches where sha256 = ? order by batch_id", [content[0]])
        known = [batch for batch in same_hash if _content(settings, batch) == content]
        # Files without records are alike by nature, and each still shows that its hour was delivered.
        loaded = [batch for batch in known if batch["status"] == "loaded" and batch["records_read"]]
        # With none of them loaded, a duplicate is a cut copy of some other file, and so is this.
        loaded = loaded or [batch for batch in known if batch["status"] == "duplicate" and batch["records_read"]]
        withdrawn = [batch for batch in known if batch["status"] == "withdrawn" and batch["records_read"]]
        if loaded:
            for batch in copies:
                _mark_duplicate(ledger, settings, batch, loaded[0])
        elif withdrawn:
            for batch in copies:
                _mark_withdrawn(ledger, batch, withdrawn[0])
        else:
            tried = {batch["feed"] for batch in known if batch["status"] in ("loaded", "failed")}
            chosen += [batch for batch in copies if batch["feed"] in tried] or copies[:1]
    return sorted(chosen, key=lambda batch: batch["batch_id"])
