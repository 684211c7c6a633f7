"""Remembers the servers that were too slow, so that they do not cost every run the same wait."""

import sqlite3
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from reconciler.ledger import now

REST = timedelta(minutes=15)
ADVICE = f"Runs skip this server for {REST.seconds // 60} minutes; to try sooner: reconciler run DIR --retry-servers"


class Slowness(NamedTuple):
    problem: str
    file: str | None  # the one that was being fetched
    is_resting: bool = True


def slow_places(ledger: sqlite3.Connection) -> dict[str, Slowness]:
    since = str((datetime.now(UTC) - REST).replace(tzinfo=None))
    query = "select location, problem, file, given_up_at between ? and ? from local_slow_places"
    return {location: Slowness(*rest) for location, *rest in ledger.execute(query, [since, now()])}


def note_pace(ledger: sqlite3.Connection, location: str, slowness: Slowness | None) -> None:
    """After a visit, inside the caller's transaction."""
    ledger.execute("delete from local_slow_places where location = ?", [location])
    if slowness:
        row = [location, slowness.problem, slowness.file, now()]
        ledger.execute("insert into local_slow_places values (?, ?, ?, ?)", row)


def end_rests(ledger: sqlite3.Connection) -> None:
    with ledger:
        ledger.execute("update local_slow_places set given_up_at = ''")
