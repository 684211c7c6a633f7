"""Writes a set of files into a folder, replacing only those that the same command put there before."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from reconciler.checksums import sha256_of
from reconciler.errors import UsageError
from reconciler.workspace import Workspace


@dataclass
class Output:
    """A name is a path under the folder, with forward slashes."""

    drafts: Path  # where the new files are written
    earlier: dict[str, str]  # the SHA-256 of each earlier file that nobody has edited
    kept: set[str] = field(default_factory=set)  # the earlier files that stay. The others are removed


def check_destination(workspace: Workspace, folder: Path, option: str = "--out") -> None:
    """What is written in the inbox would be loaded, and the workspace's other folders are its own."""
    for own in (workspace.inbox, workspace.originals, workspace.store):
        if folder.resolve().is_relative_to(own.resolve()):
            raise UsageError(f"{folder} is inside the workspace's {own.name} folder. Choose another for {option}.")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. {option} takes a folder.")


@contextmanager
def output_folder(workspace: Workspace, folder: Path, command: str) -> Iterator[Output]:
    """Moves the drafts in if all goes well. A hidden list of hashes says which files are ours."""
    check_destination(workspace, folder)
    folder.mkdir(parents=True, exist_ok=True)
    listing = folder / f".reconciler-{command}"
    with TemporaryDirectory(prefix=f"{listing.name}-", dir=folder) as temporary:
        drafts, old = Path(temporary), _still_ours(listing)
        yield (output := Output(drafts, old))
        new = {name: sha256_of(drafts / name) for name in _names(drafts)}
        for name in new:
            if obstacle := _in_the_way(folder, name, old):
                raise UsageError(
                    f"{obstacle} was not written by the {command} command, or was edited since. "
                    "Nothing was written: move it, or choose another folder for --out."
                )
        # Both sets are listed while files move, so that an interrupted command can be run again.
        _list(listing, drafts, [*old.items(), *new.items()])
        for name in old.keys() - new.keys() - output.kept:
            (folder / name).unlink()
            if "/" in name:
                with suppress(OSError):  # it has other files
                    (folder / name).parent.rmdir()
        # A manifest or an index comes after the files that it lists.
        for name in sorted(new, key=lambda name: name.startswith(("manifest.", "index."))):
            (folder / name).parent.mkdir(exist_ok=True)
            (drafts / name).replace(folder / name)
        _list(listing, drafts, [*((name, old[name]) for name in sorted(output.kept)), *new.items()])


def _names(folder: Path) -> list[str]:
    """Of its files, and those of its own folders. A link is not followed."""
    files = [*folder.glob("*"), *folder.glob("*/*")]
    found = (file for file in files if file.is_file() and (file.parent == folder or not file.parent.is_symlink()))
    return sorted(file.relative_to(folder).as_posix() for file in found)


def _in_the_way(folder: Path, name: str, old: dict[str, str]) -> Path | None:
    target, parent = folder / name, name.rpartition("/")[0]
    if parent and parent not in old and (target.parent.is_symlink() or target.parent.is_file()):
        return target.parent
    return target if name not in old and (target.exists() or target.is_symlink()) else None


def _still_ours(listing: Path) -> dict[str, str]:
    lines = listing.read_text(encoding="utf-8", errors="replace").splitlines() if listing.exists() else []
    listed = {(name, sha256) for sha256, _, name in (line.partition("  ") for line in lines)}
    names = {name for name, _ in listed}.intersection(_names(listing.parent))
    return dict(listed & {(name, sha256_of(listing.parent / name)) for name in names})


def _list(listing: Path, drafts: Path, files: list[tuple[str, str]]) -> None:
    draft = drafts / listing.name
    draft.write_text("".join(f"{sha256}  {name}\n" for name, sha256 in files), encoding="utf-8")
    draft.replace(listing)
