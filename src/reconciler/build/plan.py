"""Decides which vendor-days a build redoes, by comparing what each is built from with the manifest."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache, cached_property
from pathlib import Path

from reconciler.archive.catalogue import days_in, frozen_files
from reconciler.build.manifest import Manifest, VendorDay
from reconciler.build.project import fingerprint, stage_code, whole_code
from reconciler.errors import UsageError
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace

# A day's calls compete for records with the days beside it, whose clocks are learnt from the days beside them.
REACH_DAYS = 2
CLEANING_KEYS = {"timezone", "country", "strip_prefixes", "trust"}
CALENDAR_KEYS = {"currency", "timezone", "cycle_start_day"}


@dataclass(frozen=True)
class Plan:
    fingerprints: dict[str, dict[str, str]]  # stage: day: what it should be built from
    rebuilt: dict[str, set[VendorDay]]  # stage: the days whose fingerprint changed
    frozen: dict[str, list[Path]]  # model: its files of archived days, which no build redoes

    @cached_property
    def nearby(self) -> set[VendorDay]:
        """The days that reconciling reads. Calls over no known vendor may turn out to be any vendor's."""
        days = around(self.rebuilt["reconcile"], REACH_DAYS)
        return days | {VendorDay("", day) for _, day in days}

    def only(self, stage: str, days: Iterable[VendorDay]) -> "Plan":
        return replace(self, rebuilt={"clean": set(), "reconcile": set()} | {stage: set(days)})


def around(days: Iterable[VendorDay], reach: int) -> set[VendorDay]:
    return {VendorDay(vendor, day + timedelta(step)) for vendor, day in days for step in range(-reach, reach + 1)}


def make_plan(
    workspace: Workspace, settings: Settings, ledger: sqlite3.Connection, project: Path, manifest: Manifest
) -> Plan:
    clean = clean_fingerprints(settings, ledger, stage_code(project, "clean"))
    reconcile = reconcile_fingerprints(settings, ledger, stage_code(project, "reconcile"), clean)
    damaged = _damaged_days(workspace, manifest)
    away, frozen = days_in(ledger, "away"), days_in(ledger, "frozen", "away")
    wanted = {
        "clean": {day: value for day, value in clean.items() if day.day not in away},
        "reconcile": {day: value for day, value in reconcile.items() if day.day not in frozen},
    }
    rebuilt = {
        stage: {
            day
            for day, value in days.items()
            if manifest.days.get(stage, {}).get(day.key) != value or day.key in damaged
        }
        for stage, days in wanted.items()
    }
    keyed = {stage: {day.key: value for day, value in days.items()} for stage, days in wanted.items()}
    return Plan(keyed, rebuilt, frozen_files(workspace, ledger))


def everything(workspace: Workspace, settings: Settings, ledger: sqlite3.Connection, project: Path) -> str:
    """Changes whenever the marts could. The workspace's path counts because published views name their files."""
    tables = {name: [tuple(row) for row in ledger.execute(f"select * from {name}")] for name in source_tables(ledger)}
    steps = fingerprint(tables.pop("batch_steps"))
    return f"{fingerprint(workspace.root, settings.model_dump(mode='json'), whole_code(project), tables)} {steps}"


def is_published(workspace: Workspace, settings: Settings, ledger: sqlite3.Connection, project: Path) -> bool:
    manifest = Manifest.read(workspace)
    return (
        workspace.marts.exists()
        and manifest.published == everything(workspace, settings, ledger, project)
        and not _damaged_days(workspace, manifest)
    )


def refuse_if_behind(workspace: Workspace, settings: Settings, ledger: sqlite3.Connection, project: Path) -> None:
    """For commands that act on the published records. A new batch step, such as an export's, changes none."""
    manifest = Manifest.read(workspace)
    is_same = manifest.published.split()[:1] == everything(workspace, settings, ledger, project).split()[:1]
    if not (is_same and workspace.marts.exists()) or _damaged_days(workspace, manifest):
        raise UsageError(f"The marts are not up to date. First: reconciler run {workspace.root}")


def source_tables(ledger: sqlite3.Connection) -> list[str]:
    """The ledger's tables that dbt reads. A name that starts with `local_` keeps a table out of builds."""
    query = "select name from sqlite_master where type = 'table' and name not glob 'sqlite_*' order by name"
    return [name for (name,) in ledger.execute(query) if not name.startswith("local_")]


def _damaged_days(workspace: Workspace, manifest: Manifest) -> set[str]:
    return {
        day
        for days in manifest.files.values()
        for day, paths in days.items()
        if not all((workspace.built / path).exists() for path in paths)
    }


def clean_fingerprints(settings: Settings, ledger: sqlite3.Connection, code: str) -> dict[VendorDay, str]:
    feeds = {name: feed.model_dump(mode="json", include=CLEANING_KEYS) for name, feed in settings.feeds.items()}
    rules = [(rule, fingerprint(rule.model_dump(exclude={"order", "starts", "until"}))) for rule in settings.rules]

    @cache
    def rules_of(key: str, feed: str, kind: str) -> str:
        vendor, day = VendorDay.of(key)
        return fingerprint([digest for rule, digest in rules if rule.may_touch(day, vendor, feed, kind)])

    batches = defaultdict(list)
    for row in ledger.execute("""
        select d.day || '/' || coalesce(d.vendor, '') as key, batch_id, b.feed, b.kind, b.file, b.sha256, b.reading
        from batch_days as d join batches as b using (batch_id)
        where b.status = 'loaded' order by batch_id"""):
        batches[row["key"]].append((*row, feeds.get(row["feed"]), rules_of(row["key"], row["feed"], row["kind"])))
    return {VendorDay.of(key): fingerprint(code, settings.country, rows) for key, rows in batches.items()}


def reconcile_fingerprints(
    settings: Settings, ledger: sqlite3.Connection, code: str, clean: dict[VendorDay, str]
) -> dict[VendorDay, str]:
    updates = {name: feed.deck_update for name, feed in settings.feeds.items()}
    decks = ledger.execute("""
        select vendor, coalesce(first_at, '') as first_at, feed, batch_id, sha256, reading
        from batches where kind = 'rate_deck' and status = 'loaded' order by batch_id""").fetchall()

    def of_day(day: VendorDay) -> str:
        days = sorted(around([day], REACH_DAYS))
        records = [(clean.get(near), clean.get(VendorDay("", near.day))) for near in days]
        vendor = settings.vendors.get(day.vendor)
        if vendor is None:
            return fingerprint(code, records)
        in_force = [
            (*deck, updates.get(deck["feed"]))
            for deck in decks
            if deck["vendor"] == day.vendor and deck["first_at"][:10] <= str(days[-1].day)
        ]
        terms = [vendor.terms_on(near.day) for near in sorted(around([day], REACH_DAYS + 1))]
        return fingerprint(code, records, in_force, terms, vendor.model_dump(mode="json", include=CALENDAR_KEYS))

    return {day: of_day(day) for day in clean}
