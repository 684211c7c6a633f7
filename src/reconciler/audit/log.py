"""The audit log: one JSON line per event, each naming the hash of the one before.

It is a plain file with a lock of its own, so it can be written during a build or inside a ledger transaction.
The latest entry's number and hash are also kept in a second file, which shows when the log's end is cut off.
"""

import getpass
import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from filelock import FileLock

from reconciler.durable import replace
from reconciler.errors import ReconcilerError
from reconciler.progress import say
from reconciler.workspace import Workspace

_LINE = re.compile(rb'\{"sha256":"([0-9a-f]{64})","entry":(\{.*\})\}\r?\n?')


class Head(NamedTuple):
    """An entry's number and hash, which stand for the whole log up to it."""

    number: int
    sha256: str

    def __str__(self) -> str:
        return f"{self.number}:{self.sha256}"

    @classmethod
    def parse(cls, text: str) -> "Head | None":
        found = re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", text.strip().lower())
        return cls(int(found[1]), found[2]) if found else None


START = Head(0, "0" * 64)


@dataclass(frozen=True)
class Entry:
    head: Head
    is_intact: bool  # its text still has the hash written beside it
    previous: str
    at: str
    by: str
    action: str
    reference: str | None
    details: dict[str, Any]

    @property
    def time(self) -> str:
        """As the ledger stores times."""
        return self.at.replace("T", " ").removesuffix("Z")

    @classmethod
    def parse(cls, line: bytes) -> "Entry | None":
        if not (found := _LINE.fullmatch(line)):
            return None
        try:
            body, sha256 = json.loads(found[2]), found[1].decode()
            texts = [body[key] for key in ("previous", "at", "by", "action")]
            previous, at, by, action = map(str, texts)
            head, is_intact = Head(int(body["number"]), sha256), hashlib.sha256(found[2]).hexdigest() == sha256
            return cls(head, is_intact, previous, at, by, action, body["reference"], dict(body["details"]))
        except (ValueError, KeyError, TypeError, OverflowError):
            return None


def log_file(workspace: Workspace) -> Path:
    return workspace.store / "audit.jsonl"


def head_file(workspace: Workspace) -> Path:
    return workspace.store / "audit.head"


def noted_head(workspace: Workspace) -> Head | None:
    file = head_file(workspace)
    return Head.parse(file.read_text(errors="replace")) if file.exists() else None


def lines(workspace: Workspace) -> Iterator[bytes]:
    if log_file(workspace).exists():
        with log_file(workspace).open("rb") as log:
            yield from log


def intact_entries(workspace: Workspace) -> Iterator[Entry]:
    return (entry for entry in map(Entry.parse, lines(workspace)) if entry and entry.is_intact)


def kept_in_the_ledger(entries: list[Entry]) -> list[Entry]:
    """Before release 0.4.0, a ledger that was made anew lacked every earlier decision. Now it has them, and the entry
    of the recovery has the hash of the claims that each decision was put back with."""
    kept: list[Entry] = []
    for entry in entries:
        if entry.action == "recover":
            kept = [] if entry.details["is_new_ledger"] and "decided_claims" not in entry.details else kept
            for each in kept:
                if digest := entry.details.get("decided_claims", {}).get(str(each.details.get("decision_id"))):
                    each.details["claims_sha256"] = digest
        kept.append(entry)
    return kept


def login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # a container can run as a user with no name
        return f"uid {os.getuid()}" if hasattr(os, "getuid") else "unknown"


def is_writable(workspace: Workspace) -> bool:
    """It is not in a read-only copy of a workspace."""
    return all(os.access(path, os.W_OK) for path in (workspace.store, log_file(workspace)) if path.exists())


@contextmanager
def turn(workspace: Workspace) -> Iterator[None]:
    """Keeps other processes from appending. The holder may enter again."""
    workspace.store.mkdir(exist_ok=True)
    with FileLock(workspace.store / "audit.lock", is_singleton=True):
        yield


def record(
    workspace: Workspace,
    action: str,
    details: dict[str, object],
    *,
    by: str | None = None,
    reference: str | None = None,
) -> Head:
    """Appends one entry, durably. Dates, decimals and paths in `details` are written as text."""
    return record_all(workspace, action, [details], by=by, reference=reference)


def record_if_writable(workspace: Workspace, action: str, details: dict[str, object]) -> None:
    """For a command that shows only what anyone who can read the marts could query."""
    if is_writable(workspace):
        record(workspace, action, details)
    else:
        say("The workspace is read-only, so this is not in its audit log.")


def record_all(
    workspace: Workspace,
    action: str,
    events: Iterable[dict[str, object]],
    *,
    by: str | None = None,
    reference: str | None = None,
) -> Head:
    if not is_writable(workspace):
        raise ReconcilerError(f"This has to be recorded in {log_file(workspace)}, which is read-only.")
    user = login()
    with turn(workspace), log_file(workspace).open("a+b") as log:
        head = _resume(log, noted_head(workspace) or START)
        for details in events:
            body = {
                "number": head.number + 1,
                "at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
                "action": action,
                "by": by or user,
                "login": user,
                "reference": reference,
                "details": details,
                "previous": head.sha256,
            }
            text = json.dumps(body, separators=(",", ":"), default=str).encode()
            head = Head(head.number + 1, hashlib.sha256(text).hexdigest())
            log.write(b'{"sha256":"%s","entry":%s}\n' % (head.sha256.encode(), text))
        log.flush()
        os.fsync(log.fileno())
        _note_head(workspace, head)
    return head


def _resume(log: BinaryIO, noted: Head) -> Head:
    """The entry to follow. After a crash the log is ahead of the noted head; after a cut, the gap must stay."""
    last_line, rest = _tail(log)
    last = Entry.parse(rest) or Entry.parse(last_line)
    head = last.head if last else START
    if rest and not Entry.parse(rest) and head.number >= noted.number:
        log.truncate(log.tell() - len(rest))  # half an entry, whose writer died before reporting it written
    elif rest:
        log.write(b"\n")
    return head if head.number > noted.number else noted


def _tail(log: BinaryIO) -> tuple[bytes, bytes]:
    """The last whole line, and whatever follows it."""
    size, reach = log.seek(0, os.SEEK_END), 4096
    while True:
        log.seek(max(size - reach, 0))
        parts = log.read().split(b"\n")
        if len(parts) > 2 or reach >= size:
            return (parts[-2] if len(parts) > 1 else b""), parts[-1]
        reach *= 8


def _note_head(workspace: Workspace, head: Head) -> None:
    draft = head_file(workspace).with_suffix(".draft")
    draft.write_bytes(f"{head}\n".encode())
    replace(draft, head_file(workspace))
