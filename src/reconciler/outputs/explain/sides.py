"""The two records of a call, each as its own side wrote it."""

from duckdb import DuckDBPyConnection

from reconciler.outputs.explain.page import Page, joined, moment, place, seconds
from reconciler.outputs.marts import Row, rows
from reconciler.sql import literal
from reconciler.text import exact

MOST_REPEATS = 5
RECORDS = """
    select side, caller, callee, ended_at, rules from fct_call_records
    where call_date between date '{day}' - 2 and date '{day}' + 2 and row_key = {key} and {vendor}
"""
REPEATS = """
    select file, line, reason, count(*) over () as total from fct_duplicate_records
    where repeats_batch_id = ? and repeats_line = ? order by row_key limit ?
"""
DROPPED = {
    "repeated": "is a second delivery, and is dropped",
    "corrected": "is an earlier version, and is dropped",
    "joined": "is another part of the same call, and is joined to it",
    "restated": "is an earlier version of the invoice line, and is dropped",
}


def find_call(marts: DuckDBPyConnection, key: object, day: object) -> Row | None:
    """With what the reconciled row merges or leaves out, unless the day is archived."""
    query = f"from fct_call_reconciliation where call_date = date '{day}' and row_key = {key}"
    for call in list(rows(marts, query)):
        vendor = f"vendor = {literal(call.vendor)}" if call.vendor else "true"
        records = {
            record.side: record
            for each in {call.row_key, call.own_row_key} - {None}
            for record in rows(marts, RECORDS.format(day=day, key=each, vendor=vendor))
        }
        call.theirs = records.get("vendor") or Row(caller=call.caller, callee=call.callee, rules=None)
        ours = Row(caller=call.other_caller or call.caller, callee=call.callee, ended_at=None, rules=None)
        call.in_file = _time_in_file(marts, call)
        call.ours, call.is_archived = records.get("own") or ours, not records
        return call
    return None


def _time_in_file(marts: DuckDBPyConnection, call: Row) -> str | None:
    query = """select format('{} ({})', file_time(batch, $1::timestamp), file_zone(batch, $1))
        from fct_load_batches as batch where batch_id = $2 and file_zone(batch, $1) <> 'UTC'"""
    found = marts.execute(query, [call.vendor_connected_at, call.vendor_batch_id]).fetchone()
    return found[0] if found else None


def add_sides(page: Page, marts: DuckDBPyConnection, call: Row) -> None:
    page.section("The vendor's CDR")
    if call.vendor_file:
        _their_record(page, call)
        _repeats(page, marts, call.vendor_batch_id, call.vendor_line)
    else:
        page.add("None", "No CDR is loaded for this call.")
    page.section("Our call")
    if call.own_file:
        _our_call(page, call)
        _repeats(page, marts, call.own_batch_id, call.own_line)
    else:
        page.add("None", "No call in our logs matches this CDR.")


def _their_record(page: Page, call: Row) -> None:
    page.add("File", place(call.vendor_file, call.vendor_line))
    page.add("Id", call.vendor_record_id)
    page.add("Numbers", _numbers(call, call.theirs))
    page.add("Time", f"{moment(call.vendor_connected_at)}, not corrected for the vendor's clock")
    page.add("In the file", call.in_file)
    page.add("Length", None if call.vendor_duration_seconds is None else seconds(call.vendor_duration_seconds))
    time = "no seconds stated" if call.billed_seconds is None else seconds(call.billed_seconds)
    charge = "no charge stated" if call.billed_amount is None else f"{exact(call.billed_amount)} {call.currency}"
    page.add("Billed", f"{time}, {charge}")
    page.add("Rules", ", ".join(call.theirs.rules or []))


def _our_call(page: Page, call: Row) -> None:
    page.add("File", f"{place(call.own_file, call.own_line)} (the feed {call.own_feed})")
    page.add("Id", call.own_call_id)
    page.add("Numbers", _numbers(call, call.ours))
    page.add("Account", call.account)
    page.add("Trunk", call.trunk)
    times = {"Dialled": call.own_initiated_at, "Answered": call.own_answered_at, "Ended": call.ours.ended_at}
    for label, at in times.items():
        page.add(label, at and moment(at))
    talk = (
        "no talk time logged" if call.own_duration_seconds is None else f"{seconds(call.own_duration_seconds)} of talk"
    )
    page.add("Outcome", f"answered, {talk}" if call.own_outcome == "answered" else call.own_outcome)
    page.add("Rules", ", ".join(call.ours.rules or []))


def _numbers(call: Row, record: Row) -> str:
    # The reconciled row alone does not say which side has which.
    other = call.is_archived and call.other_callee and f"one side has {call.other_callee}"
    return joined(
        ", ", [f"{record.caller or 'no caller'} to {record.callee}", call.direction == "inbound" and "inbound", other]
    )


def _repeats(page: Page, marts: DuckDBPyConnection, batch_id: int, line: int) -> None:
    repeats = list(rows(marts, REPEATS, [batch_id, line, MOST_REPEATS]))
    for each in repeats:
        page.add("Also", f"{place(each.file, each.line)} {DROPPED[each.reason]}.")
    if repeats and repeats[0].total > len(repeats):
        page.add("Also", f"{repeats[0].total - len(repeats):,} more, in fct_duplicate_records.")


def add_dropped(page: Page, marts: DuckDBPyConnection, key: object) -> None:
    for row in rows(marts, "from fct_duplicate_records where row_key = ?", [key]):
        page.section(f"Row {key}")
        page.add("File", f"{place(row.file, row.line)} {DROPPED[row.reason]}. It has no price or claim of its own.")
        page.add("Kept row", place(row.repeats_file, row.repeats_line))
