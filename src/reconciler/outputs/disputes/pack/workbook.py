"""The pack's workbook, written a row at a time. It holds values only, and no formula."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from reconciler.outputs.disputes.pack.columns import Column
from reconciler.outputs.disputes.pack.contents import Contents
from reconciler.outputs.disputes.pack.letter import day, period, reminders
from reconciler.outputs.marts import Row
from reconciler.outputs.tables import write_cell
from reconciler.text import exact

Sheet = Any
ONE_LINE = 20  # points
DECISIONS = ["accepted", "partial", "denied"]
NAVY, BLUE, PALE, RULE, CREAM = "#1F3864", "#2F5597", "#E8EEF7", "#C9D1DE", "#FFF9E5"
_CELL = {"valign": "top", "bottom": 1, "bottom_color": RULE}
_HEAD = {"bold": True, "bg_color": PALE, "font_color": NAVY, "text_wrap": True, "valign": "top", "bottom": 1}
_TOTAL = {"bold": True, "top": 1, "bg_color": PALE}
_LEFT = {"align": "left", "indent": 1}
_CENTS = "#,##0.00"
STYLES: dict[str, dict[str, object]] = {
    "title": {"bold": True, "font_size": 18, "font_color": NAVY},
    "heading": {"bold": True, "font_size": 12, "font_color": NAVY},
    "label": {"font_color": "#595959"},
    "value": _LEFT,
    "value_cents": _LEFT | {"num_format": _CENTS},
    "claim_label": {"bold": True, "font_size": 13, "bg_color": PALE},
    "claim": _LEFT | {"bold": True, "font_size": 13, "bg_color": PALE, "num_format": _CENTS},
    "note": {"text_wrap": True, "valign": "top"},
    "group0": _LEFT | {"bold": True, "bg_color": NAVY, "font_color": "white"},
    "group1": _LEFT | {"bold": True, "bg_color": BLUE, "font_color": "white"},
    "head": _HEAD | _LEFT,
    "head_right": _HEAD | {"align": "right"},
    "text": _CELL | _LEFT | {"num_format": "@"},
    "prose": _CELL | _LEFT | {"text_wrap": True},
    "count": _CELL | {"num_format": "0"},
    "items": _CELL | {"num_format": "#,##0"},
    "seconds": _CELL,
    "time": _CELL | _LEFT | {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "money": _CELL,
    "decision": _CELL | {"bg_color": CREAM},
    "blank": _CELL | {"bg_color": CREAM},
    "total": _TOTAL | _LEFT,
    "total_items": _TOTAL | {"num_format": "#,##0"},
    "total_money": _TOTAL,
}
SOURCE_KINDS = {
    "call_log": "Our call log",
    "vendor_cdr": "Your CDRs",
    "rate_deck": "Your rate deck",
    "destination_codes": "Your code list",
    "inventory": "Our list of numbers",
    "usage_log": "Our usage log",
}


class Book:
    def __init__(self, file: Path, contents: Contents, scratch: Path) -> None:
        self.contents = contents
        self.book = Workbook(file, {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True})
        # A fixed date gives the same bytes for the same claims.
        created: date = max(contents.invoice.period_end or date.min, date(2000, 1, 1))
        self.book.set_properties({"title": "Invoice dispute", "created": datetime.combine(created, time())})
        # Amounts line up at the decimals that this vendor's claims need.
        places = max(len(exact(finding.amount).partition(".")[2]) for finding in contents.findings)
        amounts = {"num_format": f"#,##0.{'0' * places}{'#' * (10 - places)}"}
        self.styles = {
            name: self.book.add_format(style | amounts if name.endswith("money") else style)
            for name, style in STYLES.items()
        }

    def close(self) -> None:
        self.book.close()

    def summary(self, notes: list[str]) -> None:
        contents, invoice = self.contents, self.contents.invoice
        sheet = self._sheet("Summary", [24, 40, 10, 16])
        sheet.set_portrait()
        sheet.set_row(0, 30)
        self._put(sheet, 0, [("Escalated invoice dispute" if contents.escalated else "Invoice dispute", "title")])
        facts = [
            ("Vendor", invoice.vendor),
            ("Invoice", invoice.invoice_id),
            ("Issued", day(invoice.issued_on) if invoice.issued_on else "not stated"),
            ("Period", period(invoice) or "not stated"),
            ("Our reference", contents.reference),
        ]
        for row, (label, value) in enumerate(facts, 2):
            self._put(sheet, row, [(label, "label"), (value, "value")])
        self._put(sheet, 7, [(f"Invoiced ({invoice.currency})", "label"), (invoice.invoiced_amount, "value_cents")])
        sheet.set_row(9, 20)
        claimed = [(f"Claimed ({contents.currency})", "claim_label"), (contents.total, "claim")]
        self._put(sheet, 9, [*claimed, (None, "claim"), (None, "claim")])

        self._put(sheet, 11, [("Cause", "head"), (None, "head"), ("Items", "head_right"), ("Claimed", "head_right")])
        causes: dict[str, list[Row]] = {}
        for finding in contents.findings:
            causes.setdefault(finding.cause, []).append(finding)
        sums = [(sum(f.amount for f in group), sum(f.items for f in group), name) for name, group in causes.items()]
        for row, (amount, items, cause) in enumerate(sorted(sums, reverse=True), 12):
            self._put(sheet, row, [(cause, "text"), (None, "text"), (items, "items"), (amount, "money")])
        row = 12 + len(sums)
        self._put(sheet, row, [("Total", "total"), (None, "total"), *self._totals()])

        self._put(sheet, row + 2, [("Notes", "heading")])
        for line, note in enumerate([*reminders(contents), *notes], row + 3):
            sheet.set_row(line, _height((note, 90)))
            sheet.merge_range(line, 0, line, 3, "", self.styles["note"])
            self._put(sheet, line, [(note, "note")])

    def findings(self) -> None:
        sheet = self._sheet("Findings", [9, 26, 50, 50, 50, 9, 14])
        words = [
            (title, "head")
            for title in ("Cause", "What we found", "Why it is claimed", "Evidence for its largest item")
        ]
        claimed = f"Claimed ({self.contents.currency})"
        self._put(sheet, 0, [("Finding", "head_right"), *words, ("Items", "head_right"), (claimed, "head_right")])
        for row, each in enumerate(self.contents.findings, 1):
            texts = (each.statement, each.meaning or "", each.evidence)
            sheet.set_row(row, _height((each.cause, 24), *((text, 50) for text in texts)))
            prose = [(text, "prose") for text in (each.cause, *texts)]
            self._put(sheet, row, [(each.finding, "count"), *prose, (each.items, "items"), (each.amount, "money")])
        blank = (None, "total")
        self._put(sheet, len(self.contents.findings) + 1, [blank, ("Total", "total"), *[blank] * 3, *self._totals()])
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)

    def detail(self, name: str, columns: Sequence[Column], rows: Iterable[Row]) -> None:
        sheet = self._sheet(name, [column.width + 2 for column in columns])
        band = [
            (None if place else group, f"group{number % 2}")
            for number, (group, members) in enumerate(groupby(column.group for column in columns))
            for place, _ in enumerate(members)
        ]
        self._put(sheet, 0, band)
        sheet.set_row(1, 32)
        figures = ("count", "seconds", "money")
        self._put(sheet, 1, [(each.title, "head_right" if each.kind in figures else "head") for each in columns])
        last = 1
        wrapped = [column for column in columns if column.kind == "prose"]
        for last, row in enumerate(rows, 2):
            if (height := _height(*((getattr(row, column.field), column.width) for column in wrapped))) > ONE_LINE:
                sheet.set_row(last, height)
            self._put(sheet, last, [(getattr(row, column.field), column.kind) for column in columns])
        decision = [column.kind for column in columns].index("decision")
        sheet.data_validation(
            2, decision, last, decision, {"validate": "list", "source": DECISIONS, "show_error": False}
        )
        sheet.freeze_panes(2, 3)
        sheet.autofilter(1, 0, last, len(columns) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        sheet.repeat_rows(0, 1)
        sheet.repeat_columns(0, 2)
        sheet.fit_to_pages(ceil(sum(column.width for column in columns) / 240), 0)

    def sources(self) -> None:
        sheet = self._sheet("Sources", [20, 40, 72])
        self._put(sheet, 0, [(title, "head") for title in ("What", "File", "SHA-256 of the file as we received it")])
        files = [(file, sha256) for file in self.contents.sources for sha256 in sorted(file.hashes)]
        for row, (file, sha256) in enumerate(files, 1):
            cells = (SOURCE_KINDS.get(file.kind, "Your invoice"), file.label, sha256)
            self._put(sheet, row, [(cell, "text") for cell in cells])
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)

    def _totals(self) -> list[tuple[object, str]]:
        items = self.contents.call_count + self.contents.line_count
        return [(items, "total_items"), (self.contents.total, "total_money")]

    def _sheet(self, name: str, widths: list[int]) -> Sheet:
        sheet = self.book.add_worksheet(name)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&L&A&RPage &P of &N")
        return sheet

    def _put(self, sheet: Sheet, row: int, cells: Sequence[tuple[object, str]]) -> None:
        for column, (value, name) in enumerate(cells):
            write_cell(sheet, row, column, value, self.styles[name])


def _height(*texts: tuple[str, int]) -> int:
    """Points for a row of wrapped texts, each given with its column's width."""
    return min(15 * max(ceil(len(text) / width) for text, width in texts) + 5, 400)
