"""The workbook: the bridge, and a sheet of calls for each step. It holds values only, and no formula."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from reconciler.compare.notes import moment
from reconciler.compare.result import CAUSES, SQL, Comparison
from reconciler.compare.screen import step_in_words
from reconciler.outputs.tables import write_cell
from reconciler.progress import Meter, say

Sheet = Any
Column = tuple[str, str, int]  # its title, style and width
SHEET_ROWS = 1_000_000  # Excel holds a few more
_HEAD = {"bold": True, "bg_color": "#E8EEF7", "font_color": "#1F3864", "text_wrap": True, "valign": "top", "bottom": 1}
_LEFT: dict[str, object] = {"align": "left", "indent": 1}
_SIDE: list[Column] = [
    *(("file", "text", 16), ("line", "plain", 8), ("call id", "text", 14), ("time", "time", 19)),
    *(("caller", "text", 16), ("called number", "text", 16), ("seconds", "seconds", 10), ("charge", "money", 11)),
]
_CALLS: list[Column] = [
    *((f"{whose} {title}", style, width) for whose in ("Our", "Their") for title, style, width in _SIDE),
    ("Seconds, theirs less ours", "seconds", 14),
    ("Amount in this step", "money", 14),
]
_REJECTED: list[Column] = [("Side", "text", 8), ("File", "text", 28), ("Line", "plain", 8), ("Reason", "text", 100)]


def write_workbook(comparison: Comparison, file: Path, scratch: Path) -> None:
    steps = [step for step in comparison.steps if step.affected_calls]
    rows = sum(step.affected_calls for step in steps)
    options = {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True}
    with Workbook(file, options) as workbook, Meter(say, "Writing the workbook", rows, "rows") as meter:
        book = _Book(workbook, comparison)
        book.bridge()
        for step in steps:
            book.table(CAUSES[step.cause].title, _CALLS, _calls(comparison, step.cause, meter))
        if comparison.rejected:
            book.table("Rows not read", _REJECTED, (row[:4] for row in comparison.rejected))


def _calls(comparison: Comparison, cause: str, meter: Meter) -> Iterator[Sequence[object]]:
    found = comparison.db.execute((SQL / "calls_of_step.sql").read_text("utf-8"), {"cause": cause})
    has_money = comparison.steps[0].charge is not None
    while rows := found.fetchmany(5000):
        yield from rows if has_money else (row[:-1] for row in rows)
        meter.advance(len(rows))


class _Book:
    def __init__(self, workbook: Workbook, comparison: Comparison) -> None:
        self.workbook, self.comparison = workbook, comparison
        figures = {
            "count": "#,##0",
            "seconds": "#,##0" + ".000" * bool(comparison.decimals_of_seconds),
            "minutes": "#,##0.0",
            "money": f"#,##0.{'0' * comparison.decimals}{'#' * (8 - comparison.decimals)}",
        }
        styles: dict[str, dict[str, object]] = {
            "title": {"bold": True, "font_size": 16, "font_color": "#1F3864"},
            "heading": {"bold": True, "font_color": "#1F3864"},
            "head": _HEAD | _LEFT,
            "head figure": _HEAD | {"align": "right"},
            "plain": {},
            "text": _LEFT | {"num_format": "@", "valign": "top"},
            "prose": _LEFT | {"text_wrap": True, "valign": "top"},
            "time": _LEFT | {"num_format": "yyyy-mm-dd hh:mm:ss"},
            **{name: {"num_format": layout, "valign": "top"} for name, layout in figures.items()},
        }
        styles |= {f"total {name}": styles[name] | {"bold": True, "top": 1} for name in ("text", "prose", *figures)}
        self.styles = {name: workbook.add_format(style) for name, style in styles.items()}

    def bridge(self) -> None:
        comparison = self.comparison
        figures: list[Column] = [("Calls", "count", 11), ("Seconds", "seconds", 15), ("Minutes", "minutes", 13)]
        columns = [("Step", "text", 28), *figures, ("Amount", "money", 15), ("Explanation", "prose", 80)]
        sheet = self._sheet("Bridge", columns)
        sheet.hide_gridlines(2)
        self._put(sheet, 0, ["Comparison of call records"], ["title"])
        for row, side in enumerate((comparison.ours, comparison.theirs), 1):
            period = f"{moment(side.first_at)} to {moment(side.last_at)}"
            self._put(sheet, row, [f"{side.side.title()}: {side.label}, {period}"], ["plain"])
        self._put(sheet, 3, [f"Calls that both sides have: {comparison.pairs:,}"], ["plain"])
        self._head(sheet, 5, columns)
        for row, line in enumerate(comparison.lines, 6):
            words = f"{CAUSES[line.step.cause].meaning} {step_in_words(line.step)}" if line.step else ""
            sheet.set_row(row, 15 * (len(words) // 80 + 1) + 3)
            styles = [style if line.step else f"total {style}" for _, style, _ in columns]
            self._put(sheet, row, [line.title, line.calls, line.seconds, line.seconds / 60, line.charge, words], styles)
        row = 7 + len(comparison.lines)
        self._put(sheet, row, ["Notes"], ["heading"])
        for place, note in enumerate(comparison.notes, row + 1):
            sheet.set_row(place, min(15 * (len(note) // 160 + 1) + 3, 400))
            sheet.merge_range(place, 0, place, len(columns) - 1, "", self.styles["prose"])
            self._put(sheet, place, [note], ["prose"])

    def table(self, name: str, columns: list[Column], rows: Iterable[Sequence[object]]) -> None:
        """Rows that do not fit on one sheet continue on the next."""
        styles, sheet = [style for _, style, _ in columns], None
        for number, values in enumerate(rows):
            page, row = divmod(number, SHEET_ROWS)
            if sheet is None or row == 0:
                sheet = self._sheet(f"{name} {page + 1}" if page else name, columns)
                sheet.set_row(0, 32)
                self._head(sheet, 0, columns)
                sheet.freeze_panes(1, 0)
                sheet.repeat_rows(0)
                sheet.autofilter(0, 0, SHEET_ROWS, len(columns) - 1)
                sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
            self._put(sheet, row + 1, values, styles)

    def _sheet(self, name: str, columns: list[Column]) -> Sheet:
        sheet = self.workbook.add_worksheet(name)
        for place, (_, _, width) in enumerate(columns):
            sheet.set_column(place, place, width + 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def _head(self, sheet: Sheet, row: int, columns: list[Column]) -> None:
        styles = ["head" if style in ("text", "prose", "time") else "head figure" for _, style, _ in columns]
        self._put(sheet, row, [title for title, _, _ in columns], styles)

    def _put(self, sheet: Sheet, row: int, values: Sequence[object], styles: Sequence[str]) -> None:
        for column, (value, name) in enumerate(zip(values, styles, strict=False)):
            if value is not None or name.startswith("total"):  # a total's rule runs through its empty cells
                write_cell(sheet, row, column, value, self.styles[name])
