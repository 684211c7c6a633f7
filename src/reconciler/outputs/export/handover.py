"""Makes each export appear in the consumer's folder exactly once.

An export is written under a hidden name, entered in the ledger, and then renamed. After a kill, the hidden folder
of an entered export shows that the renaming is still to do, and its absence that it was done.
"""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import duckdb

from reconciler.audit import log
from reconciler.checksums import checksum_of, confirmed, sha256_of
from reconciler.durable import remove_folder, sync
from reconciler.errors import ReconcilerError, UsageError
from reconciler.ingest.collect.originals import seal
from reconciler.ledger import now
from reconciler.ledger.archived import locate
from reconciler.ledger.batches import record_step
from reconciler.ledger.files import checksum_at, note_checksums
from reconciler.ledger.identity import signature
from reconciler.outputs.export.days import changed_days
from reconciler.outputs.export.difference import retraction_reasons, write_difference
from reconciler.outputs.export.formats import render
from reconciler.outputs.folder import check_destination
from reconciler.sql import JOIN_REORDERING, literal, read_parquet
from reconciler.workspace import Workspace

ExportManifest = dict[str, Any]


def folder_of(out: Path, export_id: int) -> Path:
    return out / f"export_{export_id:06}"


def _emptied(folder: Path) -> Path:
    if folder.exists():
        remove_folder(folder)
    folder.mkdir(parents=True)
    return folder


class Exporter:
    def __init__(self, workspace: Workspace, ledger: sqlite3.Connection, by: str | None, reference: str | None) -> None:
        self.workspace, self.ledger, self.by, self.reference = workspace, ledger, by, reference

    def prepare(self, out: Path, file_format: str, progress: Callable[[str], None]) -> None:
        """Writes and enters the next export, if there is anything to tell. `deliver` then shows it."""
        ledger, started_at = self.ledger, now()
        export_id = ledger.execute("select coalesce(max(export_id), 0) + 1 from local_exports").fetchone()[0]
        folder, days = self._vacant(out, export_id), changed_days(self.workspace, ledger)
        kept = _emptied(folder_of(self.workspace.store / "exports", export_id))
        with self._engine() as db:
            db.execute(f"attach {literal(self.workspace.marts)} as marts (read_only); use marts")
            retraction_reasons(db, ledger)
            for day in days:
                progress(f"Comparing {day} with what was handed over")
                write_difference(db, day, self._earlier_files(day), export_id, kept)
            files = sorted(kept.iterdir())
            counts = {file: _rows_by_batch(db, file) for file in files}
            manifest = {"export_id": export_id, "created_at": f"{started_at.replace(' ', 'T')}Z"}
            manifest |= self._contents(counts)
            if is_news := bool(files or manifest["batches"]):
                draft = _emptied(self._hidden(folder))
                manifest["files"] = [_render(db, file, draft, file_format, counts[file].total()) for file in files]
                _write_manifest(draft, json.dumps(manifest, indent=2))
        for file in files:
            seal(file)
        sync(kept)
        with ledger:
            rows = [(str(day), value) for day, value in days.items()]
            ledger.executemany("insert or replace into local_exported_days values (?, ?)", rows)
            if is_news:
                self._enter(manifest, folder, files, started_at)

    def deliver(self) -> Iterator[tuple[Path, ExportManifest]]:
        undelivered = self.ledger.execute("select folder, draft, manifest from local_exports where not is_delivered")
        for name, draft, text in undelivered.fetchall():
            folder, manifest = Path(name), json.loads(text)
            if not folder.parent.is_dir():
                raise ReconcilerError(
                    f"Export {manifest['export_id']} was being written to {folder.parent}, which is missing now. "
                    "Mount or make that folder, and export again."
                )
            if folder.with_name(draft).exists():
                folder.with_name(draft).rename(self._vacant(folder.parent, manifest["export_id"]))
                sync(folder.parent)
            with self.ledger:
                self.ledger.execute("update local_exports set is_delivered = true")
                self._log("export", folder, text)
            yield folder, manifest

    def again(self, out: Path, export_id: int) -> tuple[Path, ExportManifest]:
        row = self.ledger.execute("select manifest from local_exports where export_id = ?", [str(export_id)]).fetchone()
        if row is None:
            raise UsageError(f"There is no export {export_id}.")
        manifest, folder = json.loads(row["manifest"]), self._vacant(out, export_id)
        draft = _emptied(self._hidden(folder))
        with self._engine() as db:
            for entry in manifest["files"]:
                path = folder_of(Path("store/exports"), export_id) / Path(entry["name"]).with_suffix(".parquet")
                kept = self._kept(path.as_posix())
                render(db, kept, draft / entry["name"])
                if sha256_of(draft / entry["name"]) != entry["sha256"]:
                    raise ReconcilerError(f"{kept} differs from what was exported. Put it back from a backup.")
        _write_manifest(draft, row["manifest"])
        draft.rename(folder)
        self._log("export_again", folder, row["manifest"])
        return folder, manifest

    @contextmanager
    def _engine(self) -> Iterator[duckdb.DuckDBPyConnection]:
        spill = self.workspace.scratch / "export-spill"
        try:
            with duckdb.connect(config={"memory_limit": "1GiB", "temp_directory": str(spill)}) as db:
                # Joins run as written, with the wide rows streaming past the narrow ones.
                db.execute(f"set disabled_optimizers = '{JOIN_REORDERING}'")
                db.execute("set preserve_insertion_order = false; set enable_progress_bar = false")
                yield db
        except duckdb.Error as error:
            raise ReconcilerError(f"Nothing was handed over. {error}") from error

    def _hidden(self, folder: Path) -> Path:
        """Another workspace may be writing an export of the same number beside it."""
        return folder.with_name(f".{folder.name}.{signature(self.workspace, self.ledger)}.partial")

    def _vacant(self, out: Path, export_id: int) -> Path:
        check_destination(self.workspace, out)
        if (folder := folder_of(out, export_id)).exists():
            raise UsageError(
                f"{folder} already exists, and is never overwritten. Move it, or give each workspace its own folder."
            )
        return folder

    def _kept(self, path: str) -> Path:
        if not confirmed(file := locate(self.workspace, self.ledger, path), checksum_at(self.ledger, path)):
            raise ReconcilerError(
                f"{file}, the copy of an earlier export, is missing or damaged. Put it back from a backup."
            )
        return file

    def _earlier_files(self, day: date) -> list[Path]:
        listed = self.ledger.execute("select path from local_export_files where day = ?", [str(day)]).fetchall()
        return [self._kept(path) for (path,) in listed]

    def _contents(self, counts: dict[Path, Counter[int]]) -> ExportManifest:
        """A batch is under `batches` in one export only. Whatever happens to its records later is a correction."""
        added: Counter[int] = Counter()
        retracted: Counter[int] = Counter()
        for file, by_batch in counts.items():
            (added if file.name.startswith("records") else retracted).update(by_batch)
        batches, corrections = [], []
        for batch in self.ledger.execute("""
            select
                batch_id, feed, file, sha256, status,
                batch_id in (select batch_id from batch_steps where step = 'exported') as was_exported,
                batch_id in (select batch_id from batch_days join archived_days using (day) where state = 'away')
                    as is_archived
            from batches where kind in ('call_log', 'vendor_cdr') order by batch_id"""):
            number = batch["batch_id"]
            entry = {key: batch[key] for key in ("batch_id", "feed", "file", "sha256")} | {"records": added[number]}
            if batch["was_exported"]:
                if added[number] or retracted[number]:
                    corrections.append(entry | {"retractions": retracted[number]})
            elif added[number] or (batch["status"] == "loaded" and not batch["is_archived"]):
                batches.append(entry)
        totals = {"records": added.total(), "retractions": retracted.total()}
        return totals | {"batches": batches, "corrections": corrections}

    def _enter(self, manifest: ExportManifest, folder: Path, files: list[Path], started_at: str) -> None:
        export_id = manifest["export_id"]
        row = [export_id, str(folder), self._hidden(folder).name, json.dumps(manifest, indent=2)]
        self.ledger.execute("insert into local_exports (export_id, folder, draft, manifest) values (?, ?, ?, ?)", row)
        paths = {file.relative_to(self.workspace.root).as_posix(): file for file in files}
        self.ledger.executemany(
            "insert into local_export_files values (?, ?, ?)",
            [(path, export_id, file.stem[-10:]) for path, file in paths.items()],
        )
        note_checksums(self.ledger, {path: checksum_of(file) for path, file in paths.items()})
        for batch in manifest["batches"]:
            record_step(self.ledger, batch["batch_id"], "exported", started_at, now(), batch["records"])

    def _log(self, action: str, folder: Path, text: str) -> None:
        manifest = json.loads(text)
        details = {key: manifest[key] for key in ("export_id", "records", "retractions")}
        details |= {"folder": folder, "manifest_sha256": hashlib.sha256(text.encode()).hexdigest()}
        log.record(self.workspace, action, details, by=self.by, reference=self.reference)


def _rows_by_batch(db: duckdb.DuckDBPyConnection, file: Path) -> Counter[int]:
    return Counter(dict(db.execute(f"select batch_id, count(*) from {read_parquet([file])} group by all").fetchall()))


def _render(db: duckdb.DuckDBPyConnection, kept: Path, draft: Path, file_format: str, rows: int) -> dict[str, object]:
    render(db, kept, file := draft / f"{kept.stem}.{file_format}")
    return {"name": file.name, "rows": rows, "size_bytes": file.stat().st_size, "sha256": sha256_of(file)}


def _write_manifest(draft: Path, text: str) -> None:
    (draft / "manifest.json").write_bytes(text.encode())
    for written in (draft / "manifest.json", draft, draft.parent):
        sync(written)
