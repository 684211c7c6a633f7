"""Visits every place at once, and registers each file that is new or changed as a pending batch."""

import shutil
import sqlite3
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from functools import partial
from itertools import chain
from threading import Event

from reconciler.ingest.collect import originals
from reconciler.ingest.collect.database.history import history_of
from reconciler.ingest.collect.folder_visit import FolderVisit
from reconciler.ingest.collect.remote.pace import in_background
from reconciler.ingest.collect.remote.source import Remote
from reconciler.ingest.collect.slow_places import note_pace, slow_places
from reconciler.ingest.collect.sources import Inbox, Source
from reconciler.ingest.collect.visit import Arrival, Problem, Visit
from reconciler.ledger.batches import record_step, set_aside
from reconciler.ledger.questions import ask, open_questions
from reconciler.settings.file import Settings
from reconciler.settings.file_names import natural_order
from reconciler.workspace import Workspace

# How long the first round waits for the servers, and how long each later one does.
FIRST_ROUND_S = 10.0
ROUND_S = 30.0


def _register(ledger: sqlite3.Connection, settings: Settings, arrival: Arrival) -> None:
    where = [arrival.location, arrival.file]
    if arrival.copy is None:
        ledger.execute("update local_seen_files set stamp = ? where location = ? and file = ?", [arrival.stamp, *where])
        return
    feed = settings.feeds[arrival.feed]
    batch_id = ledger.execute("select coalesce(max(batch_id), 0) + 1 from batches").fetchone()[0]
    original = originals.original_path(arrival.feed, batch_id, arrival.file, arrival.sha256)
    ledger.execute(
        """insert into batches (batch_id, feed, kind, vendor, location, file, sha256, size_bytes, original, status)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending')""",
        [batch_id, arrival.feed, feed.kind, feed.vendor, *where, arrival.sha256, arrival.size, original],
    )
    ledger.execute("insert or replace into local_seen_files values (?, ?, ?, ?)", [*where, arrival.stamp, batch_id])
    record_step(ledger, batch_id, "collected", arrival.started_at, arrival.finished_at)
    arrival.copy.rename(arrival.copy.with_name(str(batch_id)))


def _record_problems(ledger: sqlite3.Connection, found: Iterable[Problem]) -> None:
    problems = {*map(tuple, found), *open_questions(ledger)}
    if set(map(tuple, ledger.execute("select * from collection_problems"))) != problems:
        with ledger:
            ledger.execute("delete from collection_problems")
            ledger.executemany("insert into collection_problems values (?, ?, ?, ?)", sorted(problems, key=str))


def collect(
    workspace: Workspace, settings: Settings, ledger: sqlite3.Connection, progress: Callable[[str], None]
) -> Generator[bool, None, None]:
    """In rounds, so that no file waits for a slow server. Each looks in the inbox, and takes what servers have
    finished. It yields after the last, and after any other that brought a file: with whether more are to come."""
    stopping, were_slow = Event(), slow_places(ledger)
    under_way: dict[Future[None], Visit] = {}

    def start(visit: Visit) -> Future[None]:
        under_way[future := in_background(partial(visit.make, progress))] = visit
        return future

    def to_folder(source: Source) -> Visit:
        seen = ledger.execute(
            """select seen.*, sha256, status, (
                select json_group_array(feed) from batches as same
                where same.sha256 = batches.sha256 and same.file = seen.file
            ) as feeds
            from local_seen_files as seen join batches using (batch_id)
            where seen.location = ?""",
            [source.location],
        )
        files, folder = {row["file"]: row for row in seen}, originals.arriving(workspace)
        feeds = {name: feed for name, feed in settings.feeds.items() if feed.location == source.location}
        return FolderVisit(source, feeds, files, folder, stopping, were_slow.get(source.location))

    def to_table(name: str) -> Visit:
        from reconciler.ingest.collect.database.visit import TableVisit  # most runs are spared Arrow and DuckDB

        feed = settings.feeds[name]
        return TableVisit(workspace, name, feed, history_of(ledger, name), stopping, were_slow.get(feed.location))

    problems: dict[tuple[str, ...], list[Problem]] = {}  # by the feeds of a visit
    originals.shelve(workspace, ledger)
    for folder_of_a_dead_run in list(workspace.scratch.glob("fetch-*")):
        shutil.rmtree(folder_of_a_dead_run)
    try:
        on_servers = [feed for feed in settings.feeds.values() if feed.url and not feed.is_in_a_database]
        for location in dict.fromkeys(feed.location for feed in on_servers):
            sharing = [feed for feed in on_servers if feed.location == location]
            start(to_folder(Remote(location, sharing, workspace.root, stopping)))
        for name in [name for name, feed in settings.feeds.items() if feed.is_in_a_database]:
            start(to_table(name))
        patience_s = FIRST_ROUND_S
        while True:
            inbox = start(to_folder(Inbox(workspace.inbox)))
            wait(under_way, patience_s)
            inbox.result()
            finished = {future: under_way.pop(future) for future in list(under_way) if future.done()}
            for future, visit in finished.items():
                future.result()
                problems[visit.feeds] = visit.problems
            with ledger:
                has_news = _register_all(ledger, settings, list(finished.values()))
            _record_problems(ledger, chain(*problems.values()))
            originals.shelve(workspace, ledger, "[0-9]*")
            if not under_way:
                break
            if has_news:
                yield True
            progress(f"Waiting for {', '.join(visit.location for visit in under_way.values())}")
            patience_s = ROUND_S
    finally:
        stopping.set()
        wait(under_way)
        originals.shelve(workspace, ledger)
    yield False
    _record_problems(ledger, chain(*problems.values()))  # with the questions that loading raised


def _register_all(ledger: sqlite3.Connection, settings: Settings, visits: list[Visit]) -> bool:
    feed_order = {name: index for index, name in enumerate(settings.feeds)}
    arrivals = [arrival for visit in visits for arrival in visit.arrivals]
    for arrival in sorted(arrivals, key=lambda each: (feed_order[each.feed], natural_order(each.file))):
        _register(ledger, settings, arrival)
    for visit in visits:
        for batch_id, reason in visit.outdated.items():
            set_aside(ledger, batch_id, "superseded", reason)
        for question in visit.questions:
            ask(ledger, question)
        if not visit.is_skipped:
            note_pace(ledger, visit.location, visit.slowness)
    return any(arrival.copy for arrival in arrivals)
