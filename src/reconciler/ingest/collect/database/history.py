"""What has been fetched of a feed. It is read off the batches' names, so a recovered ledger knows it too."""

import re
import sqlite3
from dataclasses import dataclass
from typing import NamedTuple

from reconciler.ledger.batches import pinned_batches
from reconciler.ledger.questions import Question
from reconciler.settings.file_names import path_safe

_NAME = re.compile(r".*_([^_/]+)\.parquet")
# In a file's notes: the hash of the version before, of which it has every row that still counts.
REPLACES = "reconciler_replaces"
# A row that is missing from one of these can make an honest charge look false, so none is dropped unasked.
OUR_LOGS = ("call_log", "usage_log")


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
