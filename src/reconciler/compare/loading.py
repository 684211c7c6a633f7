"""Loads the two sides into temporary workspaces, with the loader of an ordinary run."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from reconciler.compare.layouts import Layout
from reconciler.compare.questions import unreadable
from reconciler.compare.sides import Side
from reconciler.ingest.load.intake import take_in
from reconciler.ledger import read_ledger
from reconciler.progress import say
from reconciler.records import RAW_COLUMNS
from reconciler.settings.file import Settings, read_settings
from reconciler.settings.file_names import is_ignored, natural_order, path_safe
from reconciler.sql import no_rows, read_parquet
from reconciler.workspace import Workspace

VENDOR = "carrier"


class File(NamedTuple):
    side: str
    name: str
    zone: str | None  # of its times, where they are local and the zone is known
    batch_id: int
    is_a_copy: bool  # of another file of its side, so its rows were not loaded
    incomplete_reason: str | None


@dataclass(frozen=True)
class Loaded:
    workspace: Workspace
    settings: Settings
    files: list[File]

    def rows(self, dataset: str) -> str:
        """A table expression over one dataset of the raw store."""
        with read_ledger(self.workspace) as ledger:
            listed = ledger.execute("select path from raw_files where dataset = ?", [dataset])
            paths = [self.workspace.root / path for (path,) in listed]
        return read_parquet(paths) if paths else no_rows(RAW_COLUMNS[dataset])


def load_for_matching(folder: Path, log: Side, cdrs: Side, country: str) -> Loaded:
    feeds = [(log, layout, layout.keys_as_a_log()) for layout in log.layouts]
    return _load(folder, feeds + [(cdrs, layout, layout.keys) for layout in cdrs.layouts], country)


def load_for_charges(folder: Path, log: Side, country: str) -> Loaded:
    """A log keeps no charges or billed seconds, so the files that have them are loaded as CDRs too."""
    return _load(folder, [(log, layout, layout.keys) for layout in log.layouts if not layout.is_a_log], country)


def load_for_lengths(folder: Path, sides: list[Side], country: str) -> Loaded:
    timed = [(side, layout.timed, layout.timed.keys) for side in sides for layout in side.layouts if layout.timed]
    return _load(folder, timed, country)


def _load(folder: Path, feeds: list[tuple[Side, Layout, dict[str, Any]]], country: str) -> Loaded:
    workspace, stated, sources = Workspace.at(folder), {}, {}
    workspace.inbox.mkdir(parents=True)
    for number, (side, layout, keys) in enumerate(feeds):
        feed = f"{side.name}_{number}"
        stated[feed] = keys | _filter_column(side, layout) | {"vendor": VENDOR, "files": f"{feed}/*"}
        (workspace.inbox / feed).mkdir()
        for place, name in enumerate(sorted(layout.files, key=natural_order)):
            file = f"{feed}/{place}_{path_safe(name)}{'.copy' * is_ignored(path_safe(name))}"
            shutil.copy2(layout.files[name], workspace.inbox / file)
            sources[file] = side, name, layout.zone
    # Every trunk of a plain log counts. A switch's preset tells its trunks from its phones only while none is listed.
    has_preset = any(layout.is_preset and layout.is_a_log for _, layout, _ in feeds)
    currencies = (side.request.answers["currency"] for side, _, _ in feeds if "currency" in side.request.answers)
    vendor = {"trunks": [] if has_preset else ["*"], "currency": next(currencies, "USD")}
    settings_text = json.dumps({"country": country, "vendors": {VENDOR: vendor}, "feeds": stated}, ensure_ascii=False)
    workspace.settings_file.write_text(settings_text, "utf-8")
    settings = read_settings(workspace)
    with workspace.locked():
        take_in(workspace, settings, say)
    return Loaded(workspace, settings, _files(workspace, sources))


def _filter_column(side: Side, layout: Layout) -> dict[str, object]:
    """A switch's preset gives the trunk and the account itself."""
    if not side.request.only:
        return {}
    column, _ = side.request.only
    is_given = layout.is_preset and layout.is_a_log and column in ("trunk", "account")
    return {} if is_given else {"extra_columns": {"only": int(column) if column.isdecimal() else column}}


def _files(workspace: Workspace, sources: dict[str, tuple[Side, str, str | None]]) -> list[File]:
    with read_ledger(workspace) as ledger:
        batches = {batch["file"]: batch for batch in ledger.execute("select * from batches")}
    files = []
    for file, (side, name, zone) in sources.items():
        batch = batches.get(file)
        if not batch or batch["status"] not in ("loaded", "duplicate"):
            path = side.request.path if side.request.path.is_file() else side.request.path / name
            raise unreadable(
                side, path, batch["reason"].removeprefix(f"{file}: ") if batch else "it is still changing."
            )
        is_a_copy = batch["status"] == "duplicate"
        files.append(File(side.name, name, zone, batch["batch_id"], is_a_copy, batch["incomplete_reason"]))
    return files
