"""Makes each hour's next version: the rows that the table has now, after those that were purged from it.

So a version has every row of its hour that counts, and takes the place of the one before.
"""

from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from reconciler.checksums import confirmed
from reconciler.ingest.collect.database.departures import Departures
from reconciler.ingest.collect.database.history import OUR_LOGS, REPLACES, UNDATED, Fetched
from reconciler.ingest.collect.database.spool import Part, Spool
from reconciler.ledger.questions import Question
from reconciler.settings.feeds import Feed
from reconciler.text import counted
from reconciler.workspace import Workspace

_TO_DROP = "reconciler withdraw DIR {latest} --reason WHY"


class Version(NamedTuple):
    part: Part
    path: Path | None  # None where the version before still says it all
    has_shrunk: bool = False


class EarlierVersions:
    def __init__(self, workspace: Workspace, feed: Feed, history: dict[str, Fetched], snapshot: str) -> None:
        self._workspace, self._feed, self._history, self._snapshot = workspace, feed, history, snapshot
        self._files: dict[str, Path | None] = {}

    def _file(self, period: str) -> Path | None:
        """The period's latest original, if there is one to compare with."""
        if period not in self._files and (before := self._history.get(period)):
            file = self._workspace.root / before.batch["original"]
            is_usable = before.batch["status"] != "superseded" and confirmed(file, before.batch["sha256"])
            self._files[period] = file if is_usable else None
        return self._files.get(period)

    def _is_carried_on(self, period: str) -> bool:
        """Whether its rows go on counting once they have left the table."""
        return not self._snapshot and period != UNDATED and bool(self._file(period)) and self._history[period].counts

    def notes(self, period: str) -> dict[str, str]:
        # With its number inside, a snapshot that goes back to an earlier one is no duplicate of that.
        replaced = {REPLACES: self._history[period].batch["sha256"]} if self._is_carried_on(period) else {}
        return {"fetched": self._snapshot} | replaced

    def versions(
        self, spool: Spool, parts: list[Part], unfetched: dict[str, int], tick: Callable[[], None]
    ) -> tuple[list[Version], list[Question]]:
        """`unfetched` has the count of rows in each of the table's other hours."""
        on_server = unfetched | {part.period: part.rows for part in parts}
        starts = {period: start for period, before in self._history.items() if (start := before.batch["first_at"])}
        in_order = sorted(starts, key=starts.__getitem__)
        stayed = (min(on_server.get(period, 0), self._history[period].stamp.rows) for period in in_order)
        older = dict(zip(in_order, accumulate(stayed, initial=0), strict=False))
        emptied = [
            spool.empty_part(period, self.notes(period))
            for period, before in self._history.items()
            if period not in on_server and before.stamp.rows and not before.is_archived and self._is_carried_on(period)
        ]
        departures, differences = Departures(spool.database, self._feed), {}
        for period, path, *_ in [*parts, *emptied]:
            tick()
            if earlier := self._file(period):
                follow = self._is_carried_on(period)
                rows = None if self._history[period].stamp.has_shrunk else older.get(period, 0)
                differences[period] = departures.compare(period, earlier, path, follow=follow, older=rows)
        departures.add({part.period: part.path for part in parts if part.period not in self._history})
        deleted, moved = departures.settle()
        questions = [self._about_deleted(*each) for each in deleted.items()]
        questions += [self._about_moved(*each) for each in moved.items()]

        def version_of(part: Part) -> Version:
            tick()
            if not (earlier := self._file(part.period)):
                return Version(part, part.path)
            difference = differences[part.period]
            purged = departures.lines_to_keep(part.period) if difference.gone else []
            if not difference.has_more and difference.gone == len(purged):
                return Version(part, None, bool(purged))
            return Version(part, spool.with_lines_of(earlier, purged, part) if purged else part.path, bool(purged))

        return list(map(version_of, [*parts, *emptied])), questions

    def _about_deleted(self, period: str, rows: int) -> Question:
        batch_id, were = self._history[period].batch["batch_id"], f"{counted(rows, 'row')} left this hour of the table"
        if self._feed.kind in OUR_LOGS:
            answers = f"To drop them: {_TO_DROP}. To keep them: reconciler retry DIR {{latest}}"
            return Question(batch_id, f"{were}, though older rows stay. They still count. {answers}", True)
        answer = "If they should count: reconciler retry DIR {batch}"
        return Question(
            batch_id, f"{were}, though older rows stay. They no longer count. {answer}", False, "superseded"
        )

    def _about_moved(self, period: str, other: str) -> Question:
        text = (
            f"a row left this hour of the table as a similar row came in {other}, and both count. "
            f"If they are one call: {_TO_DROP}. If they are two: reconciler retry DIR {{latest}}"
        )
        return Question(self._history[period].batch["batch_id"], text, True)
