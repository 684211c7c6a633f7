"""The record of which Parquet files make up the partitioned models, and what they were built from."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from reconciler.checksums import checksum_of, confirmed
from reconciler.durable import remove_unless_open, replace, sync
from reconciler.workspace import Workspace

# A reader that opened the marts this many publications ago can still read them.
PUBLICATIONS_KEPT = 4

Columns = dict[str, str]  # name: type


@dataclass
class Part:
    """Some vendor-days of one phase that share their files: one big day, or many small ones."""

    days: list[str]
    files: dict[str, list[str]] = field(default_factory=dict)  # model: paths
    has_stale_rows: bool = False  # of days that have since left it

    def paths(self) -> list[str]:
        return [path for paths in self.files.values() for path in paths]


@dataclass
class Manifest:
    """Days are keyed by `VendorDay.key`, and paths are relative to the workspace's `built` folder."""

    published: str = ""  # fingerprint of the settings and the ledger that the marts were built from
    project: str = ""  # the folder of the dbt project that built them, unless it was the installed one
    project_files: str = ""  # and its fingerprint
    code: dict[str, str] = field(default_factory=dict)  # phase: fingerprint
    columns: dict[str, Columns] = field(default_factory=dict)  # by model, under that code
    days: dict[str, dict[str, str]] = field(default_factory=dict)  # phase: day: fingerprint
    parts: dict[str, list[Part]] = field(default_factory=dict)  # by phase
    replaced: list[str] = field(default_factory=list)  # paths that only the standing marts still use
    retired: list[list[str]] = field(default_factory=list)  # paths that recent publications stopped using
    checksums: dict[str, str] = field(default_factory=dict)  # by path
    marts_checksum: str = ""

    @classmethod
    def read(cls, workspace: Workspace) -> "Manifest":
        """A missing or damaged manifest costs only a rebuild."""
        try:
            manifest = cls(**(stored := json.loads((workspace.built / "manifest.json").read_bytes())))
            manifest.parts = {phase: [Part(**part) for part in parts] for phase, parts in stored["parts"].items()}
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return cls()
        return manifest

    def write(self, workspace: Workspace) -> None:
        """The files that are new to it reach the disk first. Those that have left it stay for the standing marts."""
        stored, paths = Manifest.read(workspace), self.paths()
        known = stored.checksums | self.checksums
        for path in paths - stored.paths():
            sync(workspace.built / path)
            known[path] = checksum_of(workspace.built / path)
        self.checksums = {path: known[path] for path in sorted(paths & known.keys())}
        self.replaced = sorted({*self.replaced, *stored.paths() - paths})
        draft = workspace.scratch / "manifest.json"
        draft.write_text(json.dumps(self, default=vars))
        workspace.built.mkdir(exist_ok=True)
        replace(draft, workspace.built / "manifest.json")

    def paths(self) -> set[str]:
        return {path for parts in self.parts.values() for part in parts for path in part.paths()}

    def damaged_parts(self, workspace: Workspace) -> list[tuple[str, Part]]:
        built = workspace.built
        return [
            (phase, part)
            for phase, parts in self.parts.items()
            for part in parts
            if not all(confirmed(f"{built}/{path}", self.checksums.get(path, "")) for path in part.paths())
        ]

    def is_whole(self, workspace: Workspace) -> bool:
        """Whether the marts, and the files that they read, are as published."""
        return bool(confirmed(workspace.marts, self.marts_checksum)) and not self.damaged_parts(workspace)

    def renew_checksums(self, workspace: Workspace) -> bool:
        """Of whole files that were copied or touched. Says whether there were any."""
        built, before = workspace.built, (self.checksums, self.marts_checksum)
        self.checksums = {path: confirmed(f"{built}/{path}", old) or old for path, old in self.checksums.items()}
        self.marts_checksum = confirmed(workspace.marts, self.marts_checksum) or self.marts_checksum
        return (self.checksums, self.marts_checksum) != before

    def drop(self, phase: str, days: Iterable[str]) -> None:
        leaving, parts = set(days), []
        for part in self.parts.get(phase, []):
            if staying := [day for day in part.days if day not in leaving]:
                parts.append(part if staying == part.days else Part(staying, part.files, has_stale_rows=True))
        self.parts[phase] = parts
        self.days[phase] = {day: value for day, value in self.days.get(phase, {}).items() if day not in leaving}

    def take(self, phase: str, parts: list[Part], fingerprints: dict[str, str]) -> None:
        """Puts in days ahead of their publication."""
        self.drop(phase, (day for part in parts for day in part.days))
        self.parts[phase] += parts
        self.days[phase] |= fingerprints
        self.published = ""

    def mark_published(self, workspace: Workspace, fingerprint: str) -> None:
        self.published, self.marts_checksum = fingerprint, checksum_of(workspace.marts)
        self.retired, self.replaced = [*self.retired, self.replaced][1 - PUBLICATIONS_KEPT :], []

    def sweep(self, workspace: Workspace) -> None:
        """Removes the files of old publications and of builds that failed."""
        wanted = self.paths().union(self.replaced, *self.retired)
        for file in list(workspace.built.rglob("*.parquet")):
            if file.relative_to(workspace.built).as_posix() not in wanted:
                remove_unless_open(file)
        for folder, _, _ in os.walk(workspace.built, topdown=False):
            if not any(Path(folder).iterdir()):
                Path(folder).rmdir()
