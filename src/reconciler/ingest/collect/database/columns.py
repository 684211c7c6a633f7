"""Which of a table's columns a feed reads, and which of them say when a call began and which call it is."""

from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from reconciler.errors import UnreadableFileError
from reconciler.ingest.collect.sources import SourceError
from reconciler.ingest.read.files import FileReader
from reconciler.ingest.read.layout import index_of
from reconciler.settings.feeds import Feed
from reconciler.settings.reading import PRESET_FORMATS, REQUIRED, Place

# What switches call them. The id of a whole SIP dialog will not do, since its INVITE and its BYE are two rows.
_PRESET_NAMES = {
    "time": ("calldate", "start", "time", "start_stamp", "start_time", "dateTimeOrigination"),
    "id": ("uniqueid", "uuid", "pkid", "sid"),
    "caller": ("src", "src_user", "caller_id_number", "callingPartyNumber", "from"),
    "callee": ("dst", "dst_user", "destination_number", "finalCalledPartyNumber", "to"),
}
KINDS_BY_HOUR = ("call_log", "vendor_cdr", "usage_log")  # any other table is fetched whole


def _found(feed: Feed, names: list[str], role: str, *fields: str) -> list[int]:
    mapped = [places for field in fields if (places := feed.places().get(field))]
    usual = [*(_PRESET_NAMES[role] if feed.format in PRESET_FORMATS else ()), *fields]
    choices: list[list[Place]] = mapped[:1] or [[name] for name in usual]
    for choice in choices:
        found = [index for place in choice if (index := index_of(place, names)) is not None and index < len(names)]
        if len(found) == len(choice):
            return found
    return []


def telling_columns(feed: Feed, names: list[str]) -> dict[str, list[int]]:
    """Those of `time`, `id`, `caller` and `callee`. Each is empty if the table lacks it."""
    return {
        "time": _found(feed, names, "time", REQUIRED[feed.kind][0], "initiated_at"),
        "id": _found(feed, names, "id", "record_id", "call_id", "id"),
        "caller": _found(feed, names, "caller", "caller"),
        "callee": _found(feed, names, "callee", "callee"),
    }


def columns_read(feed: Feed, names: list[str], scratch: Path) -> list[int]:
    """The reader is tried on a file with no rows. So a wrong column is one problem, and not a failed batch an hour."""
    scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="fetch-", dir=scratch) as folder:
        pq.write_table(pa.schema([(name, pa.string()) for name in names]).empty_table(), empty := Path(folder, "empty"))
        reader, problem = FileReader(empty, "", feed), ""
        try:
            list(reader.tables())
        except UnreadableFileError as error:
            problem = str(error).removeprefix(": ")
    if reader.layout is None:
        raise SourceError(problem or f"format {feed.format} cannot read a table")
    telling = telling_columns(feed, names).values() if feed.kind in KINDS_BY_HOUR else ()
    return sorted(set(range(len(names))) & set(chain(*reader.layout.indexes.values(), *telling)))


def time_columns(feed: Feed, names: list[str]) -> list[int]:
    """The start is used and not the end, because a row that is updated at hang-up must keep its file."""
    if found := telling_columns(feed, names)["time"]:
        return found
    field = REQUIRED[feed.kind][0]
    missing = " and ".join(map(str, feed.places().get(field) or feed.places().get("initiated_at") or [field]))
    raise SourceError(f"it has no column {missing}. Under `columns`, give {field} as one of {', '.join(names)}")
