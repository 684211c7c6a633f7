"""Decides which vendor-days a build redoes, by comparing their fingerprints with the manifest.

A day's fingerprint in a phase covers the phase's code and all the rows that the day may read: those of other tables
by their hashes (scopes.py), and those of earlier phases by the fingerprints of their own days.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from reconciler.build.days import (
    DAILY_PHASES,
    EVER,
    VendorDay,
    Window,
    batch_days,
    by_date,
    day_sizes,
    in_groups,
    tariff_batches,
    tariff_sizes,
)
from reconciler.build.manifest import Manifest
from reconciler.build.project import Project
from reconciler.checksums import fingerprint
from reconciler.ledger.archived import archived_fingerprints, days_in
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


class Plan:
    """The manifest loses the days that are gone or damaged."""

    def __init__(
        self, workspace: Workspace, settings: Settings, ledger: sqlite3.Connection, project: Project, manifest: Manifest
    ) -> None:
        self.project, self.manifest, self.sizes = project, manifest, day_sizes(ledger)
        self._other_sizes = {
            "tariffs": tariff_sizes(ledger, settings.vendors),
            "clean": self.sizes + day_sizes(ledger, of_usage=True),
        }
        self._forced: dict[str, set[VendorDay]] = defaultdict(set)
        self._windows: dict[str, dict[VendorDay, Window]] = {}
        self._fingerprints = archived_fingerprints(ledger)  # phase: day: fingerprint

        # The raw rows of a day are known by the files that they came from.
        self._batches: dict[str, dict[VendorDay, list[sqlite3.Row]]] = {"clean": defaultdict(list)}
        self._batches["tariffs"] = tariff_batches(ledger, settings.vendors)
        for day, batch in batch_days(ledger):
            self._batches["clean"][day].append(batch)
        self._vendors = sorted({day.vendor for day in self.sizes})
        away, frozen = days_in(ledger, "away"), days_in(ledger, "frozen", "away")
        self._wanted = {
            "tariffs": set(self._batches["tariffs"]),
            "clean": {day for day in self._batches["clean"] if day.day not in away},
            "clock": {day for day in self.sizes if day.day not in away and day.vendor},
            "match": {day for day in self.sizes if day.day not in frozen},
            "summarise": {day for day in self.sizes if day.day not in frozen},
            "diagnose": {day for day in self.sizes if day.vendor},
        }

        for phase, part in manifest.damaged_parts(workspace):
            manifest.drop(phase, part.days)
        code = {phase: project.code_of(phase) for phase in DAILY_PHASES}
        for phase, wanted in self._wanted.items():
            stored = [day for part in manifest.parts.get(phase, []) for day in part.days]
            manifest.drop(phase, {*stored, *manifest.days.get(phase, {})} - {day.key for day in wanted})
            if manifest.code.get(phase) != code[phase]:
                for key in project.partitioned(phase):
                    manifest.columns.pop(project.nodes[key].name, None)
        manifest.code = code

    def sizes_in(self, phase: str) -> Counter[VendorDay]:
        return self._other_sizes.get(phase, self.sizes)

    def add_latest_days(self, phase: str, most_records: int) -> None:
        """Whether or not they are due."""
        latest = in_groups(reversed(by_date(self._wanted[phase])), self.sizes_in(phase), most_records)
        self._forced[phase] = set(*latest[:1])

    def leave_out_all_days(self) -> None:
        self._wanted, self.manifest.parts = {phase: set() for phase in DAILY_PHASES}, {}

    def set_windows(self, phase: str, stated: dict[VendorDay, Window]) -> dict[VendorDay, Window]:
        """What each day may read: the days beside it, unless the phase's days model states others."""
        margin = 0 if phase == "clean" else 1
        self._windows[phase] = {
            day: EVER if phase == "tariffs" else stated.get(day) or Window.around(day.day, margin)
            for day in self._wanted[phase]
        }
        return self._windows[phase]

    def set_fingerprints(self, phase: str, digests: dict[VendorDay, object]) -> None:
        """Given the hashes of the rows that each day may read from other tables."""
        reads, code = self.project.reads_of(phase), self.manifest.code[phase]
        own_phases, nearby_phases = sorted(reads.own), sorted(reads.nearby)

        @cache
        def of_date(near: VendorDay) -> str:
            days = self._of_date(phase, near)
            return fingerprint([[self._fingerprints[other].get(day.key) for day in days] for other in nearby_phases])

        for day, window in self._windows[phase].items():
            batches = self._batches.get(phase, {}).get(day, [])
            raw = [[batch[name] for name in ("batch_id", "sha256", "reading", "records_read")] for batch in batches]
            own = [self._fingerprints[other].get(day.key) for other in own_phases]
            nearby = list(map(of_date, self._dates_read(phase, day))) if nearby_phases else []
            self._fingerprints[phase][day.key] = fingerprint(code, window, digests.get(day), raw, own, nearby)

    def days(self, phase: str) -> dict[VendorDay, str]:
        """Those to build, each with the fingerprint that it will then have. Days that share a window go together."""
        windows, wanted, built = self._windows[phase], self._fingerprints[phase], self.manifest.days[phase]
        due = {day for day in windows if wanted[day.key] != built.get(day.key)} | self._forced[phase]
        shared = {(day.vendor, windows[day]) for day in due}
        return {day: wanted[day.key] for day, window in windows.items() if (day.vendor, window) in shared}

    def nearby(self, phase: str, days: Iterable[VendorDay]) -> set[VendorDay]:
        """What a phase may read of earlier phases in building these days."""
        if phase == "tariffs":
            return set()
        dates = {near for day in days for near in self._dates_read(phase, day)}
        return {day for near in dates for day in self._of_date(phase, near)}

    def window_of(self, phase: str, days: Iterable[VendorDay]) -> Window:
        """One that holds the windows of all these days."""
        windows = [self._windows[phase][day] for day in days] or [EVER]
        return Window(min(first for first, _ in windows), max(last for _, last in windows))

    def _dates_read(self, phase: str, day: VendorDay) -> list[VendorDay]:
        vendor = "" if phase == "diagnose" else day.vendor  # which reads the same days for all vendors
        return [VendorDay(vendor, date) for date in self._windows[phase][day].dates()]

    def _of_date(self, phase: str, near: VendorDay) -> list[VendorDay]:
        """Calls over no known vendor may turn out to be any vendor's. Diagnosis looks at other vendors' calls too."""
        vendors = self._vendors if phase == "diagnose" else [near.vendor] if phase == "clock" else [near.vendor, ""]
        return [
            VendorDay(vendor, near.day) for vendor in vendors if VendorDay(vendor, near.day) in self._batches["clean"]
        ]
