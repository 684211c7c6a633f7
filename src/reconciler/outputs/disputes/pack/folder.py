"""Writes a pack's files, keeps a copy in the workspace, and hands them over without overwriting anything."""

import re
import shutil
import sqlite3
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from reconciler.checksums import sha256_of
from reconciler.durable import sync
from reconciler.errors import UsageError
from reconciler.ledger.claim_lists import lines_of
from reconciler.outputs.disputes.drafts import CLAIMS, MANIFEST
from reconciler.outputs.disputes.pack.columns import CALL_COLUMNS, LINE_COLUMNS, for_escalation, with_arithmetic
from reconciler.outputs.disputes.pack.contents import Contents
from reconciler.outputs.disputes.pack.letter import letter
from reconciler.outputs.disputes.pack.workbook import Book
from reconciler.outputs.tables import write_csv
from reconciler.workspace import Workspace

ROWS_PER_SHEET = 1_048_576 - 2  # less the headings
GUIDE = [
    "The sheet Findings groups our claims by cause. The sheets after it list every item, with the number of its "
    "finding. A call with two errors has one row for each error. No amount is claimed twice.",
    "To answer, fill in the shaded columns and send this workbook back. For each item, choose accepted, partial or "
    "denied. For partial, also give the amount that you accept, in money. Please give a reason for what you deny.",
    "You may sort and filter the rows. Please keep the columns Claim id and Our reference.",
    "A line is a line of the file, counted from 1. In a PDF it is the page. The sheet Sources gives each file's hash.",
]


def write_pack(
    workspace: Workspace, ledger: sqlite3.Connection, contents: Contents, out: Path, sender: str | None
) -> dict[str, str]:
    """Returns each file's hash by its name."""
    with TemporaryDirectory(dir=workspace.scratch) as scratch:
        draft = Path(scratch, "pack")
        draft.mkdir()
        _write_files(draft, contents, sender)
        hashes = {file.name: sha256_of(file) for file in sorted(draft.iterdir())}
        (draft / MANIFEST).write_bytes("".join(f"{sha256}  {name}\n" for name, sha256 in hashes.items()).encode())
        hashes[MANIFEST] = sha256_of(draft / MANIFEST)
        _refuse_to_overwrite(out, hashes)
        out.mkdir(parents=True, exist_ok=True)
        kept = _keep(workspace, ledger, contents, draft, hashes[MANIFEST])
    for name in hashes:
        if not (out / name).exists():
            with (kept / name).open("rb") as source, (out / name).open("xb") as target:
                shutil.copyfileobj(source, target)
    return hashes


def _stem(contents: Contents) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "_", contents.reference)[-80:].lstrip("_-")


def _write_files(folder: Path, contents: Contents, sender: str | None) -> None:
    stem = _stem(contents)
    details = [
        ("Calls", CALL_COLUMNS, contents.call_count, with_arithmetic(contents.calls())),
        ("Invoice lines", LINE_COLUMNS, contents.line_count, contents.invoice_lines()),
    ]
    overflows = {
        sheet: f"{stem}-{sheet.lower().replace(' ', '-')}.csv"
        for sheet, _, count, _ in details
        if count > ROWS_PER_SHEET
    }
    notes = [
        f"The sheet {sheet} is full at {ROWS_PER_SHEET:,} rows. The rest are in {n}." for sheet, n in overflows.items()
    ]
    book = Book(folder / f"{stem}.xlsx", contents, folder.parent)
    book.summary(notes + GUIDE)
    book.findings()
    for sheet, usual, count, rows in details:
        columns = for_escalation(usual) if contents.escalated else usual
        if count:
            book.detail(sheet, columns, islice(rows, ROWS_PER_SHEET))
        if sheet in overflows:
            write_csv(folder / overflows[sheet], {column.title: column.field for column in columns}, rows)
    book.sources()
    book.close()
    text = letter(contents, [f"{stem}.xlsx", *overflows.values(), MANIFEST], sender)
    (folder / f"{stem}-letter.txt").write_text(text, "utf-8")


def _refuse_to_overwrite(out: Path, hashes: dict[str, str]) -> None:
    for name, sha256 in hashes.items():
        file = out / name
        if file.is_symlink() or (file.exists() and not (file.is_file() and sha256_of(file) == sha256)):
            raise UsageError(f"{file} exists and differs, so nothing was written. Name another folder with --out.")


def _keep(workspace: Workspace, ledger: sqlite3.Connection, contents: Contents, draft: Path, manifest: str) -> Path:
    with (draft / CLAIMS).open("wb") as claims:
        claims.writelines(lines_of(contents.claim_list()))
    kept = workspace.store / "disputes" / f"{_stem(contents)}-{manifest[:12]}"
    kept.mkdir(parents=True, exist_ok=True)
    for file in draft.iterdir():
        sync(file)
        file.replace(kept / file.name)
    invoice = contents.invoice
    values = [
        *(invoice.vendor, contents.reference, invoice.invoice_id, str(invoice.issued_on or invoice.period_end)),
        *(contents.currency, f"{invoice.invoiced_amount:f}", f"{contents.total:f}"),
        *(kept.relative_to(workspace.root).as_posix(), manifest, sha256_of(kept / CLAIMS)),
        contents.escalated and contents.escalated.dispute_id,
    ]
    with ledger:
        ledger.execute("insert or replace into local_drafts values (null, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
    return kept
