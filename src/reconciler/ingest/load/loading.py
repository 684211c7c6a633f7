"""Extracts pending batches side by side, and commits each group to the ledger as it finishes."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter
from queue import SimpleQueue
from threading import Event

import duckdb

from reconciler.folding import unfold
from reconciler.ingest.load.beginnings import archived_start
from reconciler.ingest.load.extraction import Extractor, Load, Original, Outcome, extract_apart
from reconciler.ingest.load.raw_writer import Tally
from reconciler.ingest.load.readings import fingerprints
from reconciler.ingest.read.engine import engine
from reconciler.ledger import now
from reconciler.ledger.batches import pinned_batches, record_step, update_batch
from reconciler.ledger.files import note_checksums
from reconciler.progress import Meter
from reconciler.settings.feeds import Feed
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace

GROUP_BYTES = 64 << 20
GROUP_FILES = 2000
MOST_WORKERS = 4  # each holds a few hundred MiB, and DuckDB spreads each one's queries over all the cores


def _groups(ledger: sqlite3.Connection, batches: list[sqlite3.Row]) -> Iterator[list[sqlite3.Row]]:
    """Small files of one feed go together, to share queries and raw files, if they change about as often.

    A raw file stays while any of its batches counts, so files that never change would keep every version of a log.
    """
    alike, query = defaultdict(list), "select count(*) from batches where feed = ? and file = ?"
    for batch in batches:
        (versions,) = ledger.execute(query, [batch["feed"], batch["file"]]).fetchone()
        alike[batch["feed"], versions.bit_length()].append(batch)
    for of_feed in alike.values():
        group: list[sqlite3.Row] = []
        size = 0
        for batch in of_feed:
            if group and (size + batch["size_bytes"] > GROUP_BYTES or len(group) == GROUP_FILES):
                yield group
                group, size = [], 0
            group.append(batch)
            size += batch["size_bytes"]
        yield group


def _commit_batch(ledger: sqlite3.Connection, outcome: Outcome, load_id: str | None, readings: dict[bool, str]) -> None:
    batch_id, tally = outcome.batch_id, outcome.tally
    start = None if outcome.error else outcome.continues
    times = [] if tally.undated else tally.times
    changes = [next(run) for _, run in groupby(sorted(tally.utc_offsets.items()), itemgetter(1))]
    update_batch(
        ledger,
        batch_id,
        status="failed" if outcome.error else "loaded",
        reason=outcome.error or (start and f"its first {start.lines:,} lines count as batch {start.batch_id}"),
        repeats_batch_id=start and start.batch_id,
        reading=readings[tally.states_vendors],
        load_id=load_id,
        records_read=tally.read,
        records_rejected=tally.rejected,
        incomplete_reason=outcome.incomplete_reason,
        sequence_number=outcome.sequence_number,
        page=outcome.page,
        next_page=outcome.next_page,
        states_vendors=tally.states_vendors,
        first_at=str(min(times)) if times else None,
        last_at=str(max(times)) if times else None,
        first_ended_at=str(min(tally.ends)) if tally.ends else None,
        utc_offsets=json.dumps([{"from_at": str(at), "minutes": minutes} for at, minutes in changes]),
    )
    ledger.executemany(
        "insert into batch_days values (?, ?, ?, ?, ?)",
        [
            (batch_id, vendor, str(day), records, tally.partial_records[vendor, day])
            for (vendor, day), records in tally.records.items()
        ],
    )
    record_step(ledger, batch_id, "extracted", outcome.started_at, outcome.finished_at, tally.read, outcome.error)
    if not outcome.error:
        record_step(ledger, batch_id, "loaded", outcome.finished_at, now(), tally.read - tally.rejected)


def _unless_archived(ledger: sqlite3.Connection, outcome: Outcome, closed: dict[str, str]) -> Outcome:
    """A batch with records of an archived cycle waits whole: what it repeats or corrects cannot be seen now."""
    cycles = sorted({closed[str(day)] for _, day in outcome.tally.records if str(day) in closed})
    if not cycles:
        return outcome
    ledger.execute("insert or replace into waiting_batches values (?, ?)", [outcome.batch_id, cycles[0]])
    error = f"it has rows dated in or next to the archived cycle {' and '.join(cycles)}"
    return replace(outcome, error=error, tally=Tally(times=outcome.tally.times))


def _commit(ledger: sqlite3.Connection, settings: Settings, feed: str, load: Load) -> None:
    """This one transaction is what makes the raw files count."""
    readings = fingerprints(settings, settings.feeds[feed])
    closed = dict(ledger.execute("select day, cycle from archived_days"))
    with ledger:
        for outcome in load.outcomes:
            _commit_batch(ledger, _unless_archived(ledger, outcome, closed), load.load_id, readings)
        ledger.executemany(
            "insert into raw_files (path, feed, dataset, day, last_day, load_id) values (?, ?, ?, ?, ?, ?)",
            [
                (path, feed, dataset, *(day and str(day) for day in days), load.load_id)
                for path, dataset, *days in load.files
            ],
        )
        note_checksums(ledger, load.checksums)


def load_batches(
    workspace: Workspace,
    settings: Settings,
    ledger: sqlite3.Connection,
    batches: list[sqlite3.Row],
    progress: Callable[[str], None],
    cluster: Executor | None,
) -> None:
    meter, records_read = Meter(progress, "Loading", len(batches)), 0
    advances: SimpleQueue[tuple[int, int]] = SimpleQueue()
    stopping, pinned = Event(), pinned_batches(ledger)

    def advance(files: int, records: int) -> None:
        if stopping.is_set():
            raise CancelledError
        advances.put((files, records))

    def original_of(batch: sqlite3.Row) -> Original:
        continues = archived_start(workspace, ledger, batch, pinned)
        return Original(batch["batch_id"], batch["file"], batch["original"], batch["sha256"], continues)

    def start(group: list[sqlite3.Row]) -> Future[list[Load]]:
        feed = settings.feeds[group[0]["feed"]]
        originals = list(map(original_of, group))
        if cluster:
            return cluster.submit(partial(extract_apart, workspace, settings, feed, originals))
        return pool.submit(work, database.cursor(), feed, originals)

    def work(cursor: duckdb.DuckDBPyConnection, feed: Feed, originals: list[Original]) -> list[Load]:
        with cursor:
            return Extractor(cursor, workspace, settings, feed, advance).extract(originals)

    for batch in batches:
        unfold(workspace, batch["original"])
    # The largest go first, so that no worker is left with one at the end.
    groups = sorted(_groups(ledger, batches), key=lambda group: -sum(batch["size_bytes"] for batch in group))
    with engine(workspace.scratch) as database:
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_WORKERS))
        try:
            feed_of = {start(group): group[0]["feed"] for group in groups}
            running = set(feed_of)
            while running:
                finished, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
                for future in finished:
                    for load in future.result():
                        _commit(ledger, settings, feed_of[future], load)
                        if cluster:
                            advance(len(load.outcomes), sum(outcome.tally.read for outcome in load.outcomes))
                while not advances.empty():
                    files, records = advances.get()
                    records_read += records
                    meter.advance(files, f", {records_read:,} records")
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
