"""The page: the bridge and charts by day, in one file that needs no script and no network."""

from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.axes import Axes

from reconciler.compare.notes import moment
from reconciler.compare.result import CAUSES, Comparison
from reconciler.compare.screen import step_in_words
from reconciler.outputs.report import charts

Series = dict[str, dict[date, float]]
LONGEST_CALENDAR = 400  # days; past this, the charts leave out the days without calls
MOST_TICKS = 10
SIDE_COLOURS = {"Ours": "#1f5f99", "Theirs": "#9fb8cf"}
_COLOURS = "#6b7785 #1f5f99 #d9701a #9b59a6 #8c6d31 #aab4be #aab4be #aab4be #2b8062 #56b4e9 #c0392b #aab4be".split()  # noqa: SIM905
CAUSE_COLOURS = {cause.title: colour for cause, colour in zip(CAUSES.values(), _COLOURS, strict=True)}

# Their calls are moved to our clock, so that both sides' days hold the same calls.
_TOTALS = """
    select if(is_ours, 'Ours', 'Theirs'), (began_at - to_seconds(if(is_ours, 0, $offset)))::date, sum({measure})::double
    from calls group by all order by all"""
_STEPS = """
    select cause, (began_at - to_seconds(if(our_key is null, $offset, 0)))::date, sum({measure})::double as size
    from entries group by all having size <> 0 order by all"""


def write_page(comparison: Comparison, file: Path) -> None:
    measure, unit = ("charge", "Amount") if comparison.are_both_priced else ("ms / 60000", "Minutes")
    totals, steps = (_series(comparison, query.format(measure=measure)) for query in (_TOTALS, _STEPS))
    steps = {cause.title: steps[name] for name, cause in CAUSES.items() if name in steps}
    days = sorted({day for series in (*totals.values(), *steps.values()) for day in series})
    if (span := (days[-1] - days[0]).days) < LONGEST_CALENDAR:
        days = [days[0] + timedelta(n) for n in range(span + 1)]
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    with charts.style():
        drawn = [(f"{unit} by day", _side_by_side(totals, days), SIDE_COLOURS)]
        if steps:
            legend = {title: CAUSE_COLOURS[title] for title in steps}
            drawn.insert(0, (f"Difference in {unit.lower()} by day, theirs less ours", _stacked(steps, days), legend))
    page = templates.get_template("page.html").render(
        comparison=comparison, charts=drawn, causes=CAUSES, moment=moment, step_in_words=step_in_words
    )
    file.write_text(page, "utf-8")


def _series(comparison: Comparison, query: str) -> Series:
    series: Series = defaultdict(dict)
    for name, day, value in comparison.db.execute(query, {"offset": comparison.clock_offset_seconds or 0}).fetchall():
        series[name][day] = value
    return series


def _side_by_side(totals: Series, days: list[date]) -> Markup:
    axes = _axes(days)
    for shift, (name, values) in zip((-0.2, 0.2), totals.items(), strict=True):
        axes.bar([days.index(day) + shift for day in values], list(values.values()), 0.4, color=SIDE_COLOURS[name])
    return charts.svg_of(axes)


def _stacked(steps: Series, days: list[date]) -> Markup:
    """Steps that raise their total go up from zero, and the others go down."""
    axes, reached = _axes(days), defaultdict[tuple[date, bool], float](float)
    for title, values in steps.items():
        bottoms = [reached[day, value > 0] for day, value in values.items()]
        axes.bar(list(map(days.index, values)), list(values.values()), 0.75, bottoms, color=CAUSE_COLOURS[title])
        for day, value in values.items():
            reached[day, value > 0] += value
    axes.axhline(0, color=charts.INK, linewidth=0.7)
    axes.use_sticky_edges = False
    return charts.svg_of(axes)


def _axes(days: list[date]) -> Axes:
    axes = charts.new_axes(charts.WIDE, 2.3)
    ticks = range(0, len(days), len(days) // MOST_TICKS + 1)
    axes.set_xticks(ticks, [f"{days[tick].day} {days[tick]:%b}" for tick in ticks])
    spare = max(7 - len(days), 0) / 2  # so that one day's bar does not fill the chart
    axes.set_xlim(-0.6 - spare, len(days) - 0.4 + spare)
    axes.yaxis.set_major_formatter(charts.FIGURES)
    axes.grid(axis="y")
    return axes
