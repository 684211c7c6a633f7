"""Puts the sections of an explanation in order."""

from duckdb import DuckDBPyConnection

from reconciler.outputs.explain.claim import add_claim, add_lapsed, add_line, find_errors, status_of
from reconciler.outputs.explain.groups import MOST_LISTED, add_doubt, add_finding
from reconciler.outputs.explain.page import Page, sides_of
from reconciler.outputs.explain.pairing import add_pairing
from reconciler.outputs.explain.price import add_arithmetic, add_deck_row, why_no_claim
from reconciler.outputs.explain.sides import add_dropped, add_sides, find_call
from reconciler.outputs.explain.subjects import CLAIM_IDS, Subject
from reconciler.outputs.marts import Row
from reconciler.sql import literal
from reconciler.text import exact

GROUPS = {"finding": add_finding, "doubt": add_doubt}


def tell(page: Page, marts: DuckDBPyConnection, subject: Subject, unsearched: list[str]) -> None:
    """`unsearched` says why archived calls of the subject's days cannot be read."""
    if subject.kind == "dropped row":
        add_dropped(page, marts, subject.key)
    elif subject.kind == "lapsed claim":
        add_lapsed(page, marts, subject.key)
    elif subject.kind == "row":
        _tell_call(page, marts, subject, None, unsearched)
    else:
        errors = find_errors(marts, f"{CLAIM_IDS[subject.kind]} = {literal(str(subject.key))}", MOST_LISTED)
        if subject.kind in GROUPS:
            GROUPS[subject.kind](page, marts, errors)
        error = errors[0]
        if error.row_key:
            _tell_call(page, marts, Subject("row", error.row_key, error.call_date), error, unsearched)
        else:
            add_line(page, error)
            add_claim(page, marts, error)


def _tell_call(page: Page, marts: DuckDBPyConnection, row: Subject, asked: Row | None, unsearched: list[str]) -> None:
    """The error that was `asked` about comes before the call's others."""
    errors = find_errors(marts, f"call_date = date '{row.day}' and row_key = {row.key}")
    errors.sort(key=lambda error: error.error_id != (asked and asked.error_id))
    if call := find_call(marts, row.key, row.day):
        page.section(f"Row {row.key}, {call.vendor or 'no vendor'}: {sides_of(call)}")
        verdicts = [f"{error.name}: {exact(error.amount)} {error.currency}, {status_of(error)}." for error in errors]
        page.add("In short", *verdicts or ["No claim.", why_no_claim(call)])
        add_sides(page, marts, call)
        add_pairing(page, marts, call)
        add_deck_row(page, marts, call)
        add_arithmetic(page, call, errors)
    else:
        add_line(page, errors[0])
        page.add("Not shown", "The call and its arithmetic:", *unsearched or ["its cycle is archived."])
    for error in errors:
        add_claim(page, marts, error)
