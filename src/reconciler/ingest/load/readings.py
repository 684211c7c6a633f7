"""Keeps earlier batches in step with the settings, when feeds are edited, renamed or removed."""

import shlex
import sqlite3
from collections import Counter

from reconciler.checksums import fingerprint
from reconciler.errors import UsageError
from reconciler.folding import note_of
from reconciler.ingest.load.placing import cycle_start_day, known_to, time_zone
from reconciler.ledger import workspace_of
from reconciler.ledger.batches import make_pending, pinned_batches, set_aside, update_batch
from reconciler.settings.feeds import Feed
from reconciler.settings.file import Settings
from reconciler.settings.file_names import matches
from reconciler.settings.reading import Reading

# Raise this when a release reads the same file differently, and every original is extracted again.
READERS_VERSION = 3
_READERS = f"+{READERS_VERSION}"


def fingerprints(settings: Settings, feed: Feed) -> dict[bool, str]:
    """All that decides a batch's raw rows, keyed by whether the rows name their own vendors."""
    keys = feed.model_dump(mode="json", include={*Reading.model_fields, "vendor", "sequence"}, exclude_defaults=True)
    known = known_to(settings, feed)
    own = [keys, cycle_start_day(settings, feed), time_zone(settings, feed), known.strip_prefixes, known.currency]
    # The order of vendors matters only between those with trunk patterns.
    trunks = [sorted(settings.vendors), [(name, v.trunks) for name, v in settings.vendors.items() if v.trunks]]
    return {False: fingerprint(own) + _READERS, True: fingerprint(own, trunks) + _READERS}


def is_by_these_readers(reading: str) -> bool:
    return reading.endswith(_READERS)


def _feed_of(batch: sqlite3.Row, settings: Settings, locations: dict[str, str]) -> str | None:
    """A batch stays with its feed, unless that no longer claims its file and exactly one other does."""

    def claims(name: str) -> bool:
        return locations[name] == batch["location"] and matches(batch["file"], settings.feeds[name].files)

    own = batch["feed"] if batch["feed"] in settings.feeds else None
    if own and claims(own):
        return str(own)
    others = [name for name in settings.feeds if claims(name)]
    return others[0] if len(others) == 1 else own


def _refuse_to_lose(stranded: Counter[str]) -> None:
    if stranded:
        raise UsageError(
            "\n".join(
                f"reconciler.yml: feeds.{feed} is gone, and no other feed matches {count:,} of its loaded files. "
                "To keep their records, put it back (active_until ends a feed). "
                f"To drop them: reconciler withdraw DIR --feed {shlex.quote(feed)} --reason TEXT"
                for feed, count in stranded.items()
            )
        )


def _may_count(ledger: sqlite3.Connection, batch: sqlite3.Row) -> bool:
    """A version that was replaced before it could be read may hold records of its own, unless a later has it all."""
    if batch["status"] == "superseded" and batch["records_read"] == batch["records_rejected"]:
        return not note_of(workspace_of(ledger), batch["original"])
    return batch["status"] in ("loaded", "duplicate", "failed")


def follow_settings(ledger: sqlite3.Connection, settings: Settings) -> None:
    locations = {name: feed.location for name, feed in settings.feeds.items()}
    readings = {name: fingerprints(settings, feed) for name, feed in settings.feeds.items()}
    batches = ledger.execute("select * from batches").fetchall()
    homes = [(batch, _feed_of(batch, settings, locations)) for batch in batches]
    _refuse_to_lose(Counter(batch["feed"] for batch, name in homes if name is None and batch["status"] == "loaded"))
    with ledger:
        stale, pinned = [], pinned_batches(ledger)
        for batch, name in homes:
            if name is None:
                continue
            feed = settings.feeds[name]
            has_moved = (batch["feed"], batch["kind"], batch["vendor"]) != (name, feed.kind, feed.vendor)
            if has_moved:
                update_batch(ledger, batch["batch_id"], feed=name, kind=feed.kind, vendor=feed.vendor)
            is_outdated = batch["reading"] != readings[name][batch["states_vendors"]]
            # A duplicate is judged afresh along with the batch that it repeats.
            follows_pinned = batch["status"] == "duplicate" and batch["repeats_batch_id"] in pinned
            if (has_moved or (is_outdated and not follows_pinned)) and _may_count(ledger, batch):
                stale.append(batch["batch_id"])
        make_pending(ledger, set(stale) - pinned.keys())  # the rest follow once they are restored
        for batch, name in homes:
            if name is None and batch["status"] in ("pending", "failed", "duplicate"):
                set_aside(ledger, batch["batch_id"], "superseded", "its feed was removed")
                update_batch(ledger, batch["batch_id"], reading=None, records_read=0, records_rejected=0)
