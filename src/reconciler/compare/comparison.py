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
from reconciler.compare.loading import Loaded
from reconciler.compare.pairing import pair_calls
from reconciler.compare.patterns import patterns_by_cause
from reconciler.compare.request import Request
from reconciler.compare.result import CAUSES, SQL, Comparison, Rejected, Step, Totals
from reconciler.compare.sides import Side, likely_country, read_sides
from reconciler.errors import ReconcilerError, UsageError
from reconciler.settings.file import Settings

USUAL_MEMORY = "2GiB"
# The share of calls that must agree, for the other side to confirm a column that was a guess.
CONFIRMING_SHARE = {"pairing": 0.5, "length": 0.8, "money": 0.8}


@contextmanager
def compared(request: Request, scratch: Path) -> Iterator[Comparison]:
    """The result can be queried while the context lasts."""
    stated_country = request.country and _checked_country(request.country)
    log, cdrs = read_sides(request.ours, request.theirs)
    sides = sorted((log, cdrs), key=lambda side: side.name)
    questions.refuse_if_unreadable(request, sides)
    country = stated_country or likely_country(log, cdrs)
    with _memory_limited():
        matched = loading.load_for_matching(scratch / "matching", log, cdrs, country or Settings().country)
        charged = loading.load_for_charges(scratch / "charges", log, matched.settings.country)
        with in_memory(matched.workspace) as db:
            _show_inputs(db, log, cdrs, matched, charged)
            pair_calls(db, matched)
            db.execute((SQL / "1_calls.sql").read_text("utf-8"))
            totals = [_totals(db, side) for side in sides]
            for name in ("2_pairs.sql", "3_bridge.sql"):
                db.execute((SQL / name).read_text("utf-8"))
            [agreement] = db.sql("from agreement").to_arrow_table().to_pylist()
            confirmed = [topic for topic, share in CONFIRMING_SHARE.items() if agreement[topic] >= share]
            questions.ask_if_unconfirmed(request, sides, confirmed if {"pairing", "length"} <= set(confirmed) else [])
            yield Comparison(
                db,
                *totals,
                steps=_steps(db, *totals),
                pairs=agreement["pairs"],
                clock_offset_seconds=notes.clock_offset(db),
                readings=notes.how_read(db, sides, matched.files, country),
                warnings=notes.warnings(sides, matched.files, pairs_well="pairing" in confirmed),
                rejected=[Rejected(*row) for row in db.sql("from rejected order by side, file, line").fetchall()],
                is_whole=not any(file.incomplete_reason for file in matched.files),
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


def _show_inputs(db: DuckDBPyConnection, log: Side, cdrs: Side, matched: Loaded, charged: Loaded) -> None:
    """What `sql/` reads beside the models. Rows that were loaded twice go by their batch in the matcher's workspace."""
    db.execute(f"set variable log_side = '{log.name}'; set variable cdr_side = '{cdrs.name}'")
    second_batch = {file[:2]: file.batch_id for file in charged.files}
    columns = {"side": "varchar", "file": "varchar", "batch_id": "integer", "second_batch_id": "integer"}
    files = [(*file[:3], second_batch.get(file[:2]), file[:2] in second_batch) for file in matched.files]
    create_table(db, "files", columns | {"is_charged": "boolean"}, files)
    filters = [(side.name, *side.request.only) for side in (log, cdrs) if side.request.only]
    create_table(db, "filters", dict.fromkeys(("side", "name", "wanted"), "varchar"), filters)
    db.execute(f"""
        create view charged_rows as
        select loaded.* replace (files.batch_id as batch_id), (files.batch_id::bigint << 32) + position as row_key
        from {charged.rows("vendor_cdr")} as loaded join files on loaded.batch_id = files.second_batch_id;

        create table rejected as
        select side, file, line, reason, is_harmless
        from {matched.rows("rejected")} as loaded join files on loaded.batch_id = files.batch_id and not is_charged
        union all
        select side, file, line, reason, is_harmless
        from {charged.rows("rejected")} as loaded join files on loaded.batch_id = files.second_batch_id""")


def _totals(db: DuckDBPyConnection, side: Side) -> Totals:
    query = "select calls, ms, if(is_priced, charge, null), first_at, last_at from totals where is_ours = ?"
    if not (row := db.execute(query, [side.name == "ours"]).fetchone()):
        only = side.request.only
        raise ReconcilerError(f"{side.request.path} has no calls{f' whose {only[0]} is {only[1]}' if only else ''}.")
    calls, ms, *rest = row
    return Totals(side.name, notes.label(side), calls, Decimal(ms) / 1000, *rest)


def _steps(db: DuckDBPyConnection, ours: Totals, theirs: Totals) -> list[Step]:
    found, patterns = {cause: rest for cause, *rest in db.sql("from bridge").fetchall()}, patterns_by_cause(db)
    has_money = ours.charge is not None or theirs.charge is not None
    steps = []
    for cause in CAUSES:
        calls, ms, charge, affected = found.get(cause, (0, 0, Decimal(0), 0))
        seconds = Decimal(ms) / 1000
        steps.append(Step(cause, calls, seconds, charge if has_money else None, affected, patterns.get(cause, [])))
    for figure in ("calls", "seconds", "charge"):
        start, end, *between = (getattr(each, figure) or 0 for each in (ours, theirs, *steps))
        if start + sum(between) != end:
            raise ReconcilerError(f"the bridge does not add up in {figure}. Please report this as a bug.")
    return steps
