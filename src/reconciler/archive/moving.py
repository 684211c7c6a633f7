"""Moves files out of a workspace and back.

Each is copied and read back first. Then one ledger transaction says where it now is, and only after that is the
other copy removed. So a kill at any moment leaves at worst a spare copy.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from reconciler.archive.contents import Item, Moved, moved_files
from reconciler.archive.folders import OWNER
from reconciler.build.manifest import Manifest, Part
from reconciler.checksums import confirmed, sha256_of
from reconciler.durable import copy_whole, remove, sync
from reconciler.errors import ReconcilerError
from reconciler.ledger.archived import SUMMARIES
from reconciler.ledger.files import note_checksums, written_hashes
from reconciler.progress import Meter
from reconciler.workspace import Workspace


def copy_out(
    workspace: Workspace, ledger: sqlite3.Connection, items: list[Item], folder: str, progress: Callable[[str], None]
) -> list[Moved]:
    as_written = written_hashes(ledger) | dict(ledger.execute("select original, sha256 from batches"))
    meter, copied = Meter(progress, "Archiving", len(items)), []
    for item in items:
        source, place = workspace.root / item.path, SUMMARIES if item.is_summary else folder
        sha256 = sha256_of(source) if source.is_file() else None
        if sha256 is None or sha256 != as_written.get(item.path, sha256):
            remedy = "A run rebuilds it." if item.is_rebuildable else "Put it back from a backup."
            raise ReconcilerError(f"Nothing was archived: {source} is missing or damaged. {remedy}")
        target = workspace.root / place / item.path
        copy_whole(source, target)
        if not confirmed(target, sha256):
            raise ReconcilerError(f"Nothing was archived: {target} does not read back as written. Check that disk.")
        copied.append(Moved(item, place, sha256, source.stat().st_size))
        meter.advance(1)
    return copied


def write_checksums(folder: Path, files: list[Moved]) -> str:
    """As `sha256sum --check` reads them. Each list is named by its own hash, so none overwrites another."""
    text = "".join(f"{moved.sha256}  {moved.item.path}\n" for moved in files).encode()
    sha256 = hashlib.sha256(text).hexdigest()
    if files:
        (listing := folder / f"SHA256SUMS-{sha256[:12]}").write_bytes(text)
        sync(listing)
    return sha256


def copy_back(
    workspace: Workspace, files: list[Moved], moved_to: Path | None, progress: Callable[[str], None]
) -> list[Moved]:
    """Returns those that came back. A raw or built file that did not is simply made again."""
    meter, back = Meter(progress, "Restoring", len(files)), []
    for moved in files:
        target, folder = workspace.root / moved.item.path, workspace.root / moved.folder
        if moved_to and (moved_to / folder.name / moved.item.path).is_file():
            folder = moved_to / folder.name
        source = folder / moved.item.path
        if not confirmed(target, moved.sha256) and confirmed(source, moved.sha256):
            copy_whole(source, target)
        if confirmed(target, moved.sha256):
            back.append(moved)
        elif not moved.item.is_rebuildable:
            fault = "has changed since it was archived" if source.exists() else "is missing"
            raise ReconcilerError(
                f"Nothing was restored: {source} {fault}. "
                "If the archive is now elsewhere, or you have another copy, name it with restore --from FOLDER."
            )
        meter.advance(1)
    return back


def note_moves(ledger: sqlite3.Connection, copied: list[Moved], returned: list[Moved]) -> None:
    ledger.executemany("delete from local_archived_files where path = ?", [[moved.item.path] for moved in returned])
    ledger.executemany("delete from local_checksums where path = ?", [[f"{m.folder}/{m.item.path}"] for m in returned])
    note_checksums(ledger, {f"{m.folder}/{m.item.path}": m.sha256 for m in copied if m.item.is_summary})
    ledger.executemany(
        f"""insert into local_archived_files ({", ".join(Item._fields)}, folder, sha256, size_bytes)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [(*moved.item._replace(day=str(moved.item.day)), *moved[1:]) for moved in copied],  # type: ignore[arg-type]
    )


def put_in_manifest(workspace: Workspace, wanted: list[Moved], back: list[Moved]) -> None:
    """Spares the next build the days that came back whole."""
    incomplete = {(moved.item.phase, moved.item.fingerprints) for moved in set(wanted) - set(back)}
    parts: dict[tuple[str, str], Part] = {}
    for path, _, _, model, phase, fingerprints in (moved.item for moved in back):
        if model and phase and fingerprints and (phase, fingerprints) not in incomplete:
            part = parts.setdefault((phase, fingerprints), Part(list(json.loads(fingerprints))))
            part.files.setdefault(model, []).append((workspace.root / path).relative_to(workspace.built).as_posix())
    manifest = Manifest.read(workspace)
    for (phase, fingerprints), part in parts.items():
        manifest.take(phase, [part], json.loads(fingerprints))
    manifest.write(workspace)


def remove_working_copies(workspace: Workspace, ledger: sqlite3.Connection, checked: list[Moved]) -> None:
    """Call once the published marts no longer read them. Those that a killed command left are checked again."""
    for moved in set(moved_files(ledger).values()) - set(checked):
        archived = workspace.root / moved.folder / moved.item.path
        if (workspace.root / moved.item.path).exists() and not confirmed(archived, moved.sha256):
            raise ReconcilerError(f"{archived} is missing or has changed, so the workspace keeps its own copies.")
    _remove(workspace.root / path for path in moved_files(ledger))
    manifest = Manifest.read(workspace)
    manifest.retired = []  # earlier publications read the files that have gone
    manifest.write(workspace)
    manifest.sweep(workspace)


def remove_archived_copies(workspace: Workspace, ledger: sqlite3.Connection, returned: list[Moved]) -> None:
    """Only inside the workspace: a copy or a backup of it may rely on an archive elsewhere."""
    inside = [moved for moved in returned if not Path(moved.folder).is_absolute()]
    emptied = {moved.folder for moved in inside} - {moved.folder for moved in moved_files(ledger).values()}
    lists = [listing for folder in emptied for listing in (workspace.root / folder).glob("SHA256SUMS-*")]
    owners = [workspace.root / folder / OWNER for folder in emptied]
    _remove([*lists, *owners, *(workspace.root / moved.folder / moved.item.path for moved in inside)])


def _remove(files: Iterable[Path]) -> None:
    for file in files:
        remove(file)
        with suppress(OSError):
            os.removedirs(file.parent)
