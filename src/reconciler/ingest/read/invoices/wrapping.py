"""Joins what a printed row spreads over several: wrapped names and descriptions, and signs that stand apart."""

import re
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from reconciler.ingest.read.invoices.figures import CURRENCY, FIGURE, is_figure, is_money
from reconciler.ingest.read.invoices.headers import header_in
from reconciler.ingest.read.invoices.rows import Cell, Row
from reconciler.settings.reading import Reading

_LABEL_AND_AMOUNT = re.compile(rf"(.*?(?:[^\W\d]|[:%).=]))(?: |(?<=:))({FIGURE})\.?")


def with_whole_figures(row: Row) -> Row:
    """Each amount is a cell of its own, with its sign and currency."""
    cells: list[Cell] = []
    for cell, following in zip(row.cells, [*row.cells[1:], None], strict=True):
        last, is_followed = cells[-1].text if cells else "", bool(following and is_figure(following.text))
        is_before = row.height and re.fullmatch(rf"[-(]?{CURRENCY}[-(]?", last) and is_figure(f"{last} {cell.text}")
        is_after = re.fullmatch(r"(?i)cr|dr|\)", cell.text) or (re.fullmatch(CURRENCY, cell.text) and not is_followed)
        pair = None if is_figure(cell.text) or is_followed else _LABEL_AND_AMOUNT.fullmatch(cell.text)
        if is_before or (is_after and is_figure(last)):
            # The figure keeps its own place, by which its column is known.
            cells[-1] = replace(cell if is_before else cells[-1], text=f"{last} {cell.text}")
        elif pair and is_money(pair[2]) and not (following and any(is_figure(each.text) for each in row.cells[-1:])):
            middle = cell.right - (cell.right - cell.left) * len(pair[2]) / len(cell.text)
            amount = pair[2] if "(" in pair[2] else pair[2].rstrip(")")
            cells += [Cell(pair[1], cell.left, middle), Cell(amount, middle, cell.right)]
        else:
            cells.append(cell)
    return replace(row, cells=cells)


def _joined(host: Row, parts: list[Row]) -> Row:
    """`parts` are in order from the top, and include the host."""
    cells: list[Cell] = []
    for part in parts:
        earlier = list(cells)
        for cell in part.cells:
            over = next((each for each in earlier if each.overlap(cell) > 0 and not is_figure(each.text)), None)
            if over and over in cells and not (part is host and is_figure(cell.text)):
                text = f"{over.text}{'' if re.search(r'[a-z]-$', over.text) else ' '}{cell.text}"
                cells[cells.index(over)] = Cell(text[:1000], min(over.left, cell.left), max(over.right, cell.right))
            else:
                cells.append(cell)
    return replace(host, cells=sorted(cells, key=lambda cell: cell.left))


def has_figures(row: Row) -> bool:
    return any(is_figure(cell.text) for cell in row.cells[len(row.cells) > 1 :])


def with_whole_headers(rows: list[Row], reading: Reading) -> list[Row]:
    def goes_on(upper: Row, lower: Row) -> bool:
        short, long = sorted((upper, lower), key=lambda row: len(row.cells))
        is_title = len(short.cells) == 1 and short.cells[0].left < long.cells[0].right
        is_close = upper.gap_to(lower) < 0.5 * upper.height and not is_title
        return is_close and not has_figures(lower) and not re.search(r"\d\d|:( |$)", f"{upper.text} {lower.text}")

    runs: list[list[Row]] = []
    for row in rows:
        if runs and row.height and len(runs[-1]) < 5 and goes_on(runs[-1][-1], row):
            runs[-1].append(row)
        else:
            runs.append([row])
    whole = ((_joined(run[0], run), run) for run in runs)
    return [each for row, run in whole for each in ([row] if len(run) > 1 and header_in(row, reading) else run)]


def with_whole_lines(rows: list[Row], sums: set[Row]) -> list[Row]:
    """For the rows under one header. A row of words joins the line above or below it, or else stays by itself."""
    gaps = [a.gap_to(b) for a, b in pairwise(rows) if has_figures(a) and has_figures(b) and a.page == b.page]
    parts = {row: [row] for row in rows if has_figures(row) and row not in sums}
    runs = [list(run) for _, run in groupby(rows, has_figures)]
    for before, run, after in zip([[], *runs], runs, [*runs[1:], []], strict=False):
        if has_figures(run[0]) or not run[0].height:
            continue
        above, below = (parts.get(side[0], []) if side else [] for side in (before[-1:], after))
        chain = [a.gap_to(b) for a, b in pairwise([*before[-1:], *run, *after[:1]])]
        # The rows of one description are closer together than two lines are.
        tight = min((median(gaps) if gaps else max(chain, default=0)) - 0.7, 0.7 * run[0].height)
        while above and run and above[-1].gap_to(run[0]) < tight and _is_alike(run[0], before[-1]):
            above.append(run.pop(0))
        while below and run and run[-1].gap_to(below[0]) < tight and _is_alike(run[-1], after[0]):
            below.insert(0, run.pop())
        # With even spacing, only words that cannot start a line show that they go on.
        while above and run and _goes_on(above[-1], run[0]) and _is_alike(run[0], before[-1]):
            above.append(run.pop(0))
    taken = {part for group in parts.values() for part in group}
    return [_joined(row, parts[row]) if row in parts else row for row in rows if row in parts or row not in taken]


def _is_alike(row: Row, host: Row) -> bool:
    """A heading is bolder or larger, and a note runs across the columns."""
    is_heading = (row.is_bold > host.is_bold and not is_figure(host.cells[0].text)) or row.height > host.height + 0.6
    return not is_heading and all(cell.overlap(host.cells[-1]) <= 0 for cell in row.cells)


def _goes_on(upper: Row, lower: Row) -> bool:
    words = upper.under(lower.cells[0])
    if not words or upper.gap_to(lower) > upper.height:
        return False
    is_indented = lower.cells[0].left > upper.cells[0].left + 2
    return bool(is_indented or re.match(r"[a-z(&\d]", lower.text) or re.search(r"[-,&/]$| [a-z]{1,4}$", words.text))
