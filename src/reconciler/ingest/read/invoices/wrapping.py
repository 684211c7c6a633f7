"""Joins what a printed row spreads over several: wrapped names and descriptions, and signs that stand apart."""

import re
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from reconciler.ingest.read.invoices.figures import CURRENCY, FIGURE, is_figure, is_money
from reconciler.ingest.read.invoices.headers import header_in
from reconciler.ingest.read.invoices.roles import role_of
from reconciler.ingest.read.invoices.rows import Cell, Row
from reconciler.settings.reading import Reading

_LABEL_AND_AMOUNT = re.compile(rf"(.*?(?:[^\W\d]|[:%).=]))(?: |(?<=:))({FIGURE})\.?")


def with_whole_figures(row: Row) -> Row:
    """Each amount is a cell of its own, with its sign and currency."""
    cells: list[Cell] = []
    for at, cell in enumerate(row.cells):
        last, later = cells[-1].text if cells else "", [is_figure(each.text) for each in row.cells[at + 1 :]]
        is_before = row.height and re.fullmatch(rf"[-(]?{CURRENCY}[-(]?", last) and is_figure(f"{last} {cell.text}")
        is_after = re.fullmatch(r"(?i)cr|dr|\)", cell.text) or (
            re.fullmatch(CURRENCY, cell.text) and not any(later[:1])
        )
        pair = None if is_figure(cell.text) or any(later) else _LABEL_AND_AMOUNT.fullmatch(cell.text)
        if is_before or (is_after and is_figure(last)):  # the figure keeps its place, by which its column is known
            cells[-1] = replace(cell if is_before else cells[-1], text=f"{last} {cell.text}")
        elif pair and is_money(amount := pair[2] if "(" in pair[2] else pair[2].rstrip(")")):
            middle = cell.right - (cell.right - cell.left) * len(amount) / len(cell.text)
            cells += [Cell(pair[1], cell.left, middle), Cell(amount, middle, cell.right)]
        else:
            cells.append(cell)
    return replace(row, cells=cells)


def has_figures(row: Row) -> bool:
    return any(is_figure(cell.text) for cell in row.cells[len(row.cells) > 1 :])


def _joined(host: Row, parts: list[Row]) -> Row:
    """`parts` are in order from the top, and include the host."""
    cells: list[Cell] = []
    for part, cell in ((row, each) for row in parts[:30] for each in row.cells):
        over = [
            each for each in cells if each.overlap(cell) > 0 and not is_figure(each.text) and each not in part.cells
        ]
        if over and not (part is host and is_figure(cell.text)):
            cells[cells.index(over[0])] = over[0].followed_by(cell)
        else:
            cells.append(cell)
    return replace(host, cells=sorted(cells, key=lambda cell: cell.left))


def with_whole_headers(rows: list[Row], reading: Reading) -> list[Row]:
    runs: list[list[Row]] = []
    for upper, row in pairwise([*rows[:1], *rows]):
        short, long = sorted((upper, row), key=lambda each: len(each.cells))
        is_title = len(short.cells) == 1 and short.cells[0].left < long.cells[0].right
        is_close = runs and len(runs[-1]) < 5 and upper.gap_to(row) < 0.6 * upper.height and not is_title
        if is_close and not has_figures(row) and not re.search(r"\d\d|:( |$)", f"{upper.text} {row.text}"):
            runs[-1].append(row)
        else:
            runs.append([row])
    whole = ((_joined(run[0], run) if len(run) > 1 else None, run) for run in runs)
    return [each for row, run in whole for each in ([row] if row and header_in(row, reading) else run)]


def with_whole_lines(rows: list[Row]) -> list[Row]:
    """For the rows under one header. A row of words joins the line above or below it, or else stays by itself."""
    gaps = [a.gap_to(b) for a, b in pairwise(rows) if has_figures(a) and has_figures(b) and a.page == b.page]
    parts = {row: [row] for row in rows if has_figures(row) and not any(role_of(c.text) for c in row.cells[-2:-1])}
    runs = [list(run) for _, run in groupby(rows, has_figures)]
    for before, run, after in zip([[], *runs], runs, [*runs[1:], []], strict=False):
        if run[0].height and not has_figures(run[0]):
            above, below = (parts.get(side[0], []) if side else [] for side in (before[-1:], after))
            chain = [a.gap_to(b) for a, b in pairwise([*before[-1:], *run, *after[:1]])]
            # The rows of one description are closer together than two lines are.
            tight = min((median(gaps) if gaps else max(chain, default=0)) - 0.7, 0.7 * run[0].height)
            while above and run and above[-1].gap_to(run[0]) < tight and _is_alike(run[0], before[-1]):
                above.append(run.pop(0))
            while below and run and _is_alike(run[-1], after[0]) and _leads_to(run[-1], below[0], tight):
                below.insert(0, run.pop())
            while above and run and _goes_on(above[-1], run[0]) and _is_alike(run[0], before[-1]):
                above.append(run.pop(0))
    taken = {part for group in parts.values() for part in group}
    return [_joined(row, parts[row]) if row in parts else row for row in rows if row in parts or row not in taken]


def _is_alike(row: Row, host: Row) -> bool:
    """A heading is bolder or larger, and a note runs across the columns."""
    is_heading = (row.is_bold > host.is_bold and not is_figure(host.cells[0].text)) or row.height > host.height + 0.6
    return not is_heading and all(cell.overlap(host.cells[-1]) <= 0 for cell in row.cells)


def _leads_to(row: Row, lower: Row, tight: float) -> bool:
    """A line whose figures are centred has no words in its own row."""
    is_centred = len(lower.cells) > 2 and not re.search("[a-z]{3}", lower.text)
    return row.gap_to(lower) < (row.height if is_centred else tight)


def _goes_on(upper: Row, lower: Row) -> bool:
    """With even spacing, only an indent, or words that cannot start or end a line, show that a line goes on."""
    words, is_indented = upper.under(lower.cells[0]), lower.cells[0].left > upper.cells[0].left + 2
    is_midway = words and (re.match(r"[a-z(&\d]", lower.text) or re.search(r"[-,&/]$| [a-z]{1,4}$", words.text))
    return bool(words and upper.gap_to(lower) <= upper.height and (is_indented or is_midway))
