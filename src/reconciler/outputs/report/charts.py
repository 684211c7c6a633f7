"""The report's charts over time, as inline SVG. They need no script, so they survive mail filters and print."""

import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import date, timedelta
from itertools import count, groupby
from typing import NamedTuple

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from reconciler.outputs.report.facts import Row

INK, BLUE, GREEN, RED, GREY = "#1c2733", "#1f5f99", "#2b8062", "#c0392b", "#aab4be"
SERIES = [BLUE, "#d9701a", GREEN, "#9b59a6", "#56b4e9", "#8c6d31", "#e377a2", "#6b7785"]
FIGURES = "{x:,.10g}"
# In inches. The text of a wide chart would be too small on a phone, so a page has a narrow copy of it too.
WIDE, NARROW = 8.8, 4.2
STYLE = {
    "svg.fonttype": "none",  # text stays text, to be searched and copied
    "font.size": 9,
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
}


class Chart(NamedTuple):
    svg: Markup
    legend: dict[str, str]  # name: colour. It is left to the page, where long names can wrap


def style() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", STYLE])


def daily_bars(rows: Sequence[Row], first: date, last: date, width: float) -> Chart:
    """Amounts by day, stacked by vendor."""
    axes = new_axes(width, 2)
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
    _days(axes, first, last, round(width))
    return Chart(svg_of(axes), colours)


def daily_lines(rows: Sequence[Row], column: str, first: date, last: date) -> Chart:
    """A line per vendor, broken where a day has no value."""
    axes = new_axes(NARROW, 1.8)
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
        axes.set_title("Logarithmic scale", loc="left", size=9)
        axes.yaxis.set_major_formatter(FIGURES)
    else:
        axes.set_ylim(bottom=min(axes.get_ylim()[0], 0))
    axes.grid(axis="y")
    _days(axes, first, last, round(NARROW))
    return Chart(svg_of(axes), colours)


def burst(calls: Sequence[Row], width: float) -> Chart:
    """Our calls above and the vendor's records below, in seconds from the first, with a line joining each pair."""
    spans = [(call["dialled_s"], call["own_ended_s"]) for call in calls]
    billed = [(call["connected_s"], call["billed_until_s"]) for call in calls]
    starts, ends = zip(*(span for span in spans + billed if span[0] is not None), strict=True)
    # One long call must not squeeze the redials before it into a corner.
    latest = min(max(ends), 1.3 * max(starts)) + 10
    room = latest / (4 * width)  # that a call's mark takes
    ours, theirs = _lanes(spans, room), _lanes(billed, room)
    top, bottom = 2 + max(ours.values()), -2 - max(theirs.values())
    axes = new_axes(width, 0.23 * (top - bottom) + 0.6)
    for n, call in enumerate(calls):
        if n in ours:
            _event(axes, call["place"], spans[n], 2 + ours[n], BLUE if call["own_outcome"] == "answered" else GREY)
        if n in theirs:
            _event(axes, call["place"], billed[n], -2 - theirs[n], GREEN if n in ours else RED)
        if n in ours and n in theirs:
            line = "--" if call["is_ambiguous"] else "-"
            axes.plot([spans[n][0], billed[n][0]], [2 + ours[n], -2 - theirs[n]], line, color=INK, lw=0.9, zorder=1)
    axes.set_xlim(min(starts) - room, latest)
    axes.set_ylim(bottom - 0.8, top + 0.8)
    axes.set_yticks([(2 + top) / 2, (bottom - 2) / 2], ["Our\ncalls", "Their\nCDRs"])
    axes.xaxis.set_major_formatter("{x:g} s")
    axes.locator_params("x", nbins=round(width) + 1)
    axes.axhline(0, color=GREY, linewidth=0.5, zorder=0)
    return Chart(svg_of(axes), {"Answered": BLUE, "Not answered": GREY, "Matched": GREEN, "No call of ours": RED})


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


def new_axes(width: float, height: float) -> Axes:
    return Figure(figsize=(width, height), layout="constrained").subplots()


def _by_vendor(rows: Sequence[Row], column: str) -> list[tuple[str, list[Row]]]:
    known = (row for row in rows if row[column] is not None)
    return [(vendor, list(days)) for vendor, days in groupby(known, lambda row: row["vendor"])]


def _colour(row: Row) -> str:
    place: int = row["vendor_place"]
    return SERIES[min(place, len(SERIES)) - 1]


def _days(axes: Axes, first: date, last: date, most_ticks: int) -> None:
    days = [first + timedelta(n) for n in range(0, (last - first).days + 1, (last - first).days // most_ticks + 1)]
    axes.set_xticks([day.toordinal() for day in days], [f"{day.day} {day:%b}" for day in days])
    axes.set_xlim(first.toordinal() - 0.6, last.toordinal() + 0.6)


def svg_of(axes: Axes) -> Markup:
    text = io.StringIO()
    figure = axes.get_figure(root=True)
    assert figure is not None
    # A hidden copy must not share the ids of its clip paths with a chart that is shown.
    with matplotlib.rc_context({"svg.hashsalt": str(figure.get_size_inches())}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    # No label comes from a user's file.
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])
