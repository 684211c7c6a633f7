"""Extracts a group of one feed's batches into raw files. It touches no ledger, so any worker can do it."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.apart import StoppedError, run_apart
from reconciler.checksums import checksum_of, confirmed
from reconciler.errors import UnreadableFileError
from reconciler.ingest.load.beginnings import Start
from reconciler.ingest.load.placing import known_to
from reconciler.ingest.load.raw_writer import PastLimitError, RawFile, RawWriter, Tally
from reconciler.ingest.read.engine import engine
from reconciler.ingest.read.fields import VERDICTS
from reconciler.ingest.read.files import FileReader
from reconciler.ingest.read.known import Known
from reconciler.ledger import now
from reconciler.settings.feeds import Feed
from reconciler.settings.file import Settings
from reconciler.settings.file_names import sequence_number
from reconciler.workspace import Workspace, keep_private

# For a second try at a file. A workbook, the slowest format, needs a fifth of this time.
MAX_MEMORY_GIB = 4
LEAST_SECONDS = 30
SECONDS_A_MIB = 20

# These say nothing about the file, so they stop the run and leave its batch pending.
_MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.ENOMEM)
_BAD_VALUES = (duckdb.DataError, duckdb.InvalidInputException, pa.ArrowInvalid)


@dataclass(frozen=True)
class Original:
    batch_id: int
    file: str
    path: str  # relative to the workspace
    sha256: str
    continues: Start | None = None


@dataclass
class Outcome:
    batch_id: int
    started_at: str
    finished_at: str = ""
    error: str | None = None
    incomplete_reason: str | None = None
    sequence_number: int | None = None
    page: str | None = None
    next_page: str | None = None
    continues: Start | None = None
    tally: Tally = field(default_factory=Tally)


@dataclass(frozen=True)
class Load:
    load_id: str | None
    outcomes: list[Outcome]
    files: list[RawFile]
    checksums: dict[str, str] = field(default_factory=dict)  # by path


def _failure(batch_id: int, started_at: str, error: str) -> Load:
    return Load(None, [Outcome(batch_id, started_at, now(), error)], [])


@contextmanager
def _marked(mark: Path) -> Iterator[None]:
    """The mark stays after a kill, an interruption or a lack of memory."""
    mark.touch()
    try:
        yield
    except (PastLimitError, *_BAD_VALUES):
        mark.unlink()
        raise
    mark.unlink()


def _with_a_vendor(feed: Feed, tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Only a log's header can show whether it has the vendor column that the settings leave unsaid."""
    is_known = feed.kind != "call_log" or feed.vendor is not None or "vendor" in feed.columns
    has_calls = False
    for fields in tables:
        is_known = is_known or fields["vendor"].null_count < fields.num_rows
        has_calls = has_calls or all(fields[verdict].null_count for verdict in VERDICTS)
        yield fields
    if has_calls and not is_known:
        raise UnreadableFileError(
            "nothing says which vendor carried these calls; give the feed a vendor, or add vendor under its columns"
        )


def _tables(workspace: Workspace, feed: Feed, known: Known, original: Original, outcome: Outcome) -> Iterator[pa.Table]:
    """Whatever goes wrong while reading is this file's failure alone, and is noted in `outcome`."""
    path = workspace.root / original.path
    try:
        if not confirmed(path, original.sha256):
            raise UnreadableFileError(
                f"its kept original {original.path} is missing or damaged; put it back and retry the batch"
            )
        reader = FileReader(path, original.file, feed, known)
        outcome.continues = start = original.continues
        for fields in _with_a_vendor(feed, reader.tables()):
            yield fields.filter(pc.greater(fields["line"], start.lines)) if start else fields
        outcome.incomplete_reason, outcome.sequence_number = reader.incomplete_reason, reader.sequence_number
        outcome.page, outcome.next_page = reader.page
    except UnreadableFileError as error:
        outcome.error = str(error)
    except Exception as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) in _MACHINE_FAULTS:
            raise
        outcome.error = f"cannot be read as {feed.format}: {type(error).__name__}: {error}"


@dataclass(frozen=True)
class Extractor:
    database: duckdb.DuckDBPyConnection
    workspace: Workspace
    settings: Settings
    feed: Feed
    advance: Callable[[int, int], None]  # told of files and records as they are read

    def extract(self, originals: list[Original]) -> list[Load]:
        suspects = [original for original in originals if self._mark(original).exists()]
        loads = [load for original in suspects for load in self._alone(original)]
        others = [original for original in originals if original not in suspects]
        try:
            return loads + self.extract_here(others)
        except MemoryError:
            if not any(self._mark(original).exists() for original in others):
                raise
        return loads + self.extract(others)

    def _mark(self, original: Original) -> Path:
        """A file that exists while the original is being read, and so still does if the run stopped there."""
        return self.workspace.scratch / f"reading-{original.batch_id}"

    def _alone(self, original: Original) -> list[Load]:
        """That a run stopped proves nothing against the file, as anyone may have killed it. What happens here does."""
        started_at, path = now(), self.workspace.root / original.path
        work = partial(extract_apart, self.workspace, self.settings, self.feed, [original], is_second_try=True)
        seconds = LEAST_SECONDS + SECONDS_A_MIB * (path.stat().st_size >> 20 if path.is_file() else 0)
        try:
            loads = run_apart(work, seconds, MAX_MEMORY_GIB, lambda: self.advance(0, 0))
        except StoppedError as error:
            why = f"a run stopped while reading it, and a second try {error}"
            advice = "Split the file, or retry the batch if it is sound."
            loads = [_failure(original.batch_id, started_at, f"{original.file}: {why}. {advice}")]
        self.advance(1, loads[0].outcomes[0].tally.read)
        self._mark(original).unlink(missing_ok=True)
        return loads

    def extract_here(self, originals: list[Original]) -> list[Load]:
        started_at = now()
        try:
            return [self._together(originals)] if originals else []
        except PastLimitError as error:
            names = {original.batch_id: original.file for original in originals}
            refused = [_failure(batch, started_at, f"{names[batch]}: {why}") for batch, why in error.causes.items()]
            return refused + self.extract_here([each for each in originals if each.batch_id not in error.causes])
        except _BAD_VALUES as error:
            # The files share their queries, so the one whose values broke a query is found by halving.
            if half := len(originals) // 2:
                return self.extract_here(originals[:half]) + self.extract_here(originals[half:])
            return [_failure(originals[0].batch_id, started_at, f"its values cannot be stored: {error}")]

    def _together(self, originals: list[Original]) -> Load:
        writer = RawWriter(self.database, self.workspace, self.settings, self.feed)
        known, outcomes = known_to(self.settings, self.feed), []
        for original in originals:
            outcomes.append(outcome := Outcome(original.batch_id, now()))
            with _marked(self._mark(original)):
                for fields in _tables(self.workspace, self.feed, known, original, outcome):
                    writer.add(original.batch_id, fields)
                    self.advance(0, fields.num_rows)
            if outcome.error:
                writer.discard(original.batch_id)
            if self.feed.sequence:
                outcome.sequence_number = sequence_number(original.file, self.feed.sequence)
            outcome.finished_at = now()
            self.advance(1, 0)
        writer.flush()
        for outcome in outcomes:
            if not outcome.error:
                outcome.tally = writer.tallies[outcome.batch_id]
        checksums = {file.path: checksum_of(self.workspace.root / file.path) for file in writer.files}
        return Load(writer.load_id, outcomes, writer.files, checksums)


def extract_apart(
    workspace: Workspace, settings: Settings, feed: Feed, originals: list[Original], is_second_try: bool = False
) -> list[Load]:
    """For a worker in another process, which shares only the workspace's files."""
    keep_private()
    with engine(workspace.scratch) as database:
        extractor = Extractor(database, workspace, settings, feed, lambda files, records: None)
        return extractor.extract_here(originals) if is_second_try else extractor.extract(originals)
