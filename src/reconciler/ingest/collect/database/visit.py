"""One look at one feed's table.

No id or time says which rows are new: ids commit out of order or are missing, and rows come late and are changed.
So the server counts and hashes each hour's rows, and an hour that differs is fetched whole, as a new version of its
file. Twins thus stay in one file.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from hashlib import sha256
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

from reconciler.checksums import sha256_of
from reconciler.ingest.collect import originals
from reconciler.ingest.collect.database.columns import KINDS_BY_HOUR, columns_read, time_columns
from reconciler.ingest.collect.database.history import UNDATED, Fetched, Stamp, file_name, invoices_left, period_of
from reconciler.ingest.collect.database.spool import Part, Spool, spool_in
from reconciler.ingest.collect.database.versions import EarlierVersions
from reconciler.ingest.collect.remote.pace import Pace
from reconciler.ingest.collect.slow_places import Slowness
from reconciler.ingest.collect.sources import SourceError
from reconciler.ingest.collect.visit import Arrival, Problem, Visit
from reconciler.ledger import now
from reconciler.progress import Meter
from reconciler.settings.address import Secrets
from reconciler.settings.feeds import Feed
from reconciler.workspace import Workspace

if TYPE_CHECKING:
    from reconciler.ingest.collect.database.table import Table

SCAN_PATIENCE_S = 600.0  # a server sends nothing while it reads through a table
FETCHES = 3  # at most, while hours that were not fetched keep changing


class _Counted(NamedTuple):
    stamp: Stamp
    keys: list[str]


class TableVisit(Visit):
    def __init__(
        self,
        workspace: Workspace,
        name: str,
        feed: Feed,
        history: dict[str, Fetched],
        stopping: Event,
        was_slow: Slowness | None,
    ) -> None:
        super().__init__(feed.location, [name], was_slow)
        self._workspace, self._name, self._feed, self._history = workspace, name, feed, history
        self._pace, self._started_at = Pace(stopping), now()
        self._secrets = Secrets()
        self._names: list[str] = []
        self._read: list[int] = []  # the columns that the feed reads
        self._snapshot = ""
        if feed.kind not in KINDS_BY_HOUR:
            # Under its old name, a snapshot would replace the one before, and old calls would get today's rates.
            latest = max(filter(str.isdecimal, history), key=int, default="0")
            self._snapshot = f"{int(latest) + 1:06}"
            self._history = {self._snapshot: history[latest]} if latest in history else {}
        self._earlier = EarlierVersions(workspace, feed, self._history, self._snapshot)

    def _look(self, progress: Callable[[str], None]) -> None:
        try:
            table = self._open()
            self._names = self._pace.step(table.column_names)
            times = [] if self._snapshot else time_columns(self._feed, self._names)
            self._read = columns_read(self._feed, self._names, self._workspace.scratch)
            table.fetch_only(self._read)
            self._collect(table, times, progress)
            self._report_purge()
        except SourceError as error:
            raise type(error)(" ".join(self._secrets.hidden_in(str(error)).split())[:500]) from None

    def _report_purge(self) -> None:
        """A purge needs no answer, but a vendor's oldest CDRs may also have been deleted as wrong."""
        stamps = {before.batch["file"]: before.stamp for before in self._history.values() if before.counts}
        stamps |= {arrival.file: Stamp.read(arrival.stamp) for arrival in self.arrivals}
        if self._feed.kind == "vendor_cdr" and (files := [file for file, stamp in stamps.items() if stamp.has_shrunk]):
            text = (
                f"the oldest CDRs have left the table, and still count, up to those in {max(files)}. "
                "If some were deleted as wrong, withdraw their batch."
            )
            self.problems.append(Problem(self._name, None, text, needs_a_person=False))

    def _open(self) -> "Table":
        try:
            address = self._secrets.address(self._feed.written_url, is_a_database=True)
        except ValueError as error:
            raise SourceError(error) from None
        try:
            from reconciler.ingest.collect.database.table import Table

            return Table(address, self._feed, self._workspace.root)
        except ImportError:
            extra = address.scheme
            raise SourceError(
                f"{extra}:// needs an extra; install it with: pip install 'reconciler[{extra}]'"
            ) from None
        except ValueError as error:
            raise SourceError(f"an option in its url is malformed: {error}") from None

    def _period(self, key: str) -> str:
        return self._snapshot or period_of(key)

    def _stamp(self, rows: int, hashes: int) -> Stamp:
        names = [self._names[index] for index in self._read]
        return Stamp(rows, sha256(repr([names, hashes]).encode()).hexdigest()[:16])

    def _count(self, table: "Table", times: list[int]) -> dict[str, _Counted]:
        by_period = defaultdict(list)
        for total in self._pace.step(lambda: table.totals(times), SCAN_PATIENCE_S):
            by_period[self._period(total[0])].append(total)
        counted = {}
        for period, of_period in by_period.items():
            keys, counts, hashes = zip(*of_period, strict=True)
            counted[period] = _Counted(self._stamp(sum(counts), sum(hashes)), sorted(keys))
        return counted

    def _is_due(self, period: str, stamp: Stamp) -> bool:
        if (before := self._history.get(period)) is None:
            return True
        if before.is_archived and stamp.rows <= before.stamp.rows:
            return False  # its original is away, and a purge or a new column must not ask for every cycle back
        is_same = (stamp.rows, stamp.digest) == (before.stamp.rows, before.stamp.digest)
        return not is_same or (before.stamp.has_shrunk and not before.counts)

    def _has_lost_an_hour(self, counted: dict[str, _Counted]) -> bool:
        """Its rows were purged, or deleted."""
        return not self._snapshot and any(
            before.stamp.rows and period not in counted for period, before in self._history.items()
        )

    def _collect(self, table: "Table", times: list[int], progress: Callable[[str], None]) -> None:
        """A row that moves is known only if the hour that it left is fetched together with the one that it came to."""
        counted = self._count(table, times)
        for tries_left in reversed(range(FETCHES)):
            due = {period: each for period, each in counted.items() if self._is_due(period, each.stamp)}
            unfetched = {period: each.stamp for period, each in counted.items() if period not in due}
            if not due and not self._has_lost_an_hour(counted):
                return self._note_unfetched(self._history.keys(), unfetched)
            with spool_in(self._workspace.scratch / f"fetch-{uuid4().hex}", self._names) as spool:
                rows = sum(each.stamp.rows for each in due.values())
                blocks = table.blocks(times, [key for each in due.values() for key in each.keys])
                parts = self._fetch(spool, blocks, Meter(progress, f"Collecting from {self.location}", rows, "rows"))
                came = {part.period: self._stamp(part.rows, part.hashes) for part in parts}
                if times and tries_left and came != {period: each.stamp for period, each in due.items()}:
                    counted = self._count(table, times)
                    if unfetched != {period: each.stamp for period, each in counted.items() if period not in due}:
                        continue
                return self._keep(spool, parts, unfetched)

    def _note_unfetched(self, periods: Iterable[str], on_server: dict[str, Stamp]) -> None:
        """Purged rows still count. Refused rows that had no time have been given one, or deleted."""
        for period in periods:
            before, rows = self._history[period], on_server.get(period, Stamp()).rows
            if rows < before.stamp.rows:
                self._restamp(before, Stamp(rows))
                self.questions += [invoices_left(before.batch)] if self._feed.kind == "invoice" else []
            is_refused = before.batch["records_read"] == before.batch["records_rejected"]
            if period == UNDATED and not rows and before.batch["status"] == "loaded" and is_refused:
                self.outdated[before.batch["batch_id"]] = "the table no longer has rows without a time"

    def _restamp(self, before: Fetched, stamp: Stamp) -> None:
        where = before.batch["location"], before.batch["file"]
        self.arrivals.append(Arrival(self._name, *where, str(stamp), "", 0, None, self._started_at, now()))

    def _fetch(self, spool: Spool, blocks: Generator[Sequence[Sequence[Any]], None, None], meter: Meter) -> list[Part]:
        def columns() -> Iterator[Sequence[Sequence[Any]]]:
            for rows in blocks:
                meter.advance(len(rows))
                keys, *others = zip(*rows, strict=True)
                yield [list(map(self._period, keys)), *others]

        def stream() -> None:
            with closing(blocks):
                for size in spool.fill(columns()):
                    self._pace.advance(size)

        self._pace.step(stream, SCAN_PATIENCE_S)
        return spool.parts(self._earlier.notes)

    def _keep(self, spool: Spool, parts: list[Part], unfetched: dict[str, Stamp]) -> None:
        rows = {period: stamp.rows for period, stamp in unfetched.items()}
        versions, self.questions = self._earlier.versions(spool, parts, rows, lambda: self._pace.advance(0))
        originals.arriving(self._workspace).mkdir(parents=True, exist_ok=True)
        for part, path, has_shrunk in versions:
            # The stamp is of the rows that came, since a table may have changed after it was counted.
            before, stamp = self._history.get(part.period), self._stamp(part.rows, part.hashes)
            stamp = stamp._replace(has_shrunk=has_shrunk)
            if path is None:
                self._restamp(self._history[part.period], stamp)
                continue
            file = before.batch["file"] if before and not self._snapshot else file_name(self._name, part.period)
            copy = path.replace(originals.arriving(self._workspace) / f"copy-{uuid4().hex}")
            originals.seal(copy)
            content = sha256_of(copy), copy.stat().st_size, copy
            self.arrivals.append(
                Arrival(self._name, self.location, file, str(stamp), *content, self._started_at, now())
            )
        self._note_unfetched(self._history.keys() - {version.part.period for version in versions}, unfetched)
