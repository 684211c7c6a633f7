"""Finds when a call began, was answered and ended, and the time zone that a file states."""

import re
from dataclasses import dataclass
from datetime import datetime
from statistics import mean
from zoneinfo import available_timezones

from reconciler.ingest.read.fields import CALL_TIMES, DECK_TIMES
from reconciler.ingest.recognise.columns import Column
from reconciler.ingest.recognise.draft import Draft, listed
from reconciler.ingest.recognise.durations import Spans
from reconciler.ingest.recognise.vocabulary import words_in

_HAS_ZONE = re.compile(r"^\d{10}(\.\d+)?$|[CTZ]$|:\d\d\S* ?[+-]\d")  # an epoch, letters or an offset
_LOCAL = re.compile(r"[ecmp][sd]t|ces?t|bst|ae[sd]t|ist|eastern|central|mountain|pacific")


@dataclass(frozen=True)
class Times:
    """Each is one column, or a date and a time of day."""

    start: list[Column]
    answer: list[Column]
    end: list[Column]
    are_guessed: bool = False

    @property
    def spans(self) -> Spans:
        return Spans(_between(self.answer, self.end), _between(self.start, self.end))


def find_times(draft: Draft) -> Times:
    def of(meaning: str, date: list[Column]) -> list[Column]:
        named = [column for column in draft.named(meaning) if column.filled or meaning == "answer"]
        dated = [column for column in named if column.may_be_times]
        clocks = [column for column in named if column.filled and not column.may_be_times]
        if whole := [column for column in dated if column.has_time_of_day]:
            return [draft.choose(f"the call's {meaning}", whole, _are_other_moments) or whole[0]]
        if (dated or date) and clocks:
            return [(dated or date)[0], clocks[0]]
        return _with_clock(draft, dated[0]) if dated else []

    start = of("start", [])
    date = [column for column in start[:1] if not column.has_time_of_day]
    answer, end = of("answer", date), of("end", date)
    if end and not answer and not _is_timed(start) and not any(column.is_times for column in draft.unnamed()):
        draft.ask(f"Is there a column for the call's start? The feed uses the call's end, {end[-1]}, instead.")
        return Times(end, [], [])
    if start or answer:
        return Times([] if answer and start == date else start, answer, end)
    found = [column for column in draft.unnamed() if column.is_times]
    # An id may be an epoch too, but a time that is written out is nothing else.
    found = [column for column in found if not column.is_mostly("whole", "decimal")] or found
    timed = [column for column in found if column.has_time_of_day]
    if not timed:
        return Times(_with_clock(draft, found[0]) if found else [], [], end, are_guessed=True)
    # A switch may write its times in whole seconds, and then again with fractions.
    if len(precise := [column for column in timed if column.is_mostly("decimal")]) >= 3:
        timed = precise
    timed.sort(key=lambda column: _mean_seconds(_between(found[:1], [column])))
    if len(timed) > 3:
        draft.ask(f"Which of {listed(timed, 'and')} are the call's start, answer and end?")
    return Times(timed[:1], timed[1:2] if len(timed) > 2 else [], timed[1:][-1:] or end, are_guessed=True)


def _is_timed(columns: list[Column]) -> bool:
    return len(columns) > 1 or any(column.has_time_of_day for column in columns)


def _mean_seconds(spans: list[float | None]) -> float:
    return mean([span for span in spans if span is not None] or [0])


def _are_other_moments(one: Column, other: Column) -> bool:
    """The same moment may be given in UTC and in local time."""
    return any(span is not None and 2 < span % 900 < 898 for span in _between([one], [other]))


def _with_clock(draft: Draft, date: Column) -> list[Column]:
    following = draft.table.columns[draft.table.columns.index(date) + 1 :][:1]
    return [date, *(column for column in following if column.is_mostly("clock") and column not in draft.matches)]


def _between(earlier: list[Column], later: list[Column]) -> list[float | None]:
    """In seconds, for each row."""

    def moments(columns: list[Column]) -> list[float | None]:
        clock = columns[1].seconds if len(columns) > 1 else [0.0] * len(columns[0].times)
        pairs = zip(columns[0].times, clock, strict=True)
        return [(at - datetime(2000, 1, 1)).total_seconds() + s if at and s is not None else None for at, s in pairs]

    pairs = zip(moments(earlier), moments(later), strict=True) if _is_timed(earlier) and _is_timed(later) else ()
    return [None if first is None or last is None else last - first for first, last in pairs]


def take_times(draft: Draft, times: Times) -> None:
    take = draft.guess if times.are_guessed else draft.take
    if draft.kind == "vendor_cdr":
        take("connected_at", *(times.answer or times.start))
        return
    take("initiated_at", *(times.start or times.answer))
    take("answered_at", *times.answer)
    take("ended_at", *times.end)


def take_zone(draft: Draft) -> None:
    """From a column's name, or from a column of its own."""
    times = [column for field in (*CALL_TIMES, *DECK_TIMES, "occurred_at") for column in draft.found.get(field, [])]
    times = [column for column in times if column.filled and not _HAS_ZONE.search(column.filled[0])]
    if not times:
        return
    words = {word for column in times for word in words_in(column.name)}
    stated = next((column for column in draft.named("time_zone") if column.filled), None)
    zones = set(stated.filled) if stated else set()
    if words & {"utc", "gmt"} and not any(re.search(r"[+-] ?[0-9:]*[1-9]", column.name) for column in times):
        draft.keys["timezone"] = "UTC"
    elif len(zones) == 1 and zones <= available_timezones() and re.search("/|^(UTC|GMT)$", min(zones)):
        draft.keys["timezone"] = zones.pop()
    elif stated or words & {"utc", "gmt"} or any(map(_LOCAL.fullmatch, words)):
        draft.ask(f"Which zone does {stated or times[0]} mean? Set `timezone`, such as America/New_York.")
