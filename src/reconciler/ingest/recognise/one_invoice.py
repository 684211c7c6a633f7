"""Shows how a workspace's own feed reads one invoice, and writes the table in which a person corrects that."""

import csv
import io
import re
import shlex
from datetime import date
from decimal import Decimal
from pathlib import Path

from reconciler.errors import ExitStatus, ReconcilerError, UnreadableFileError
from reconciler.ingest.read.invoices.dates import Period
from reconciler.ingest.read.invoices.invoice import Invoice
from reconciler.ingest.recognise import printing
from reconciler.ingest.recognise.printed import BY_HAND, read_as, shown
from reconciler.settings.corrections import hash_of, name_of
from reconciler.settings.file import Settings
from reconciler.settings.file_names import matches
from reconciler.text import exact, inert
from reconciler.workspace import Workspace

_COLUMNS = (
    *("description", "type", "quantity", "unit", "unit price", "amount", "period start", "period end"),
    *("section", "destination", "number", "reference", "page"),
)


def inspect(path: Path, workspace: Workspace, settings: Settings, writes_table: bool) -> ExitStatus | None:
    """None if no feed reads the file as an invoice yet, and no table is wanted."""
    name = path.absolute().relative_to(workspace.inbox).as_posix()
    feeds = [key for key, feed in settings.feeds.items() if feed.is_printed and matches(name, feed.files)]
    if not feeds and not writes_table:
        return None
    try:
        invoice = read_as(path, settings.feeds[feeds[0]]) if feeds else read_as(path)
    except UnreadableFileError as error:
        if not writes_table:
            raise ReconcilerError(f"{path.name}: {error} {BY_HAND}") from None
        invoice = Invoice(questions=[str(error)])
    title = f"{path.name}, as the feed {feeds[0]} reads it:" if feeds else f"{path.name}, which has no feed yet:"
    print(printing.comments([title, "", *shown(invoice)]) + printing.questions(invoice.questions), end="")
    if writes_table:
        table = workspace.root / name_of(name, hash_of(path))
        is_new = not table.exists()
        if is_new:
            table.parent.mkdir(parents=True, exist_ok=True)
            table.write_text(as_table(invoice), encoding="utf-8-sig")
        then = workspace.run_command if feeds else f"reconciler inspect {shlex.quote(str(path))} --write"
        steps = "Open it beside the invoice, correct it, write your name after `Checked by`, and save it as CSV."
        print(
            printing.comments(["", f"{'Wrote' if is_new else 'Kept'} the table {table}", steps, f"Then: {then}"]),
            end="",
        )
        return ExitStatus.NEEDS_A_PERSON if is_new or invoice.questions else ExitStatus.DONE
    return ExitStatus.NEEDS_A_PERSON if invoice.questions else ExitStatus.DONE


def as_table(invoice: Invoice) -> str:
    def words(text: str | None) -> str:
        """A spreadsheet would drop the zeros from 0017, or make a date of 2026-03."""
        return f"'{text}" if text and re.fullmatch(r"[\d\W]+|\d+[eE]\d+", text) else inert(text or "")

    def figure(value: Decimal | None) -> str:
        text = "" if value is None else exact(round(value, 10))
        return f"{text}0" if re.search(r"\.\d{3}$", text) else text  # 1.250 could be read as 1250

    def day(value: date | None) -> str:
        """With the month's name, no spreadsheet can swap the day and the month."""
        return f"{value.day} {value:%B %Y}" if value else ""

    def days(period: Period | None) -> list[str]:
        return list(map(day, period or (None, None)))

    start, end = days(invoice.period)
    rows: list[tuple[object, ...]] = [
        ("Checked by", "", "<- Compare this table with the invoice, correct it, and then write your name here"),
        ("Invoice number", words(invoice.invoice_id)),
        ("Invoice date", day(invoice.issued_on), "<- Write dates like 31 March 2026"),
        ("Period start", start, "<- Leave both empty if the invoice has no period"),
        ("Period end", end),
        ("Currency", words(invoice.currency if invoice.currency != "$" else None)),
        ("Total", figure(invoice.total), "<- This invoice's own charges with tax. The amounts below must add up to it"),
        (),
        _COLUMNS,
    ]
    for line in invoice.lines:
        priced = (figure(line.quantity), words(line.unit), figure(line.unit_price), figure(line.amount))
        more = map(words, (line.section, line.destination, line.number, line.reference))
        rows.append((words(line.description), line.line_type or "", *priced, *days(line.period), *more, line.line))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()
