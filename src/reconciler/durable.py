"""File operations that a kill or a power cut cannot leave half done, and that also work under Windows's rules.

Windows neither deletes nor replaces a file that is read-only, or that another program has open.
"""

import errno
import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

# A virus scanner or a query keeps a file open for only a moment.
RETRY_AFTER_S = (0.1, 0.5, 2.0, 5.0)


def sync(path: Path) -> None:
    """Of a folder's list of names, or the content of a file that is still writable."""
    is_folder = path.is_dir()
    try:
        handle = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
    except PermissionError:
        return  # Windows opens no folder, and needs no such step. A read-only file was synced before it became so.
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def _make_writable(file: Path) -> None:
    if not file.is_symlink():
        file.chmod(file.stat().st_mode | stat.S_IWUSR)


def remove(file: Path) -> None:
    """Even if it is read-only, or already gone."""
    try:
        file.unlink(missing_ok=True)
    except PermissionError:
        _make_writable(file)
        file.unlink()


def remove_unless_open(file: Path) -> None:
    """For a file that counts for nothing, so that a later run can try again."""
    with suppress(PermissionError):
        remove(file)


def remove_folder(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except PermissionError:
        for file in folder.rglob("*"):
            _make_writable(file)
        shutil.rmtree(folder)


def replace(draft: Path, target: Path) -> None:
    """Puts a finished file in the place of another."""
    sync(draft)
    for wait_s in (0, *RETRY_AFTER_S):
        time.sleep(wait_s)
        try:
            draft.replace(target)
            return
        except PermissionError:
            if not target.exists():
                raise
        with suppress(PermissionError):
            return _swap(draft, target)
    advice = "It is open in another program, or may not be changed. Close that program, and run again"
    raise PermissionError(errno.EACCES, advice, str(target))


def _swap(draft: Path, target: Path) -> None:
    """Windows does rename a read-only file, and one that DuckDB has open."""
    old = target.rename(target.with_name(f".{target.name}.old-{uuid4().hex[:8]}"))
    try:
        draft.rename(target)
    except OSError:
        old.rename(target)
        raise
    for file in list(target.parent.glob(".*.old-????????")):
        remove_unless_open(file)


@contextmanager
def drafted(target: Path, mode_of: Path) -> Iterator[Path]:
    """Where to write what then appears at `target`, whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    remove(draft := target.with_name(".partial"))
    yield draft
    sync(draft)
    shutil.copymode(mode_of, draft)
    replace(draft, target)
    sync(target.parent)


def copy_whole(source: Path, target: Path) -> None:
    with drafted(target, mode_of=source) as draft:
        shutil.copyfile(source, draft)
