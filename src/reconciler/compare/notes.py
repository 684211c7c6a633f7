"""Says in words how the files were read, and what the reader of the result should know."""

from datetime import date, datetime
from itertools import groupby

from duckdb import DuckDBPyConnection

from reconciler.compare.layouts import Layout
from reconciler.compare.loading import File
from reconciler.compare.sides import Side
from reconciler.text import counted, escaped

MOST_CLOCK_CHANGES = 4
ANOTHER_UNIT = 25  # where one side's figures are so many times the other's, their unit is in doubt
_FIELD_WORDS = {
    **{"connected_at": "time", "initiated_at": "start", "answered_at": "answer", "ended_at": "end"},
    **{"callee": "called number", "duration_seconds": "duration", "billed_seconds": "billed duration"},
}
_KEYS_SHOWN = ("date_order", "timezone", "duration_format", "decimal_mark", "money_scale", "sheet", "strip_prefixes")


def day(when: date) -> str:
    return f"{when.day} {when:%B}"


def moment(when: datetime) -> str:
    return f"{when.day} {when:%b %Y %H:%M}"


def label(side: Side) -> str:
    """With no folder above it, since the result may be sent to another company."""
    files = sum(len(layout.files) for layout in side.layouts)
    name = escaped(side.request.path.absolute().name)
    return name if side.request.path.is_file() else f"{name} ({counted(files, 'file')})"


def how_read(
    db: DuckDBPyConnection, sides: list[Side], files: list[File], country: str | None, offset: int | None
) -> list[str]:
    joined = dict(
        db.sql("select side, count(*) from later_parts join files on batch_id = row_key >> 32 group by all").fetchall()
    )
    empty = dict(db.sql("select side, count(*) from rejected where is_harmless group by side").fetchall())
    lines = []
    for side in sides:
        said = [_reading(layout, is_only=len(side.layouts) == 1) for layout in side.layouts]
        if side.request.only:
            said.append("Only the rows whose {} is {} are compared.".format(*side.request.only))
        if side.name in joined:
            said.append(f"Rows that continue a call, and are counted with it: {joined[side.name]:,}.")
        if side.name in empty:
            said.append(f"Rows that hold no call, such as totals, and are left out: {empty[side.name]:,}.")
        copies = [file.name for file in files if file.side == side.name and file.is_a_copy]
        said += [f"{name} was left out, as it is a copy of another file." for name in copies]
        lines.append(" ".join([f"{side.name.title()}:", *said, *side.skipped]))
    numbers = [f"Numbers without a country code are read as numbers in {country}."] if country else []
    return [*lines, *filter(None, [" ".join([*_clocks(db, offset), *numbers])])]


def _reading(layout: Layout, is_only: bool) -> str:
    columns = [
        f"{_FIELD_WORDS.get(field, field)} from {f'column {column}' if column[:1].isdecimal() else column}"
        for field, column in layout.columns.items()
    ]
    if layout.timed:
        columns.append("duration from {answered_at} until {ended_at}".format_map(layout.timed.columns))
    keys = [f"{key}={_as_an_option(layout.keys[key])}" for key in _KEYS_SHOWN if key in layout.keys]
    others = f" and {len(layout.files) - 1:,} more" * (len(layout.files) > 1)
    which = "" if is_only else f"{min(layout.files)}{others}: "
    return f"{which}{', '.join([layout.keys['format'], *columns, *keys])}."


def _as_an_option(value: object) -> str:
    return ",".join(value) if isinstance(value, list) else str(value)


def _clocks(db: DuckDBPyConnection, offset: int | None) -> list[str]:
    days = db.sql("select day, gap_s, getvariable('hang_up_factor') from daily_gaps order by day").fetchall()
    if offset is None:
        return []
    # A change of time zone, such as for daylight saving, is a whole number of half hours.
    runs = [next(run) for _, run in groupby(days, lambda each: round(each[1] / 1800))]
    if 1 < len(runs) <= MOST_CLOCK_CHANGES:
        times = ", then ".join(f"{_gap(round(gap))} from {day(first)}" for first, gap, _ in runs)
    else:
        times = _gap(offset)
    stamped = {1: ["Their time is the end of the call."], -1: ["Our time is the end of the call."]}
    return [f"Their times are {times}.", *stamped.get(days[0][2], [])]


def _gap(seconds: int) -> str:
    parts = {"h": abs(seconds) // 3600, "min": abs(seconds) // 60 % 60, "s": abs(seconds) % 60}
    size = " ".join(f"{count} {unit}" for unit, count in parts.items() if count)
    return f"{size} {'later' if seconds > 0 else 'earlier'} than ours" if seconds else "the same as ours"


def warnings(db: DuckDBPyConnection, sides: list[Side], files: list[File], pairs_well: bool) -> list[str]:
    said = [
        f"{file.name} seems to be incomplete: {file.incomplete_reason}." for file in files if file.incomplete_reason
    ]
    currencies = {layout.proposal.currency for side in sides for layout in side.layouts if layout.has("charge")}
    if len(named := sorted(filter(None, currencies))) > 1:
        said.append(f"The charges seem to be in {' and '.join(named)}. They are compared as written, not converted.")
    for side, other in (("our", "their"), ("their", "our")):
        ratios = f"sum({side}_charge) / nullif(sum({other}_charge), 0), sum({side}_ms) / nullif(sum({other}_ms), 0)"
        [(money, length)] = db.sql(f"select {ratios} from pairs").fetchall()
        if money and money > ANOTHER_UNIT:
            said.append(
                f"{side.title()} charges are {money:,.0f} times {other}s. "
                f"If they are in cents, add --{side}s money_scale=100."
            )
        if length and length > ANOTHER_UNIT:
            said.append(
                f"{side.title()} calls are {length:,.0f} times as long as {other}s. If a file is not in seconds, "
                f"add --{other}s duration_format=minutes or --{side}s duration_format=milliseconds."
            )
    if not pairs_well:
        said.append(
            "Most calls found no partner. Check that both sides cover the same traffic and dates, "
            "and that the right columns were read."
        )
    return said
