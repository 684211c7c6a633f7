"""Writes a look-up as a folder of evidence that a third party can check with sha256sum."""

import hashlib
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from uuid import uuid4

from duckdb import DuckDBPyConnection

from reconciler.audit import log
from reconciler.audit.loads import logged_hashes
from reconciler.errors import ReconcilerError
from reconciler.ingest.load.placing import known_to
from reconciler.outputs.lookup.answer import Answer
from reconciler.outputs.lookup.excerpts import Excerpt, excerpts
from reconciler.outputs.lookup.formats import Data, as_csv, as_json, csv_text, summary
from reconciler.outputs.marts import Record, all_rows
from reconciler.outputs.originals import checked_copy
from reconciler.settings.file import Settings, read_settings
from reconciler.settings.file_names import path_safe
from reconciler.text import escaped
from reconciler.workspace import Workspace

MANIFEST = "SHA256SUMS"

_INDEX = ["call", "side", "excerpt", "excerpt_line", "file", "member", "line", "file_sha256", "text_sha256"]
_README = """\
Call records

{summary}
Looked up by: {by}
Reference: {reference}
Audit log entry: {audit_entry}

calls.json, calls.csv   The calls, each once.
records/                Their records, copied from the files as delivered, with the header where there is one.
                        The text is UTF-8. Records of other calls are left out.
records.csv             For each record: its call, counting from 1, and its source file, line and SHA-256.
{manifest}              The SHA-256 of every other file here.

To check that nothing here has changed, run this in the folder:

    sha256sum -c {manifest}

Then compare the output of `sha256sum {manifest}` with the value that the sender gave you by another route.

A caller's number can be forged. These records show what the switches and vendors wrote down.
"""


class _Wanted(NamedTuple):
    call: int  # its place in the answer, from 1
    side: str
    line: int
    row: Record
    is_later_part: bool = False


def write_bundle(db: DuckDBPyConnection, workspace: Workspace, answer: Answer, data: Data, folder: Path) -> str:
    """Returns the manifest's hash. The folder appears whole, once its export is in the audit log."""
    files = dict(_record_files(db, workspace, answer))
    facts = {key: escaped(data[key] or "none given") for key in ("by", "reference", "audit_entry")}
    files["README.txt"] = _README.format(summary=summary(data), manifest=MANIFEST, **facts)
    files |= {"calls.json": as_json(data), "calls.csv": as_csv(data)}
    files[MANIFEST] = "".join(f"{_sha256(text)}  {name}\n" for name, text in sorted(files.items()))
    details = {"kind": "evidence_bundle", "lookup": data["audit_entry"], "folder": folder}
    draft = folder.with_name(f".{uuid4().hex}.draft")
    try:
        (draft / "records").mkdir(parents=True)
        for name, text in files.items():
            (draft / name).write_bytes(text.encode())
        details["manifest_sha256"] = _sha256(files[MANIFEST])
        log.record(workspace, "export", details, by=data["by"], reference=data["reference"])
        if folder.exists():
            folder.rmdir()  # Windows does not replace a folder, even an empty one
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return _sha256(files[MANIFEST])


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _record_files(db: DuckDBPyConnection, workspace: Workspace, answer: Answer) -> Iterator[tuple[str, str]]:
    settings, logged, wanted, index = read_settings(workspace), logged_hashes(workspace), _wanted(db, answer), []
    query = "select * from fct_load_batches where batch_id in (from unnest($ids::int[])) order by batch_id"
    for batch in all_rows(db, query, ids=list(wanted)):
        sha256 = batch["sha256"] if batch["sha256"] == logged.get(batch["original"]) else None
        with checked_copy(workspace, batch["original"], batch["size_bytes"], sha256) as original:
            quoted = _checked_excerpts(workspace, settings, batch, original, wanted[batch["batch_id"]])
        name = f"records/{batch['batch_id']:06}_{path_safe(PurePosixPath(batch['file']).name)}.txt"
        texts, at = [], 1
        for excerpt, record in quoted:
            call, side = (record.call, record.side) if record else (None, "header")
            source = [batch["file"], excerpt.member, excerpt.line, batch["sha256"]]
            index.append([call, side, name, at, *source, _sha256(excerpt.text + "\n")])
            texts.append(excerpt.text + "\n")
            at += texts[-1].count("\n")
        yield name, "".join(texts)
    yield "records.csv", csv_text(_INDEX, index)


def _wanted(db: DuckDBPyConnection, answer: Answer) -> dict[int, dict[int, _Wanted]]:
    """By batch and position, which are the two halves of a row's key."""
    records = {}
    for number, call in enumerate(answer.calls, 1):
        for row in (call.row, *call.repeats):
            if row["own_batch_id"]:
                records[row["own_row_key"]] = _Wanted(number, "own", row["own_line"], row)
            if row["vendor_batch_id"]:
                records[row["row_key"]] = _Wanted(number, "vendor", row["vendor_line"], row)
    by_line = {(key >> 32, record.line): record for key, record in records.items()}
    query = "from fct_duplicate_records where reason = 'joined' and repeats_batch_id in (from unnest($ids::int[]))"
    for part in all_rows(db, query, ids=list(answer.batches)):
        if first := by_line.get((part["repeats_batch_id"], part["repeats_line"])):
            records[part["row_key"]] = first._replace(line=part["line"], is_later_part=True)
    wanted: dict[int, dict[int, _Wanted]] = defaultdict(dict)
    for key, record in records.items():
        wanted[key >> 32][key & 0xFFFFFFFF] = record
    return wanted


def _checked_excerpts(
    workspace: Workspace, settings: Settings, batch: Record, original: Path, wanted: dict[int, _Wanted]
) -> list[tuple[Excerpt, _Wanted | None]]:
    """Settings changed since the build could make a position mean another subscriber's record."""
    feed = settings.feeds.get(batch["feed"])
    found = excerpts(original, batch["file"], feed, known_to(settings, feed), set(wanted)) if feed else []
    right = {
        excerpt.position
        for excerpt in found
        if excerpt.position and excerpt.line == wanted[excerpt.position].line
        if _belongs(excerpt, wanted[excerpt.position].row)
    }
    if any(position not in right and not record.is_later_part for position, record in wanted.items()):
        raise ReconcilerError(
            f"No bundle was written: with today's settings, {batch['file']} does not read as it did for the marts. "
            f"To bring them up to date: reconciler run {workspace.root}"
        )
    return [(each, wanted.get(each.position or 0)) for each in found if not each.position or each.position in right]


def _belongs(excerpt: Excerpt, row: Record) -> bool:
    if excerpt.ids & {row["own_call_id"], row["vendor_record_id"]}:
        return True
    written = [re.sub(r"\W", "", number) for number in excerpt.numbers]
    ends = [re.sub(r"\W", "", number)[-6:] for number in (row["callee"], row["other_callee"]) if number]
    return any(end in number for end in ends for number in written)
