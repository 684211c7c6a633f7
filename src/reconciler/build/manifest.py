"""The record of which Parquet files make up the published results, and what they were built from."""

import json
import os
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from reconciler.workspace import Workspace

# A reader that opened the marts this many publications ago can still read them.
PUBLICATIONS_KEPT = 4


class VendorDay(NamedTuple):
    """The unit of work. Calls that no known vendor carried have an empty vendor."""

    vendor: str
    day: date

    @property
    def key(self) -> str:
        return f"{self.day}/{self.vendor}"

    @classmethod
    def of(cls, key: str) -> "VendorDay":
        day, vendor = key.split("/", 1)
        return cls(vendor, date.fromisoformat(day))


@dataclass
class Manifest:
    """Days are keyed by `VendorDay.key`, and paths are relative to the workspace's `built` folder."""

    published: str = ""  # fingerprint of everything that the marts were built from
    days: dict[str, dict[str, str]] = field(default_factory=dict)  # stage: day: fingerprint
    files: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # model: day: paths
    retired: list[list[str]] = field(default_factory=list)  # paths that recent publications stopped using

    @classmethod
    def read(cls, workspace: Workspace) -> "Manifest":
        """A missing or damaged manifest costs only a rebuild."""
        try:
            return cls(**json.loads((workspace.built / "manifest.json").read_bytes()))
        except (FileNotFoundError, ValueError):
            return cls()

    def write(self, workspace: Workspace) -> None:
        draft = workspace.scratch / "manifest.json"
        draft.write_text(json.dumps(asdict(self)))
        workspace.built.mkdir(exist_ok=True)
        replace_durably(draft, workspace.built / "manifest.json")

    def paths(self) -> set[str]:
        return {path for days in self.files.values() for paths in days.values() for path in paths}

    def retire(self, earlier: "Manifest") -> None:
        self.retired = [*earlier.retired, sorted(earlier.paths() - self.paths())][1 - PUBLICATIONS_KEPT :]

    def sweep(self, workspace: Workspace) -> None:
        """Removes the files of old publications and of builds that failed."""
        wanted = self.paths().union(*self.retired)
        for file in list(workspace.built.rglob("*.parquet")):
            if file.relative_to(workspace.built).as_posix() not in wanted:
                file.unlink()
        for folder, _, _ in os.walk(workspace.built, topdown=False):
            if not any(Path(folder).iterdir()):
                Path(folder).rmdir()


def flush(file: Path) -> None:
    with file.open("rb+") as opened:
        os.fsync(opened.fileno())


def replace_durably(draft: Path, target: Path) -> None:
    flush(draft)
    draft.replace(target)
