"""Puts the demo on disk without ever touching a file of the user's."""

from datetime import date
from hashlib import sha256
from pathlib import Path

from reconciler.audit.holds import refuse_if_held
from reconciler.durable import remove_folder
from reconciler.errors import UsageError
from reconciler.workspace import Workspace

# Lists what the demo wrote, as sha256sum does, so that a later demo can tell its own files from others.
MANIFEST = ".reconciler-demo"


def save(folder: Path, files: dict[str, bytes]) -> None:
    workspace = Workspace.at(folder)
    manifest = workspace.root / MANIFEST
    if workspace.root.exists() and not workspace.root.is_dir():
        raise UsageError(f"{folder} is a file. Name a new folder: reconciler demo DIR")
    earlier = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
    if stranger := _first_stranger(workspace, set(earlier)):
        raise UsageError(
            f"{folder} contains {stranger}, which is not an unchanged file of a demo, so nothing was changed. "
            "Name a new folder: reconciler demo DIR"
        )
    listing = [_entry(name, content) for name, content in files.items()]
    if earlier and earlier != listing:
        with workspace.locked():
            refuse_if_held(workspace, date.min, date.max)
            _clear(workspace)
    workspace.root.mkdir(parents=True, exist_ok=True)
    manifest.write_text("".join(f"{entry}\n" for entry in listing), "utf-8")
    for name, content in files.items():
        path = workspace.root / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _entry(name: str, content: bytes) -> str:
    return f"{sha256(content).hexdigest()}  {name}"


def _first_stranger(workspace: Workspace, earlier: set[str]) -> str | None:
    made_by_runs = (workspace.root / MANIFEST, workspace.marts, workspace.store, workspace.originals)
    for top in sorted(workspace.root.glob("*")):
        if not earlier:
            return top.name
        if top in made_by_runs:
            continue
        for path in [top, *sorted(top.rglob("*"))]:
            name = path.relative_to(workspace.root).as_posix()
            if path.is_symlink() or not (path.is_dir() or _is_listed(path, name, earlier)):
                return name
    return None


def _is_listed(path: Path, name: str, earlier: set[str]) -> bool:
    # The name is checked first, so that a user's large file is not read.
    return any(entry.endswith(f"  {name}") for entry in earlier) and _entry(name, path.read_bytes()) in earlier


def _clear(workspace: Workspace) -> None:
    """Removes the demo of another seed or version, which `_first_stranger` has found to be all there is."""
    for path in workspace.root.iterdir():
        if path.is_dir():
            remove_folder(path)
        elif path.name != MANIFEST:
            path.unlink()
