"""How a table is cut into files, and which of them have been fetched.

A log is cut by the hour in which its calls began, and anything else not at all. What has been fetched is read off the
batches' names, so a recovered ledger knows it too.
"""

import re
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from reconciler.ledger.batches import pinned_batches
from reconciler.ledger.questions import Question
from reconciler.settings.file_names import path_safe

_NAME = re.compile(r".*_([^_/]+)\.parquet")
# In a file's notes: the hash of the version before, of which it has every row that still counts.
REPLACES = "reconciler_replaces"
# A row that is missing from one of these can make an honest charge look false, so none is dropped unasked.
OUR_LOGS = ("call_log", "usage_log")
EPOCH_MARK = "@"  # begins a key that counts hours since 1970
UNDATED = "0000-00-00T00"  # first by name, where a file with no time makes the least gap in coverage

_ISO_HOUR = re.compile(r"(\d{4})\D?(\d\d)\D?(\d\d)\D*(\d\d?)", re.ASCII)


class Stamp(NamedTuple):
    """How a period's rows last looked on the server."""

    rows: int = 0
    digest: str = ""  # of the columns' names and the rows; empty where they were only counted
    has_shrunk: bool = False  # the batch has rows that the server has not

    def __str__(self) -> str:
        return f"{self.rows} {self.digest} {'shrunk' * self.has_shrunk}"

    @classmethod
    def read(cls, text: str) -> "Stamp":
        found = re.fullmatch(r"(\d+) (\S*) (shrunk)?", text)
        return cls(int(found[1]), found[2], bool(found[3])) if found else cls()


@dataclass(frozen=True)
class Fetched:
    batch: sqlite3.Row  # the latest of its period
    stamp: Stamp
    is_archived: bool

    @property
    def counts(self) -> bool:
        return self.batch["status"] not in ("withdrawn", "failed")


def invoices_left(batch: sqlite3.Row) -> Question:
    """A query may well have a moving window, but invoices are seldom purged from a table."""
    text = (
        "its oldest invoices have left the table, and still count. If they were deleted as wrong: "
        "reconciler withdraw DIR {batch} --reason WHY. If they were only purged: reconciler retry DIR {batch}"
    )
    return Question(batch["batch_id"], text, " (table " in batch["location"], "loaded")


@lru_cache(maxsize=4096)
def period_of(key: str) -> str:
    """A key is the start of a time, in any spelling. Rows that have no time share one file."""
    if re.fullmatch(f"{EPOCH_MARK}[0-9]{{6}}", key):
        return f"{datetime.fromtimestamp(int(key[1:]) * 3600, UTC):%Y-%m-%dT%H}"
    if iso := _ISO_HOUR.fullmatch(key.strip()):
        year, month, day, hour = iso.groups()
        return f"{year}-{month}-{day}T{hour:0>2}" if year > "1970" else UNDATED
    words = re.findall("[0-9a-z]+", key[:40].lower())
    return "-".join(words) if len(words) > 2 and sum(map(str.isdigit, "".join(words))) > 4 else UNDATED


def file_name(feed: str, period: str) -> str:
    return f"{path_safe(feed)}_{period}.parquet"


def history_of(ledger: sqlite3.Connection, feed: str) -> dict[str, Fetched]:
    """By period, oldest batch first. It outlasts a change of the feed's name, url, table or query."""
    pinned, files = pinned_batches(ledger), ledger.execute("select batch_id, file from batches where feed = ?", [feed])
    archived = {file for batch_id, file in files if batch_id in pinned}
    seen = ledger.execute(
        """select seen.*, sha256, original, status, kind, first_at, records_read, records_rejected
        from local_seen_files as seen join batches using (batch_id)
        where feed = ? and seen.location <> '' order by batch_id""",
        [feed],
    )
    return {
        name[1]: Fetched(batch, Stamp.read(batch["stamp"]), batch["file"] in archived)
        for batch in seen
        if (name := _NAME.fullmatch(batch["file"]))
    }
