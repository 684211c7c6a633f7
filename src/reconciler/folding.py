"""Keeps an original that is the first bytes of a later one as a note that says so, and gives its bytes back.

A log that is collected while it grows then takes the disk of its last version. The note lies beside the originals,
and not in the ledger, so that they alone are still enough to recover from. Where both exist, the whole file counts.
Paths are relative to the workspace.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from reconciler.checksums import confirmed
from reconciler.durable import drafted, remove, remove_unless_open, sync
from reconciler.workspace import Workspace

NOTES = "folded"
_BLOCK_BYTES = 1 << 20


class Note(NamedTuple):
    sha256: str
    size_bytes: int
    start_of: str  # a later original, which may since have been folded in its turn


def _note_file(workspace: Workspace, original: str) -> Path:
    whole = workspace.root / original
    return whole.parent / NOTES / f"{whole.name}.json"


def note_of(workspace: Workspace, original: str) -> Note | None:
    """None unless the original is folded. With a damaged note it is simply missing."""
    if not (workspace.root / original).exists():
        with suppress(OSError, ValueError, TypeError):
            note = Note(**json.loads(_note_file(workspace, original).read_bytes()))
            if re.fullmatch(r"originals/[\w-][\w.-]*/[\w.-]+", note.start_of) and note.size_bytes >= 0:
                return note._replace(size_bytes=int(note.size_bytes))
    return None


def folded_originals(workspace: Workspace) -> dict[str, Note]:
    files = workspace.originals.glob(f"*/{NOTES}/*.json")
    originals = (f"originals/{file.parents[1].name}/{file.stem}" for file in files)
    return {original: note for original in originals if (note := note_of(workspace, original))}


def holders(workspace: Workspace, originals: Iterable[str]) -> dict[str, str]:
    """The whole original that has each one's bytes: itself, unless it is folded. Each note is read once."""
    found: dict[str, str] = {}
    for original in (wanted := list(originals)):
        way: dict[str, None] = {}
        while original not in found and original not in way and (note := note_of(workspace, original)):
            way[original], original = None, note.start_of
        found |= dict.fromkeys([*way, original], found.get(original, original))
    return {original: found[original] for original in wanted}


def holder_of(workspace: Workspace, original: str) -> str:
    return holders(workspace, [original])[original]


def start_of(content: BinaryIO, size: int) -> Iterator[bytes]:
    while block := content.read(min(size - content.tell(), _BLOCK_BYTES)):
        yield block


def hashes_of_starts(file: Path, sizes: Iterable[int]) -> dict[int, str]:
    """The SHA-256 of the file's first bytes, for each count of them, in one reading."""
    digest, found = hashlib.sha256(), {}
    with file.open("rb") as content:
        for size in sorted(sizes):
            for block in start_of(content, size):
                digest.update(block)
            found[size] = digest.hexdigest()
    return found


def copy_start(file: Path, size: int, target: Path) -> None:
    with file.open("rb") as content, target.open("wb") as copy:
        copy.writelines(start_of(content, size))


def fold(workspace: Workspace, original: str, note: Note) -> None:
    """Does nothing unless the note is true. A damaged original stays too, for `verify` to find."""
    whole, holder = workspace.root / original, workspace.root / holder_of(workspace, note.start_of)
    if holder == whole or not holder.is_file():
        return
    if hashes_of_starts(holder, [note.size_bytes])[note.size_bytes] == note.sha256 and confirmed(whole, note.sha256):
        with drafted(_note_file(workspace, original), mode_of=whole) as draft:
            draft.write_text(json.dumps(note._asdict()) + "\n")
        # The holder's bytes reached the disk when it came, but its name and the notes' folder may not have.
        for folder in {workspace.originals, holder.parent, whole.parent}:
            sync(folder)
        remove_unless_open(whole)


def unfold(workspace: Workspace, original: str) -> None:
    """Makes it a whole file again, if it is folded and its bytes are still there."""
    if note := note_of(workspace, original):
        holder = workspace.root / holder_of(workspace, original)
        if not holder.is_file() or hashes_of_starts(holder, [note.size_bytes])[note.size_bytes] != note.sha256:
            return
        with drafted(workspace.root / original, mode_of=holder) as draft:
            copy_start(holder, note.size_bytes, draft)
    if (file := _note_file(workspace, original)).exists() and (workspace.root / original).exists():
        remove(file)
