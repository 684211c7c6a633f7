"""Finds the parts of a period for which the absence of a call proves nothing."""

import sqlite3
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from reconciler.ledger import read_ledger
from reconciler.outputs.lookup.numbers import Number, bare
from reconciler.outputs.lookup.period import SECOND, Period
from reconciler.outputs.marts import Record, all_rows
from reconciler.workspace import Workspace

Span = tuple[datetime, datetime]


class Gap(NamedTuple):
    start: datetime
    end: datetime
    feed: str | None
    reason: str
    may_hide_calls: bool = True  # a hole in a vendor's records hides only its side of calls that we logged


class Coverage(NamedTuple):
    status: str  # complete, partial or none
    gaps: list[Gap]


def find_coverage(
    db: DuckDBPyConnection,
    workspace: Workspace,
    numbers: list[Number],
    period: Period,
    days_seen: set[date],
    unsearched: dict[date, str],
) -> Coverage:
    """`days_seen` had calls in the search, so they need no second scan to show that they are published."""
    # Asking up to midnight should not raise a doubt about the one second that follows it.
    start, end = period.start, max(period.end - SECOND, period.start + SECOND)
    query = """
        select gap_from, gap_until, feed, reason, kind from fct_feed_gaps
        where not is_edge or gap_from is distinct from gap_until or gap_from is null"""
    feed_gaps = [
        Gap(start or datetime.min, end or datetime.max, feed, reason, kind == "call_log")
        for start, end, feed, reason, kind in db.execute(query).fetchall()
    ]
    logs = dict(_log_spans(db))
    # The ledger is read after the marts were opened, so it knows of everything that they lack.
    with read_ledger(workspace) as ledger:
        unpublished = list(_unpublished(db, ledger, period))
        absent = list(_absent_days(db, ledger, period, days_seen, unsearched))
    # Before and after its files, a log has a gap of its own, unless its switch was not in service then.
    explained = [*logs.values(), *(gap[:2] for gap in feed_gaps if gap.may_hide_calls)]
    gaps = [
        *feed_gaps,
        *(Gap(*span, None, "no call log covers it") for span in _without((start, end), explained)),
        *_refused_rows(db, numbers),
        *unpublished,
        *absent,
    ]
    gaps = [
        gap._replace(start=max(gap.start, start), end=min(gap.end, period.end))
        for gap in gaps
        if gap.start < end and gap.end > start
    ]
    gaps.sort(key=lambda gap: (gap.start, gap.feed or "", gap.reason))
    if not any(gap.may_hide_calls for gap in gaps):
        return Coverage("complete", gaps)
    has_some = any(
        _without(
            (max(first, start), min(last, end)), (gap[:2] for gap in feed_gaps + absent if gap.feed in (feed, None))
        )
        for feed, (first, last) in logs.items()
    )
    return Coverage("partial" if has_some else "none", gaps)


def _without(span: Span, holes: Iterable[Span]) -> list[Span]:
    (at, end), left = span, []
    for hole_start, hole_end in [*sorted(holes), (end, end)]:
        if at < min(hole_start, end):
            left.append((at, min(hole_start, end)))
        at = max(at, hole_end)
    return left


def _log_spans(db: DuckDBPyConnection) -> Iterator[tuple[str, Span]]:
    query = """
        with logs as (
            select feed, min(first_at) as first_at, max(last_at) as last_at from fct_load_batches
            where kind = 'call_log' and status = 'loaded' and first_at is not null group by feed
        )
        select
            logs.feed,
            coalesce(max(gap_until) filter (gap_until < last_at), date_trunc('day', first_at)),
            coalesce(min(gap_from) filter (gap_from > first_at), date_trunc('day', last_at) + interval 1 day)
        from logs left join fct_feed_gaps as gaps on logs.feed = gaps.feed and gaps.is_edge
        group by logs.feed, first_at, last_at"""
    return ((feed, (first, last)) for feed, first, last in db.execute(query).fetchall())


def _refused_rows(db: DuckDBPyConnection, numbers: list[Number]) -> Iterator[Gap]:
    """A rejected row has no time that can be trusted, so it could be anywhere in its file's."""
    digits = (str(number.e164)[-7:] if number.e164 else bare(number.typed) for number in numbers)
    query = r"""
        with mentions as (
            select batch_id, line, unnest(regexp_extract_all(
                regexp_replace(raw_text, '(\d)[ ()-]{1,2}(\d)', '\1\2', 'g') || ' ' || raw_text, '\d{3,}'
            )) as digits
            from fct_rejected_records
        )
        select feed, file, first_at, last_at, list(distinct line order by line) as lines
        from mentions join fct_load_batches using (batch_id)
        where kind in ('call_log', 'vendor_cdr') and right(digits, 7) in (from unnest($digits))
        group by all"""
    for batch in all_rows(db, query, digits=list(digits)):
        lines = ", ".join(map(str, batch["lines"][:10])) + ", ..." * (len(batch["lines"]) > 10)
        yield _gap_of(batch, f"{batch['file']} has a rejected row that may be a call of this number (line {lines})")


def _absent_days(
    db: DuckDBPyConnection,
    ledger: sqlite3.Connection,
    period: Period,
    days_seen: set[date],
    unsearched: dict[date, str],
) -> Iterator[Gap]:
    """Days whose archive cannot be read, or that are back from it and wait for a build."""
    first_day, last_day = period.days()
    yield from (_gap_of_day(day, reason) for day, reason in unsearched.items())
    logged = ledger.execute(
        """select distinct day from batch_days join batches using (batch_id)
        where kind = 'call_log' and records > partial_records and day between ? and ?""",
        [str(first_day), str(last_day)],
    ).fetchall()
    unseen = {date.fromisoformat(day) for (day,) in logged} - days_seen
    if listed := ", ".join(f"'{day}'" for day in unseen):
        query = f"select distinct call_date from fct_call_reconciliation where call_date in ({listed})"
        unseen -= {day for (day,) in db.execute(query).fetchall()}
    for day in unseen - unsearched.keys():
        yield _gap_of_day(day, "the calls of this day are not yet published")


def _gap_of_day(day: date, reason: str) -> Gap:
    return Gap(datetime.combine(day, time()), datetime.combine(day + timedelta(1), time()), None, reason)


def _unpublished(db: DuckDBPyConnection, ledger: sqlite3.Connection, period: Period) -> Iterator[Gap]:
    first_day, last_day = period.days()
    batches = ledger.execute(
        """select batch_id, feed, file, status, records_read, records_rejected, first_at, last_at from batches
        where kind in ('call_log', 'vendor_cdr') and status in ('pending', 'loaded', 'failed')
        and (first_at is null or first_at < ? and last_at >= ?)""",
        [str(last_day + timedelta(1)), str(first_day)],
    ).fetchall()
    query = """
        select batch_id, status, records_read, records_rejected, first_at from fct_load_batches
        where kind in ('call_log', 'vendor_cdr') and (first_at is null or first_at::date <= ? and last_at >= ?)"""
    published = set(db.execute(query, [last_day, first_day]).fetchall())
    for batch in map(dict, batches):
        batch |= {key: batch[key] and datetime.fromisoformat(batch[key]) for key in ("first_at", "last_at")}
        state = tuple(batch[key] for key in ("batch_id", "status", "records_read", "records_rejected", "first_at"))
        is_empty = batch["status"] == "loaded" and not batch["records_read"]
        if state not in published and not is_empty:
            yield _gap_of(batch, f"{batch['file']} has arrived, but is not yet published")


def _gap_of(batch: Record, reason: str) -> Gap:
    last_at = batch["last_at"] + SECOND if batch["last_at"] else datetime.max
    return Gap(batch["first_at"] or datetime.min, last_at, batch["feed"], reason)
