"""Tells whether a stored file is still as it was written, without reading it each time.

A checksum is a file's SHA-256, and then how the file looked when that was last found true. Nothing can write to a
file and keep its change time, so a file that looks the same is not read again.
"""

import errno
import hashlib
import json
import os
from pathlib import Path

_LOST = (errno.ENOENT, errno.ENOTDIR, errno.EIO)
_as_json = json.JSONEncoder(default=str, sort_keys=True).encode


def fingerprint(*values: object) -> str:
    """Of values, to tell later whether they have changed."""
    return hashlib.sha256(_as_json(values).encode()).hexdigest()[:20]


def sha256_of(path: Path | str) -> str:
    with Path(path).open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def checksum_of(path: Path) -> str:
    return f"{sha256_of(path)} {stamp_of(path.stat())}"


def confirmed(path: Path | str, checksum: str) -> str | None:
    """The checksum with the file's present look, or None if it is lost or damaged. A bare SHA-256 will do."""
    sha256, _, stamp = checksum.partition(" ")
    try:
        present = stamp_of(os.stat(path))  # noqa: PTH116, as a Path would cost more than the call
        return f"{sha256} {present}" if present == stamp or (sha256 and sha256_of(path) == sha256) else None
    except OSError as error:
        if error.errno in _LOST:
            return None
        raise
