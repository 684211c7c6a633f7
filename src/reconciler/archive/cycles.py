"""Archives a cycle, or restores it. The caller holds the workspace's lock, and builds afterwards."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import duckdb

from reconciler.archive import moving
from reconciler.archive.contents import Moved, belonging_outside, moved_files
from reconciler.archive.folders import claim_folder
from reconciler.archive.splitting import split_built_files, split_raw_files
from reconciler.archive.zones import STATES, Zone, span_of, vendor_span, zones
from reconciler.audit import log
from reconciler.audit.holds import refuse_if_held
from reconciler.build.freshness import refuse_if_behind
from reconciler.build.manifest import Manifest
from reconciler.build.outdated import code_of, inputs_of
from reconciler.errors import UsageError
from reconciler.folding import note_of
from reconciler.ledger.archived import Span, archived_cycles, days_in
from reconciler.ledger.batches import make_pending, pinned_batches
from reconciler.outputs.export.days import changed_days
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


@dataclass(frozen=True)
class Archivist:
    workspace: Workspace
    settings: Settings
    ledger: sqlite3.Connection
    progress: Callable[[str], None]
    by: str | None = None
    reference: str | None = None

    def archive(self, cycle: str, to: Path) -> list[Moved]:
        """Returns the files that it copied out. Their working copies must stay until the marts are published."""
        workspace, ledger, cycles = self.workspace, self.ledger, archived_cycles(self.ledger)
        if cycle in cycles:
            refuse_if_held(workspace, *cycles[cycle])
            return []
        self._refuse_own_folder(to := to.resolve() / cycle)
        refuse_if_behind(workspace, self.settings, ledger)
        span = cycles[cycle] = span_of(self.settings, cycle, cycles)
        wanted = zones(cycles, self._days_with_calls())
        refuse_if_held(workspace, *span)
        self._refuse_if_unfinished(cycle, span)
        self._refuse_if_unexported(wanted)
        split_raw_files(workspace, ledger, wanted)
        split_built_files(workspace, wanted)
        outside, moved = belonging_outside(workspace, ledger, wanted), moved_files(ledger)
        leaving = [outside[path] for path in sorted(outside.keys() - moved.keys())]
        days = [*span, *(item.day for item in leaving)]
        refuse_if_held(workspace, min(days), max(days))

        # Calls may have come since a neighbour was archived with none beside it. Its edge is then needed again.
        returning = [moved[path] for path in sorted(moved.keys() - outside.keys())]
        back = moving.copy_back(workspace, returning, None, self.progress)
        place = claim_folder(workspace, ledger, to, leaving)
        # Relative where it can be, so that it moves with the workspace.
        folder = (place.relative_to(workspace.root) if place.is_relative_to(workspace.root) else place).as_posix()
        copied = moving.copy_out(workspace, ledger, leaving, folder, self.progress)
        bulk = [each for each in copied if not each.item.is_summary]
        checksums = moving.write_checksums(workspace.root / folder, bulk)
        inputs = inputs_of(self.settings, ledger, {cycle: span})[cycle]
        with ledger:
            row = [cycle, *map(str, span), inputs, code_of(Manifest.read(workspace))]
            ledger.execute("insert into archived_cycles values (?, ?, ?, ?, ?)", row)
            self._note(wanted, copied, returning)
            self._log("archive", cycle, span, bulk, folder=folder, checksums_sha256=checksums)
        self._take_back(returning, back)
        return copied

    def restore(self, cycle: str, moved_to: Path | None) -> list[Moved]:
        ledger, cycles = self.ledger, archived_cycles(self.ledger)
        if cycle not in cycles:
            raise UsageError(f"The cycle {cycle} is not archived. Archived cycles: {', '.join(cycles) or 'none'}.")
        span = cycles.pop(cycle)
        before = {
            date.fromisoformat(day): state for day, state in ledger.execute("select day, state from archived_days")
        }
        wanted = {
            day: Zone(zone.cycle, min(zone.state, before[day], key=STATES.index))  # restoring sends nothing away
            for day, zone in zones(cycles, self._days_with_calls()).items()
            if day in before
        }
        outside = belonging_outside(self.workspace, ledger, wanted)
        returning = [moved for path, moved in moved_files(ledger).items() if path not in outside]
        back = moving.copy_back(self.workspace, returning, moved_to, self.progress)
        with ledger:
            # Versions of these files that came meanwhile could not be compared with them.
            pinned = [[batch_id] for batch_id in pinned_batches(ledger)]
            ledger.executemany("update batches set is_compared = false where batch_id = ?", pinned)
            ledger.execute("delete from archived_cycles where cycle = ?", [cycle])
            self._note(wanted, [], returning)
            make_pending(ledger, self._waiting_batches())
            self._log("restore", cycle, span, [each for each in back if not each.item.is_summary])
        self._take_back(returning, back)
        return back

    def _waiting_batches(self) -> list[int]:
        """Of a log that grew meanwhile, the last version has the records of all."""
        waiting = self.ledger.execute(
            "select batch_id, original from waiting_batches join batches using (batch_id) where status <> 'withdrawn'"
        )
        return [batch_id for batch_id, original in waiting if not note_of(self.workspace, original)]

    def _refuse_own_folder(self, folder: Path) -> None:
        folder, workspace = folder.resolve(), self.workspace
        if any(folder.is_relative_to(used) for used in (workspace.inbox, workspace.store, workspace.originals)):
            raise UsageError("An archive cannot go inside the workspace's inbox, store or originals.")
        if folder == workspace.root:
            raise UsageError(f"The archive would be {folder}, which is the workspace itself. Name another with --to.")

    def _days_with_calls(self) -> set[date]:
        return {date.fromisoformat(day) for (day,) in self.ledger.execute("select distinct day from batch_days")}

    def _refuse_if_unfinished(self, cycle: str, span: Span) -> None:
        """The files decide, not today's date: calls of a later cycle have come, or the vendor's invoice has."""
        query = "select vendor, max(day) from batch_days where day between ? and ? group by vendor"
        last_calls = self.ledger.execute(query, [*map(str, span)]).fetchall()
        if not last_calls:
            raise UsageError(f"There are no calls from {span.first} to {span.last}, so there is nothing to archive.")
        with duckdb.connect(self.workspace.marts, read_only=True) as marts:
            query = "select vendor, period_start, period_end from fct_invoice_reconciliation where period_end notnull"
            periods = marts.sql(query).fetchall()
        latest = max(self._days_with_calls())
        for name, last_call in last_calls:
            if (vendor := self.settings.vendors.get(name)) is None:
                continue
            last, slack = date.fromisoformat(last_call), timedelta(1)  # periods are in the vendor's own zone
            is_invoiced = any(whose == name and start <= last <= end + slack for whose, start, end in periods)
            if not is_invoiced and latest <= (end := vendor_span(vendor, cycle).last):
                raise UsageError(
                    f"The cycle {cycle} is not finished for {name}: no invoice covers its calls of {last}, "
                    f"and no call after {end} has been loaded."
                )

    def _refuse_if_unexported(self, wanted: dict[date, Zone]) -> None:
        if self.ledger.execute("select 1 from local_exports").fetchone():
            leaving = {day for day, zone in wanted.items() if zone.state == "away"} - days_in(self.ledger, "away")
            if unexported := leaving & changed_days(self.workspace, self.ledger).keys():
                raise UsageError(
                    f"{min(unexported)} has changed since the last export, and an archived day cannot be exported. "
                    f"First: reconciler export {self.workspace.root} --out FOLDER"
                )

    def _note(self, wanted: dict[date, Zone], copied: list[Moved], returned: list[Moved]) -> None:
        self.ledger.execute("delete from archived_days")
        rows = [(str(day), *zone) for day, zone in sorted(wanted.items())]
        self.ledger.executemany("insert into archived_days values (?, ?, ?)", rows)
        moving.note_moves(self.ledger, copied, returned)

    def _log(self, action: str, cycle: str, span: Span, files: list[Moved], **more: str) -> None:
        details: dict[str, object] = {"cycle": cycle, "first_day": span.first, "last_day": span.last, **more}
        details |= {"files": len(files), "size_bytes": sum(moved.size_bytes for moved in files)}
        log.record(self.workspace, action, details, by=self.by, reference=self.reference)

    def _take_back(self, returning: list[Moved], back: list[Moved]) -> None:
        if returning:
            moving.put_in_manifest(self.workspace, returning, back)
            moving.remove_archived_copies(self.workspace, self.ledger, returning)
