"""Runs a comparison from the files to the bridge."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

from duckdb import DuckDBPyConnection
from pydantic import ValidationError

from reconciler.build.database import create_table, in_memory
from reconciler.compare import loading, notes, questions
from reconciler.compare.loading import File, Loaded
from reconciler.compare.numbers import likely_country, without_technical_prefix
from reconciler.compare.pairing import pair_calls
from reconciler.compare.patterns import patterns_by_cause
from reconciler.compare.request import Request
from reconciler.compare.result import CAUSES, SQL, Comparison, Rejected, Step, Totals
from reconciler.compare.sides import Side, read_sides
from reconciler.compare.zones import zones_explaining
from reconciler.errors import ReconcilerError, UsageError
from reconciler.progress import say
from reconciler.settings.file import Settings
from reconciler.text import printable

USUAL_MEMORY = "2GiB"
# The share of calls that must agree, for the other side to confirm a column that was a guess.
CONFIRMING_SHARE = {"pairing": 0.5, "length": 0.8, "money": 0.8}


@contextmanager
def compared(request: Request, scratch: Path) -> Iterator[Comparison]:
    """The result can be queried while the context lasts."""
    stated_country = request.country and _checked_country(request.country)
    log, cdrs = read_sides(request.ours, request.theirs)
    questions.refuse_if_unreadable(request, [log, cdrs])
    log, cdrs = without_technical_prefix(log, cdrs), without_technical_prefix(cdrs, log)
    country = stated_country or likely_country(log, cdrs)
    with _memory_limited():
        with _paired(scratch / "first", log, cdrs, country) as (db, files):
            zones = dict(zip(("ours", "theirs"), _zones_needed(db), strict=True))
            if not any(zones.values()):
                yield _bridged(db, request, [log, cdrs], files, country)
                return
        say("One side's clock changes for daylight saving, so the calls are matched again in its time zone.")
        log, cdrs = (side.with_usual("timezone", zones[side.name]) for side in (log, cdrs))
        with _paired(scratch / "second", log, cdrs, country) as (db, files):
            yield _bridged(db, request, [log, cdrs], files, country)


@contextmanager
def _paired(
    folder: Path, log: Side, cdrs: Side, country: str | None
) -> Iterator[tuple[DuckDBPyConnection, list[File]]]:
    matched = loading.load_for_matching(folder / "matching", log, cdrs, country or Settings().country)
    charged = loading.load_for_charges(folder / "charges", log, matched.settings.country)
    timed = loading.load_for_lengths(folder / "lengths", [log, cdrs], matched.settings.country)
    with in_memory(matched.workspace) as db:
        _show_inputs(db, log, cdrs, matched, charged, timed)
        pair_calls(db, matched)
        for name in ("1_calls.sql", "2_pairs.sql"):
            db.execute((SQL / name).read_text("utf-8"))
        yield db, matched.files


def _zones_needed(db: DuckDBPyConnection) -> tuple[str | None, str | None]:
    """The matcher follows a changing clock by itself, but can miss the calls near the change."""
    [(has_leftovers,)] = db.sql("select min(calls_with_seconds) > (select count(*) from pairs) from totals").fetchall()
    return zones_explaining(dict(db.sql("select day, gap_s from daily_gaps").fetchall()) if has_leftovers else {})


def _bridged(
    db: DuckDBPyConnection, request: Request, sides: list[Side], files: list[File], country: str | None
) -> Comparison:
    sides = sorted(sides, key=lambda side: side.name)
    ours, theirs = (_totals(db, side) for side in sides)
    db.execute((SQL / "3_bridge.sql").read_text("utf-8"))
    [agreement] = db.sql("from agreement").to_arrow_table().to_pylist()
    agreeing = {topic for topic, share in CONFIRMING_SHARE.items() if agreement[topic] >= share}
    # Calls can pair although a wrong time was read, but then their lengths differ.
    questions.ask_if_unconfirmed(request, sides, agreeing if {"pairing", "length"} <= agreeing else ())
    [(offset,)] = db.sql("select round(median(gap_s))::integer from gaps").fetchall()
    return Comparison(
        db,
        ours,
        theirs,
        steps=_steps(db, ours, theirs),
        pairs=agreement["pairs"],
        clock_offset_seconds=offset,
        readings=notes.how_read(db, sides, files, country, offset),
        warnings=notes.warnings(db, sides, files, pairs_well="pairing" in agreeing),
        rejected=[Rejected(*row) for row in db.sql("from rejected order by all").fetchall()],
        is_whole=not any(file.incomplete_reason for file in files),
    )


def _checked_country(code: str) -> str:
    try:
        return Settings(country=code).country
    except ValidationError:
        raise UsageError(f"--country {code}: write a country's two-letter ISO code, such as GB or US.") from None


@contextmanager
def _memory_limited() -> Iterator[None]:
    """A comparison usually runs on a laptop, beside other work."""
    is_stated = "RECONCILER_MEMORY" in os.environ
    os.environ.setdefault("RECONCILER_MEMORY", USUAL_MEMORY)
    try:
        yield
    finally:
        if not is_stated:
            del os.environ["RECONCILER_MEMORY"]


def _show_inputs(
    db: DuckDBPyConnection, log: Side, cdrs: Side, matched: Loaded, charged: Loaded, timed: Loaded
) -> None:
    """What `sql/` reads beside the models. Rows that were loaded twice go by their batch in the matcher's workspace."""
    db.execute(f"set variable log_side = '{log.name}'; set variable cdr_side = '{cdrs.name}'")
    again = [{(file.side, file.name): file.batch_id for file in loaded.files} for loaded in (charged, timed)]
    ids = dict.fromkeys(("batch_id", "second_batch_id", "timed_batch_id"), "int")
    files = [(*each[:4], *(batches.get(each[:2]) for batches in again)) for each in matched.files]
    create_table(db, "files", dict.fromkeys(("side", "file", "zone"), "varchar") | ids, files)
    filters = [(side.name, *side.request.only) for side in (log, cdrs) if side.request.only]
    create_table(db, "filters", dict.fromkeys(("side", "name", "wanted"), "varchar"), filters)
    db.execute(f"""
        create view charged_rows as
        select loaded.* replace (files.batch_id as batch_id), (files.batch_id::bigint << 32) + position as row_key
        from {charged.rows("vendor_cdr")} as loaded join files on loaded.batch_id = files.second_batch_id;

        create view timed_rows as
        select
            (files.batch_id::bigint << 32) + position as row_key,
            epoch_ms(timezone(coalesce(zone, 'UTC'), ended_at))
            - epoch_ms(timezone(coalesce(zone, 'UTC'), answered_at)) as ms
        from {timed.rows("call_log")} as loaded join files on loaded.batch_id = files.timed_batch_id;

        create table rejected as
        with reasons as (
            select files.batch_id, side, file, position, line, reason, is_harmless
            from {matched.rows("rejected")} as loaded
            join files on loaded.batch_id = files.batch_id and second_batch_id is null
            union all
            select files.batch_id, side, file, position, line, reason, is_harmless
            from {charged.rows("rejected")} as loaded join files on loaded.batch_id = files.second_batch_id
            union all
            select files.batch_id, side, file, position, line, reason, is_harmless
            from {timed.rows("rejected")} as loaded join files on loaded.batch_id = files.timed_batch_id
        )
        -- A call that nobody answered has no answer time, which a CDR needs.
        select
            side, file, line, min(reason) as reason,
            bool_and(is_harmless or row_key is not null and ms is null) as is_harmless
        from reasons left join timed_rows on row_key = (batch_id::bigint << 32) + position
        group by side, file, line, position""")


def _totals(db: DuckDBPyConnection, side: Side) -> Totals:
    query = "select calls, ms, if(is_priced, charge, null), first_at, last_at from totals where is_ours = ?"
    if not (row := db.execute(query, [side.name == "ours"]).fetchone()):
        only = " whose {} is {}".format(*side.request.only) if side.request.only else ""
        first = db.execute(
            "select file, line, reason from rejected where side = ? order by all", [side.name]
        ).fetchone()
        why = " The first row that was not read is in {}, line {}: {}.".format(*first) if first else ""
        raise ReconcilerError(printable(f"{side.request.path} has no calls{only}.{why}"))
    calls, ms, *rest = row
    return Totals(side.name, notes.label(side), calls, Decimal(ms) / 1000, *rest)


def _steps(db: DuckDBPyConnection, ours: Totals, theirs: Totals) -> list[Step]:
    found, patterns = {cause: rest for cause, *rest in db.sql("from bridge").fetchall()}, patterns_by_cause(db)
    has_money = ours.charge is not None or theirs.charge is not None
    steps = []
    for cause in CAUSES:
        calls, ms, charge, affected = found.get(cause, (0, 0, Decimal(0), 0))
        seconds = Decimal(ms) / 1000
        steps.append(Step(cause, calls, seconds, charge if has_money else None, affected, *patterns[cause]))
    for figure in ("calls", "seconds", "charge"):
        start, end, *between = (getattr(each, figure) or 0 for each in (ours, theirs, *steps))
        if start + sum(between) != end:
            raise ReconcilerError(f"the bridge does not add up in {figure}. Please report this as a bug.")
    return steps
