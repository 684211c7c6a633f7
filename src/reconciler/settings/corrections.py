"""The tables under `corrections/`, in which people have corrected how an invoice was read."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from reconciler.checksums import sha256_of
from reconciler.errors import UsageError
from reconciler.settings.file_names import is_ignored, matches

FOLDER = "corrections"
HASH_LENGTH = 12  # of the invoice's SHA-256 in a table's name, so that the table fits no other version of the file
MAX_MIB = 10


class Correction(NamedTuple):
    name: str  # its path in the workspace
    text: str

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    @property
    def original(self) -> str:
        """Where this version is kept, as UTF-8, however the table is edited later."""
        return f"originals/{FOLDER}/{self.sha256}.csv"


def hash_of(path: Path) -> str:
    return sha256_of(path)[:HASH_LENGTH]


def name_of(file: str, file_hash: str) -> str:
    """`file` is the invoice's path under the inbox."""
    return f"{FOLDER}/{file}.{file_hash}.csv"


def corrections_for(root: Path, files: str) -> dict[str, Correction]:
    """Those of the invoices that fit a feed's pattern, by each invoice's hash."""
    found = {}
    for path in sorted((root / FOLDER).rglob("*.csv")):
        name = path.relative_to(root).as_posix()
        parts = re.fullmatch(rf"{FOLDER}/(.+)\.([0-9a-f]{{{HASH_LENGTH}}})\.csv", name)
        if parts and matches(parts[1], files) and not is_ignored(path.name):
            if path.stat().st_size > MAX_MIB << 20:
                raise UsageError(f"{name} is larger than the limit of {MAX_MIB} MiB.")
            found[parts[2]] = Correction(name, _text(path.read_bytes()))
    return found


def _text(content: bytes) -> str:
    """In the encodings that spreadsheets save."""
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")
