"""One look at one folder: which of its files are new or changed, and a copy of each."""

import json
import shutil
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event
from uuid import uuid4

from reconciler.checksums import sha256_of
from reconciler.ingest.collect import originals
from reconciler.ingest.collect.slow_places import Slowness
from reconciler.ingest.collect.sources import Entry, Source, SourceError, UnreachableError
from reconciler.ingest.collect.visit import Arrival, Problem, Visit
from reconciler.ledger import now
from reconciler.progress import Meter
from reconciler.settings.feeds import Feed
from reconciler.settings.file_names import matches, natural_order
from reconciler.text import escaped

_STILL_WRITTEN = "is still being written, and is left for the next run"


class FolderVisit(Visit):
    def __init__(
        self,
        source: Source,
        feeds: dict[str, Feed],
        seen: dict[str, sqlite3.Row],
        folder: Path,
        stopping: Event,
        was_slow: Slowness | None,
    ) -> None:
        super().__init__(source.location, feeds, was_slow)
        self._source, self._feeds, self._seen, self._folder = source, feeds, seen, folder
        self._stopping = stopping
        self._feed_of: dict[str, str] = {}

    def _look(self, progress: Callable[[str], None]) -> None:
        with closing(self._source):
            if new := self._settled(self._new_files()):
                self._fetch_all(new, progress)

    def _report(self, file: str, problem: str, needs_a_person: bool) -> None:
        self.problems.append(Problem(self._feed_of.get(file), escaped(file), escaped(problem), needs_a_person))

    def _claimants(self, file: str) -> list[str]:
        return [name for name, feed in self._feeds.items() if matches(file, feed.files)]

    def _can_share(self, feeds: list[str]) -> bool:
        """Each reads its own sheet or members. A sheet of rates may also serve as the list of its codes."""
        claimants = [self._feeds[name] for name in feeds]
        parts = {
            ((feed.sheet or feed.members or "").casefold(), feed.kind == "destination_codes") for feed in claimants
        }
        return len(parts) == len(feeds) and all(part for part, _ in parts)

    def _feeds_lacking(self, file: str, sha256: str | None) -> list[str]:
        """The feeds to which this content of the file is new."""
        feeds, seen = self._claimants(file), self._seen.get(escaped(file))
        if not seen or seen["sha256"] != sha256:
            return feeds
        return [feed for feed in feeds if len(feeds) > 1 and feed not in json.loads(seen["feeds"])]

    def _new_files(self) -> dict[str, Entry]:
        listing = self._source.listing()
        for path, why in listing.unreadable.items():
            self._report(path, f"cannot be read: {why}", True)
        new = {}
        for file, entry in listing.files.items():
            feeds, seen = self._claimants(file), self._seen.get(escaped(file))
            if len(feeds) > 1 and not self._can_share(feeds):
                advice = "narrow their `files` patterns, or give each its own `sheet`"
                self._report(file, f"matches the feeds {' and '.join(feeds)}; {advice}", True)
            elif not feeds:
                kept = f", but still counts as batch {seen['batch_id']}" if seen and seen["status"] == "loaded" else ""
                self._report(file, f"matches no feed's `files` pattern{kept}", False)
            elif not seen or seen["stamp"] != entry.stamp or self._feeds_lacking(file, seen["sha256"]):
                self._feed_of[file], new[file] = feeds[0], entry
        # A file that was too slow goes last, so that it cannot keep the others out for good.
        last = self._was_slow and self._was_slow.file
        return {file: new[file] for file in sorted(new, key=lambda file: (escaped(file) == last, natural_order(file)))}

    def _settled(self, new: dict[str, Entry]) -> dict[str, Entry]:
        wait_s = max((self._source.settle_s - max(entry.quiet_for_s, 0) for entry in new.values()), default=0)
        if wait_s <= 0:
            return new
        time.sleep(wait_s)
        return self._unchanged(new)

    def _unchanged(self, files: dict[str, Entry]) -> dict[str, Entry]:
        present = self._source.listing().files
        same = {file: entry for file, entry in files.items() if file in present and present[file].stamp == entry.stamp}
        for file in (files.keys() - same.keys()) & present.keys():
            self._report(file, _STILL_WRITTEN, False)
        return same

    def _fetch_all(self, new: dict[str, Entry], progress: Callable[[str], None]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        meter = Meter(progress, f"Collecting from {self._source.location or 'the inbox'}", len(new))
        fetched, left = {}, list(reversed(new))
        pool = ThreadPoolExecutor(self._source.parallel_fetches)
        try:
            for file, arrival in zip(new, pool.map(self._fetch, new, new.values()), strict=True):
                meter.advance(1)
                left.pop()
                if arrival:
                    fetched[file] = arrival
            whole = self._unchanged({file: new[file] for file in fetched})
        except UnreachableError as error:
            # What came before the server went away is kept, so that a poor line still gets through a backlog.
            self._report_place(error, left[-1] if left else None)
            whole = {file: new[file] for file in fetched}
        finally:
            pool.shutdown(cancel_futures=True)
        for file, entry in whole.items():
            if fetched[file].size == entry.size:
                self.arrivals += self._for_each_feed(file, fetched[file])
            else:
                self._report(file, f"gave {fetched[file].size} bytes, but is listed with {entry.size}", True)

    def _for_each_feed(self, file: str, arrival: Arrival) -> list[Arrival]:
        """Each batch has its own original."""
        if arrival.copy is None:
            return [arrival]
        first, *others = self._feeds_lacking(file, arrival.sha256)
        copies = {feed: Path(shutil.copyfile(arrival.copy, self._folder / f"copy-{uuid4().hex}")) for feed in others}
        for copy in copies.values():
            originals.seal(copy)
        return [replace(arrival, feed=feed, copy=copy) for feed, copy in ({first: arrival.copy} | copies).items()]

    def _fetch(self, file: str, entry: Entry) -> Arrival | None:
        if self._stopping.is_set():
            raise CancelledError
        started_at, copy, name = now(), self._folder / f"copy-{uuid4().hex}", escaped(file)
        try:
            self._source.fetch(file, entry.size, copy)
        except UnreachableError:
            raise
        except SourceError as error:
            self._report(file, f"cannot be read: {error}", True)
            return None
        sha256, size = sha256_of(copy), copy.stat().st_size
        is_new = bool(self._feeds_lacking(file, sha256))
        if is_new:
            originals.seal(copy)
        else:
            copy.unlink()
        location, feed = self._source.location, self._feed_of[file]
        return Arrival(feed, location, name, entry.stamp, sha256, size, copy if is_new else None, started_at, now())
