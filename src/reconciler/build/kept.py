"""The files of models that are kept between builds: the Python half of the `vendor_days` materialization."""

import re
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote
from uuid import uuid4

from reconciler.build.manifest import Built, Files, Manifest, VendorDay
from reconciler.build.plan import Plan
from reconciler.build.resources import BIG_DAY_RECORDS
from reconciler.errors import ReconcilerError
from reconciler.sql import literal, read_parquet
from reconciler.workspace import Workspace

NO_VENDOR_FOLDER = "__HIVE_DEFAULT_PARTITION__"


class Target(NamedTuple):
    """What one query of a model writes, as SQL literals."""

    written: str
    path: str
    only_vendor: str | None = None  # given where the path is that vendor's file, and not a folder of files


class KeptModels:
    """Collects the next manifest: files carried over from the last one, and those this build writes."""

    def __init__(
        self, workspace: Workspace, plan: Plan, earlier: Manifest, adopted: Files, sizes: Counter[VendorDay]
    ) -> None:
        self.workspace = workspace
        self.plan = plan
        self.earlier = earlier
        self.adopted = adopted
        self.sizes = sizes
        self.files: Files = {}
        self.columns: dict[str, str] = {}
        self._stages: dict[str, str] = {}
        self._build = uuid4().hex[:12]

    def manifest(self) -> Manifest:
        return Manifest(days=self.plan.fingerprints, files=self.files)

    def of_due_days(self, stage: str) -> Built:
        keys = {day.key for day in self.plan.due[stage]}
        files = {
            model: {key: paths for key, paths in days.items() if key in keys}
            for model, days in self.files.items()
            if self._stages[model] == stage
        }
        return Built({key: self.plan.fingerprints[stage][key] for key in keys}, files)

    def targets(self, model: str, stage: str, is_heavy: bool) -> list[Target]:
        """One query writes all the days, unless some are big. Those then get one each, and the rest one a day."""
        folder, days = self._folder(model), sorted(self.plan.rebuilt[stage])
        folder.mkdir(parents=True, exist_ok=True)
        big = [day for day in days if is_heavy and day.vendor and self.sizes[day] > BIG_DAY_RECORDS]
        if not big:
            return [Target("null", literal(folder))]
        targets, small = [], defaultdict(list)
        for vendor, day in days:
            if (vendor, day) in big:
                place = folder / f"day={day}" / f"vendor={quote(vendor, safe='')}"
                place.mkdir(parents=True)
                targets.append(Target(_written([vendor], day), literal(place / "data_0.parquet"), literal(vendor)))
            else:
                small[day].append(vendor)
        return targets + [Target(_written(vendors, day), literal(folder)) for day, vendors in small.items()]

    def add(self, model: str, stage: str, columns: str) -> str:
        """Takes in the files that a model just wrote, and returns a select of all its days."""
        rebuilt = self.plan.rebuilt[stage]
        adopted = self.adopted.get(model, {})
        written = {key: sorted(paths) for key, paths in adopted.items() if VendorDay.of(key) in rebuilt}
        for file in sorted(self._folder(model).rglob("*.parquet")):
            day = _day_of(file.relative_to(self._folder(model)))
            if day not in rebuilt:
                raise ReconcilerError(f"{model} wrote rows for {day.key}, which the {stage} stage is not rebuilding.")
            written.setdefault(day.key, []).append(file.relative_to(self.workspace.built).as_posix())
        carried = {
            key: paths
            for key, paths in self.earlier.files.get(model, {}).items()
            if key in self.plan.fingerprints[stage] and VendorDay.of(key) not in rebuilt
        }
        self.files[model] = dict(sorted((carried | written).items()))
        self.columns[model], self._stages[model] = columns, stage

        groups: dict[tuple[bool, bool], list[str]] = defaultdict(list)
        for key, paths in self.files[model].items():
            groups[VendorDay.of(key) in rebuilt, VendorDay.of(key) in self.plan.nearby] += paths
        parts = [(*flags, self._relation(model, paths)) for flags, paths in (groups or {(False, False): []}).items()]
        parts += [(False, False, self._frozen(model))] if model in self.plan.frozen else []
        return " union all ".join(
            f"""select
                *,
                {is_rebuilt} and build.is_written(vendor, day) as is_rebuilt,
                {is_nearby} and build.is_nearby(vendor, day) as is_nearby
            from {relation}"""
            for is_rebuilt, is_nearby, relation in parts
        )

    def relation(self, model: str) -> str:
        """A table expression of all a model's days that needs nothing from the working database."""
        live = self._relation(model, [path for paths in self.files[model].values() for path in paths])
        return f"(from {live} union all from {self._frozen(model)})" if model in self.plan.frozen else live

    def _folder(self, model: str) -> Path:
        return self.workspace.built / model / self._build

    def _frozen(self, model: str) -> str:
        """Archived days keep the columns that the model had then. One added since is null."""
        names = ", ".join(re.findall(r' as ("\w+")', self.columns[model]))
        files = read_parquet(self.plan.frozen[model], by_name=True)
        return f"(select {names} from (from {self._relation(model, [])} union all by name from {files}))"

    def _relation(self, model: str, paths: list[str]) -> str:
        if not paths:
            return f"(select {self.columns[model]} limit 0)"
        return read_parquet(self.workspace.built / path for path in paths)


def _written(vendors: list[str], day: date) -> str:
    return f"{{'vendors': [{', '.join(map(literal, vendors))}], 'day': date '{day}'}}"


def _day_of(file: Path) -> VendorDay:
    day, vendor = (folder.partition("=")[2] for folder in file.parts[:2])
    return VendorDay("" if vendor == NO_VENDOR_FOLDER else unquote(vendor), date.fromisoformat(day))
