"""Finds a returned file's rows by their headings, wherever sorting, filtering and saving have left them."""

import csv
from collections.abc import Container, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.cells import cells_of
from reconciler.ingest.read.containers import sources
from reconciler.ingest.read.fields import simplified
from reconciler.ingest.read.layout import DELIMITERS
from reconciler.ingest.read.source import Source
from reconciler.outputs.disputes.answers.percentages import refuse_hidden_percentages
from reconciler.settings.reading import Reading

# The pack's own heading comes first. The others serve where a vendor has made its own table.
HEADINGS = {
    "claim_id": ("Claim id", "Claim", "Error id"),
    "reference": ("Our reference",),
    "claimed": ("Claimed",),
    "decision": ("Your decision", "Decision", "Vendor decision", "Answer", "Response", "Resolution", "Status"),
    "amount": ("Amount accepted", "Accepted amount", "Amount approved", "Approved amount", "Credit amount", "Amount"),
    "reason": ("Your reason", "Reason", "Denial reason", "Comment", "Comments", "Notes"),
}


class ReturnedRow(NamedTuple):
    place: str
    claim_id: str = ""
    reference: str = ""
    claimed: str = ""
    decision: str = ""
    amount: str = ""
    reason: str = ""


def returned_rows(file: Path, claim_ids: Container[str]) -> Iterator[ReturnedRow]:
    """Of every sheet that has a column of claim ids."""
    is_checked = False
    for source in sources(file, Reading(kind="invoice")):
        if source.is_sheet and not is_checked:
            refuse_hidden_percentages(file)
            is_checked = True
        yield from _rows(source, claim_ids)
        if source.is_cut_short:
            raise UnreadableFileError("it is cut short. Ask for it again.")


def _rows(source: Source, claim_ids: Container[str]) -> Iterator[ReturnedRow]:
    where = f"{source.label}, " * bool(source.label) + ("row" if source.is_sheet else "line")
    lines = chain.from_iterable(block.pairs() for block in source.lines())
    for number, text in lines:
        for delimiter in DELIMITERS:
            header = cells_of(text, delimiter)
            if any(cell.casefold() in claim_ids for cell in header):
                raise UnreadableFileError(f"{where} {number} has a claim, and no row of headings is above it.")
            if columns := _columns(header, f"{where} {number}"):
                yield from _table(lines, delimiter, header, columns, where, is_ragged=source.is_sheet)
                return


def _columns(header: list[str], place: str) -> dict[str, int]:
    """Each field's column, or nothing if these are not the headings of claims."""
    names = [simplified(cell) for cell in header]
    titles = {
        field: title
        for field, choices in HEADINGS.items()
        if (title := next((each for each in choices if simplified(each) in names), None))
    }
    # The row above a pack's headings names their groups, and its summary has a reference too.
    has_ids = titles.get("claim_id") == HEADINGS["claim_id"][0]
    if not (has_ids or (titles.keys() & {"claim_id", "reference"} and "decision" in titles)):
        return {}
    if not titles.keys() & {"decision", "amount"}:
        raise UnreadableFileError(
            f"{place} has no column '{HEADINGS['decision'][0]}'. Give their answers that heading."
        )
    for title in titles.values():
        if names.count(simplified(title)) > 1:
            raise UnreadableFileError(f"{place} has two columns '{title}'. Rename the one that does not count.")
    return {field: names.index(simplified(title)) for field, title in titles.items()}


def _table(
    lines: Iterator[tuple[int, str]],
    delimiter: str,
    header: list[str],
    columns: dict[str, int],
    where: str,
    *,
    is_ragged: bool,
) -> Iterator[ReturnedRow]:
    numbers: list[int] = []  # of the row being read, since a reason can run over several lines

    def texts() -> Iterator[str]:
        for number, text in lines:
            numbers.append(number)
            yield f"{text}\n"

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, strict=True):
            place = f"{where} {numbers[0]}"
            numbers.clear()
            if len(cells) > len(header) and not is_ragged:
                raise UnreadableFileError(
                    f"{place} has more cells than headings. Put quotes around a value that holds a {delimiter!r}."
                )
            values = {field: " ".join(cells[at].split()) for field, at in columns.items() if at < len(cells)}
            if any(value != header[columns[field]] for field, value in values.items()):  # headings can come again
                yield ReturnedRow(place, **values)
    except csv.Error:
        raise UnreadableFileError(f"{where} {numbers[0]} has a quote that is not closed, or is out of place.") from None
