"""Finds the tables in a delivered file: the file itself, the members of a zip archive, or a workbook's sheets."""

import re
import zipfile
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read import xls_and_ods
from reconciler.ingest.read.ods_outline import Outline
from reconciler.ingest.read.parquet import Parquet
from reconciler.ingest.read.source import DAMAGE, Source, check_unpacked_size
from reconciler.settings.reading import Reading

MAX_MEMBERS = 100_000

_ZIP, _EMPTY_ZIP, _XLS, _PARQUET = b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0", b"PAR1"
_ZIP_DAMAGE = (*DAMAGE, NotImplementedError, EOFError, ValueError, OSError)
_NOT_DATA = ("__macosx/*", ".*", "*/.*", "*readme*", "*.pdf", "*.md5", "*.sha*", "*.sig")
_NOT_READ = {
    b"%PDF": "it is a PDF. Only an invoice is read from one, with `format: pdf`, and not from an archive.",
    **dict.fromkeys(
        (_ZIP, _XLS, _PARQUET),
        "it is an archive, a workbook or a Parquet file inside another archive. Unpack the outer archive first.",
    ),
    b"7z\xbc\xaf": "it is a 7z archive. Unpack it and put the contents in the inbox.",
    b"Rar!": "it is a RAR archive. Unpack it and put the contents in the inbox.",
    b"\x28\xb5\x2f\xfd": "it is compressed with Zstandard. Unpack it and put the contents in the inbox.",
}


def sources(path: Path, reading: Reading) -> Iterator[Source]:
    for source in _unpacked(path, reading):
        if source.is_text:
            if refusal := _NOT_READ.get(source.start[:4]):
                raise UnreadableFileError(refusal)
            if source.start[257:262] == b"ustar":
                raise UnreadableFileError("it is a tar archive. Unpack it and put the contents in the inbox.")
        yield source


def refuse_markup(source: Source) -> None:
    """For the formats that are not XML. Some portals save a web page under the name of a workbook."""
    if source.is_text and (
        found := re.match(r"(?i)<(?:(!doctype html|html|table)|\?xml|[a-z]+[\s>])", source.opening())
    ):
        raise UnreadableFileError(
            "it is a web page (HTML). Open it in a spreadsheet, and save it as CSV."
            if found[1]
            else "it is XML. Only invoices and FreeSWITCH records are read from XML, so ask for this file as CSV."
        )


def _unpacked(path: Path, reading: Reading) -> Iterator[Source]:
    size = path.stat().st_size
    fills_merged = reading.kind != "invoice"  # an amount beside two rows of text is charged once
    with path.open("rb") as file:
        start = file.read(4)
        if start == _XLS:
            yield from xls_and_ods.sheets(path, reading.sheet, fills_merged)
            return
        if start not in (_ZIP, _EMPTY_ZIP):
            yield Parquet(path) if start == _PARQUET else Source(partial(path.open, "rb"), size, reading.encoding)
            return
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_DAMAGE:
            raise UnreadableFileError("the archive or workbook is damaged or cut short. Ask for it again.") from None
        if "xl/workbook.xml" in archive.namelist():
            from reconciler.ingest.read import xlsx  # openpyxl is slow to import

            yield from xlsx.sheets(path, reading.sheet, fills_merged)
            return
        if {"mimetype", "content.xml"} <= set(archive.namelist()):
            check_unpacked_size(sum(part.file_size for part in archive.infolist()), size)
            yield from xls_and_ods.sheets(path, reading.sheet, fills_merged, Outline(archive, size))
            return
        members = _data_members(archive, reading.members)
        check_unpacked_size(sum(member.file_size for member in members), size)
        for member in members:
            label = member.filename if len(members) > 1 else ""
            yield Source(partial(_open_member, archive, member), member.compress_size, reading.encoding, label)


def _data_members(archive: zipfile.ZipFile, pattern: str | None) -> list[zipfile.ZipInfo]:
    files = sorted((member for member in archive.infolist() if not member.is_dir()), key=lambda m: m.filename)
    if len(files) > MAX_MEMBERS:
        raise UnreadableFileError(f"the archive holds more than the limit of {MAX_MEMBERS:,} files. Split it.")
    if pattern:
        members = [member for member in files if fnmatch(member.filename.lower(), pattern.lower())]
    else:
        members = [member for member in files if not any(fnmatch(member.filename.lower(), p) for p in _NOT_DATA)]
    if not members:
        names = ", ".join(member.filename for member in files[:5]) or "nothing"
        raise UnreadableFileError(f"the archive has no file to read; it holds {names}. Check the feed's `members`.")
    return members


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    if member.flag_bits & 1:
        raise UnreadableFileError("the archive needs a password. Unpack it and put the contents in the inbox.")
    try:
        stream = archive.open(member)
        stream.peek(6)  # type: ignore[attr-defined]
    except _ZIP_DAMAGE as error:
        raise UnreadableFileError(f"the archive cannot be unpacked ({error}). Ask for it again.") from None
    return stream
