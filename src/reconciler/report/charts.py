"""The report's charts, as inline SVG. They need no script, so they survive mail filters and print."""

import io
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import count, groupby

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from reconciler.report import wording
from reconciler.report.facts import Row

INK, BLUE, GREEN, AMBER, RED, GREY = "#1c2733", "#1f5f99", "#2b8062", "#e0a030", "#c0392b", "#aab4be"
SERIES = [BLUE, "#d9701a", GREEN, "#9b59a6", "#56b4e9", "#8c6d31", "#e377a2", "#6b7785"]
STEP_COLOURS = {"start": INK, "claimable": BLUE, "held": AMBER, "end": GREEN}
COVERAGE = {
    "whole": (GREEN, "Complete"),
    "gap": (RED, "Has a gap"),
    "outside": ("#dde2e7", "No records, or before the first file or after the last"),
}
FIGURES = "{x:,.10g}"
WIDE, HALF = 10.4, 5.2
STYLE = {
    "svg.fonttype": "none",  # text stays text, to be searched and copied
    "svg.hashsalt": "reconciler",
    "text.parse_math": False,  # dollar signs in a name are not a formula
    "font.size": 9.5,
    "font.family": "sans-serif",
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": "#e6eaee",
    "ytick.left": False,
    "legend.frameon": False,
}


@contextmanager
def style() -> Iterator[None]:
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # The browser draws the text, in fonts that have the glyphs.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def waterfall(steps: Sequence[Row]) -> Markup:
    """Errors are a few percent of an invoice, so the two totals are cut short to leave the steps room."""
    axes = _axes(WIDE, 0.32 * len(steps) + 0.15)
    levels = [float(step["running_amount"]) for step in steps]
    # Rounding alone must not be magnified into a long bar.
    spread = max(max(levels) - min(levels), abs(levels[0]) / 100) or 1
    base = max(min(levels) - spread / 3, 0) if min(levels) > 0 else 0
    for place, (step, level) in enumerate(zip(steps, levels, strict=True)):
        is_total = step["step_kind"] in ("start", "end")
        start = base if is_total else level - float(step["amount"])
        colour = STEP_COLOURS.get(step["step_kind"], GREY)
        axes.barh(place, level - start, 0.66, start, color=colour, edgecolor=colour, linewidth=0.6)
        amount = step["running_amount" if is_total else "amount"]
        text = "+" * (not is_total and amount > 0) + wording.money(amount)
        _label(axes, text, max(start, level), place, bold=is_total)
        if place < len(steps) - 1:
            axes.plot([level, level], [place, place + 1], color=GREY, linewidth=0.7, zorder=0)
        if is_total and base > 0:
            cut = base + spread / 30
            axes.plot([cut, cut + spread / 100], [place + 0.4, place - 0.4], color="white", linewidth=3)
    axes.set_xlim(min(base, *levels), max(0, *levels, base + spread) + spread / 6)
    _rows(axes, [step["label"] for step in steps], 60)
    return _svg(axes)


def claim_bars(rows: Sequence[Row], key: str) -> Markup:
    axes = _axes(HALF, 0.28 * len(rows) + 0.45)
    proved, held = ([float(row[column]) for row in rows] for column in ("claimable", "held"))
    axes.barh(range(len(rows)), proved, 0.66, color=BLUE)
    axes.barh(range(len(rows)), held, 0.66, proved, color=AMBER)
    for place, row in enumerate(rows):
        _label(axes, wording.money(row["claimable"] + row["held"]), proved[place] + held[place], place)
    axes.set_xlim(0, 1.2 * max(map(sum, zip(proved, held, strict=True))) or 1)
    _rows(axes, [row[key] for row in rows], 34)
    _legend(axes, [("Proved", BLUE), ("Held", AMBER)])
    return _svg(axes)


def daily_bars(rows: Sequence[Row], first: date, last: date) -> Markup:
    """Amounts by day, stacked by vendor."""
    axes = _axes(WIDE, 2.3)
    heights: dict[date, float] = defaultdict(float)
    colours = {}
    for vendor, days in _by_vendor(rows, "amount"):
        colours[vendor] = _colour(days[0])
        places = [row["call_date"].toordinal() for row in days]
        bottoms = [heights[row["call_date"]] for row in days]
        axes.bar(places, [float(row["amount"]) for row in days], 0.75, bottoms, color=colours[vendor])
        for row in days:
            heights[row["call_date"]] += float(row["amount"])
    axes.yaxis.set_major_formatter(FIGURES)
    axes.grid(axis="y")
    _days(axes, first, last, 10)
    _vendor_legend(axes, colours, 8)
    return _svg(axes)


def daily_lines(rows: Sequence[Row], column: str, first: date, last: date) -> Markup:
    """A line per vendor, broken where a day has no value."""
    axes = _axes(HALF, 2.4)
    places = range(first.toordinal(), last.toordinal() + 1)
    colours = {}
    for vendor, days in _by_vendor(rows, column):
        colours[vendor] = _colour(days[0])
        values = {row["call_date"].toordinal(): row[column] for row in days}
        line = [values.get(place, float("nan")) for place in places]
        alone = [n for n, place in enumerate(places) if place - 1 not in values and place + 1 not in values]
        axes.plot(places, line, color=colours[vendor], linewidth=1.6, marker=".", markevery=alone)
    if column.endswith("_rate"):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_ylim(min(axes.get_ylim()[0], 0.95), 1.002)
    elif max(map(abs, axes.get_ylim())) > 300:
        # A clock that is an hour out would flatten those that are seconds out.
        axes.set_yscale("symlog", linthresh=10)
        axes.autoscale(axis="y")
        axes.yaxis.set_major_formatter(FIGURES)
    else:
        axes.set_ylim(bottom=min(axes.get_ylim()[0], 0))
    axes.grid(axis="y")
    _days(axes, first, last, 5)
    _vendor_legend(axes, colours, 4)
    return _svg(axes)


def coverage(rows: Sequence[Row], first: date, last: date) -> Markup:
    feeds = {feed: list(days) for feed, days in groupby(rows, lambda row: row["feed"])}
    axes = _axes(WIDE, 0.28 * len(feeds) + 0.8)
    for place, days in enumerate(feeds.values()):
        for state, run in groupby(days, lambda row: row["state"]):
            places = [row["call_date"].toordinal() for row in run]
            axes.barh(place, places[-1] - places[0] + 1, 0.7, places[0] - 0.5, color=COVERAGE[state][0])
    axes.set_yticks(range(len(feeds)), [_short(feed, 34) for feed in feeds])
    axes.invert_yaxis()
    _days(axes, first, last, 10)
    _legend(axes, [(name, colour) for colour, name in COVERAGE.values()])
    return _svg(axes)


def burst(calls: Sequence[Row]) -> Markup:
    """Our calls above and the vendor's records below, in seconds from the first, with a line joining each pair."""
    spans = [(call["dialled_s"], call["own_ended_s"]) for call in calls]
    billed = [(call["connected_s"], call["billed_until_s"]) for call in calls]
    starts, ends = zip(*(span for span in spans + billed if span[0] is not None), strict=True)
    # One long call must not squeeze the redials before it into a corner.
    latest = min(max(ends), 1.3 * max(starts)) + 10
    ours, theirs = _lanes(spans, latest / 40), _lanes(billed, latest / 40)
    top, bottom = 2 + max(ours.values()), -2 - max(theirs.values())
    axes = _axes(WIDE, 0.23 * (top - bottom) + 1)
    for n, call in enumerate(calls):
        if n in ours:
            _event(axes, call["place"], spans[n], 2 + ours[n], BLUE if call["own_outcome"] == "answered" else GREY)
        if n in theirs:
            _event(axes, call["place"], billed[n], -2 - theirs[n], GREEN if n in ours else RED)
        if n in ours and n in theirs:
            line = "--" if call["is_ambiguous"] else "-"
            axes.plot([spans[n][0], billed[n][0]], [2 + ours[n], -2 - theirs[n]], line, color=INK, lw=0.9, zorder=1)
    axes.set_xlim(min(starts) - latest / 40, latest)
    axes.set_ylim(bottom - 0.8, top + 0.8)
    axes.set_yticks([(2 + top) / 2, (bottom - 2) / 2], ["Our calls", "Their records"])
    axes.xaxis.set_major_formatter("{x:g} s")
    axes.axhline(0, color=GREY, linewidth=0.5, zorder=0)
    _legend(axes, [("Answered", BLUE), ("Not answered", GREY), ("Matched", GREEN), ("No call of ours", RED)])
    return _svg(axes)


def _lanes(spans: Sequence[tuple[float | None, float]], room: float) -> dict[int, int]:
    """Each span's lane, by its position in the list. Calls that overlap or share a timestamp get different lanes."""
    lanes: dict[int, int] = {}
    free_from: dict[int, float] = {}
    for start, end, n in sorted((start, end, n) for n, (start, end) in enumerate(spans) if start is not None):
        lanes[n] = next(lane for lane in count() if free_from.get(lane, start) <= start)
        free_from[lanes[n]] = max(end, start + room)
    return lanes


def _event(axes: Axes, place: int, span: tuple[float, float], height: int, colour: str) -> None:
    start, end = span
    axes.barh(height, end - start, 0.5, start, color=colour, alpha=0.35)
    axes.plot(start, height, "o", color=colour, markersize=14, markeredgecolor="white")
    axes.text(start, height, str(place), ha="center", va="center_baseline", color="white", size=8, weight="bold")


def _axes(width: float, height: float) -> Axes:
    return Figure(figsize=(width, height), layout="constrained").subplots()


def _by_vendor(rows: Sequence[Row], column: str) -> list[tuple[str, list[Row]]]:
    known = (row for row in rows if row[column] is not None)
    return [(vendor, list(days)) for vendor, days in groupby(known, lambda row: row["vendor"])]


def _colour(row: Row) -> str:
    place: int = row["vendor_place"]
    return SERIES[min(place, len(SERIES)) - 1]


def _short(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "\N{HORIZONTAL ELLIPSIS}"


def _rows(axes: Axes, names: Sequence[str], length: int) -> None:
    """Each bar carries its figure, so the other axis is left out."""
    axes.set_yticks(range(len(names)), [_short(name, length) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.xaxis.set_visible(False)
    axes.spines["bottom"].set_visible(False)


def _label(axes: Axes, text: str, x: float, y: int, *, bold: bool = False) -> None:
    weight = "bold" if bold else "normal"
    axes.annotate(text, (x, y), (5, 0), textcoords="offset points", va="center", weight=weight)


def _days(axes: Axes, first: date, last: date, most_ticks: int) -> None:
    days = [first + timedelta(n) for n in range(0, (last - first).days + 1, (last - first).days // most_ticks + 1)]
    axes.set_xticks([day.toordinal() for day in days], [f"{day.day} {day:%b}" for day in days])
    axes.set_xlim(first.toordinal() - 0.6, last.toordinal() + 0.6)


def _vendor_legend(axes: Axes, colours: dict[str, str], columns: int) -> None:
    _legend(axes, [(_short(vendor, 16), colour) for vendor, colour in colours.items()], columns)


def _legend(axes: Axes, entries: Iterable[tuple[str, str]], columns: int = 4) -> None:
    patches = [Patch(color=colour, label=name) for name, colour in entries]
    if patches:
        axes.figure.legend(handles=patches, loc="outside lower center", ncols=columns, handlelength=0.9)


def _svg(axes: Axes) -> Markup:
    text = io.StringIO()
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    # Matplotlib has escaped the labels.
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])
