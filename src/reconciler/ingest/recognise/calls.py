"""Proposes the columns of a call log or of a vendor's records."""

import re

from reconciler.ingest.read.fields import simplified
from reconciler.ingest.recognise.charges import likely_charges, take_charge
from reconciler.ingest.recognise.columns import Column, typical
from reconciler.ingest.recognise.draft import Draft, listed
from reconciler.ingest.recognise.durations import take_durations
from reconciler.ingest.recognise.parties import check_direction, take_numbers
from reconciler.ingest.recognise.tables import Table
from reconciler.ingest.recognise.times import Times, find_times, take_times, take_zone
from reconciler.ingest.recognise.vocabulary import Vocabulary
from reconciler.records import Kind


def draft_calls(table: Table, kind: Kind | None, vocabulary: Vocabulary) -> Draft:
    table, skipped = _without_other_records(Draft(table, "vendor_cdr", vocabulary))
    draft = Draft(table, kind or "vendor_cdr", vocabulary)
    if skipped:
        draft.keys["skip_rows"] = [rf"""(^|[,;|\t:=]) *["']?({"|".join(skipped)})["']? *($|[,;|\t}}])"""]
        draft.notes.append(f"Rows of type {listed(skipped, 'and')} are not finished calls, so `skip_rows` skips them.")
    _find_talk_among_times(draft)
    times = find_times(draft)
    draft.explained |= {*times.start, *times.answer, *times.end}
    take_numbers(draft)
    if not kind:
        draft.kind = _whose(draft, times)
    lengths = take_durations(draft, times.spans, charge=next(iter(likely_charges(draft)), None))
    if draft.kind == "vendor_cdr":
        take_charge(draft, lengths)
    _take_ids(draft)
    draft.take_direction()
    if "direction" not in draft.found:
        draft.take_flag("direction", is_inbound=("inbound", "outbound"), is_outbound=("outbound", "inbound"))
    check_direction(draft)
    take_times(draft, times)
    take_zone(draft)
    _find_continuations(draft)
    return draft


def is_plainly_calls(draft: Draft) -> bool:
    """A deck and a list of numbers may have a time and a number too, but no more of a call than that."""
    if draft.missing:
        return False
    time, *clock = draft.found.get("connected_at") or draft.found["initiated_at"]
    has_more = draft.found.keys() & {"caller", "duration_seconds", "billed_seconds", "ended_at"}
    return bool(has_more and (clock or time.has_time_of_day or draft.is_sure(draft.found["callee"][0])))


def _without_other_records(draft: Draft) -> tuple[Table, list[str]]:
    """Messages, or the lines that a switch writes when a call begins, may share the file."""
    others = draft.vocabulary.not_calls
    for column in (*draft.named("record_type", "direction"), *(c for c in draft.table.columns if not c.name)):
        is_call = [text.lower() not in others for text in column.texts]
        if any(is_call) and not all(is_call) and column.variety < 10:
            return draft.table.only(is_call), sorted({re.escape(t) for t in column.texts if t.lower() in others})
    return draft.table, []


def _find_talk_among_times(draft: Draft) -> None:
    """Connected Time is a length, and not the time of the answer, if the start has a date and it has none."""
    if any(column.has_time_of_day for column in draft.named("start")):
        for column in (column for column in draft.named("answer") if column.is_mostly("clock")):
            talk = [match for match in draft.vocabulary.matches("calls", column.name) if match.meaning == "talk"]
            if talk and typical(column.seconds) < 1800:
                draft.matches[column] = talk[0]


def _find_continuations(draft: Draft) -> None:
    time = draft.column("initiated_at")
    if time and len(time.filled) < len(time.texts) and time.texts[0]:
        draft.keys["join_rows"] = True
        draft.ask(f"Does a row with no {time.place} continue the call above it? The feed says so, with `join_rows`.")
    elif "call_id" in draft.found and any(column.filled for column in draft.named("is_continued")):
        draft.keys["join_rows"] = True
        draft.notes.append(f"Rows with the same {draft.found['call_id'][0].place} are joined into one call.")


def _whose(draft: Draft, times: Times) -> Kind:
    is_priced = any(
        any(column.amounts) and (column in draft.matches or not column.name) for column in likely_charges(draft)
    )
    has_outcomes = times.end or any(map(draft.is_sure, draft.named("status", "is_answered", "is_continued", "vendor")))
    has_ringing = draft.named("duration") and draft.named("talk", "billed")
    has_our_name = any(simplified(column.name) == "initiatedat" for column in times.start)
    is_ours = draft.named("trunk") or (not is_priced and (has_outcomes or has_ringing or has_our_name))
    kind: Kind = "call_log" if is_ours else "vendor_cdr"
    hint = "a vendor sent it" if kind == "call_log" else "your switch wrote it"
    other = "vendor_cdr" if kind == "call_log" else "call_log"
    draft.notes.append(f"The file has {'' if is_priced else 'no '}charges. If {hint}, use --kind {other}.")
    return kind


def _take_ids(draft: Draft) -> None:
    rows = len(set(zip(*(column.texts for column in draft.table.columns), strict=True)))  # a file may be resent

    def is_unique(column: Column) -> bool:
        return column.variety > 0.95 * rows

    ids = [column for column in draft.named("id") if is_unique(column)]
    ids = ids or [
        column
        for column in draft.unnamed()
        if not column.name and is_unique(column) and min(map(len, column.texts)) > 5 and len(column.texts) > 2
        if all(re.fullmatch(r"[\w@.-]*\d[\w@.-]*", text) for text in column.texts)
        if column.counts_up or column.is_mostly("words") or not column.is_mostly("whole", "decimal", "full number")
    ]
    sip_ids = draft.named("call_id")
    if draft.named("is_continued"):
        sip_ids = sip_ids or draft.named("id")  # the rows of one call share it
    if draft.kind == "call_log":
        draft.take("call_id", *(sip_ids or ids)[:1])
        draft.take_likeliest("status", "account")
        if not draft.is_sure(draft.column("status")):
            draft.take_flag("status", is_answered=("answered", "no answer"))
        _take_vendor(draft)
    else:
        own = [column for column in sip_ids if simplified(column.name) == "callid" and is_unique(column)]
        draft.take("record_id", *(ids or own)[:1])
        draft.take("call_id", *[column for column in sip_ids if not draft.is_used(column)][:1])
        draft.take("invoice_id", *[column for column in draft.named("invoice_id") if draft.is_sure(column)][:1])


def _take_vendor(draft: Draft) -> None:
    """A trunk's name gives no vendor until the settings list it."""
    column = next((column for column in draft.named("vendor") if column.filled), None)
    if draft.is_sure(column):
        draft.take("vendor", column)
        draft.notes.append(f"Each value in {column} must be a vendor's name, or be listed under its `trunks`.")
    elif trunk := next((column for column in draft.named("trunk") if column.filled), None):
        draft.take("vendor", trunk)
        draft.ask(
            f"Which vendor owns each trunk in {trunk.place}, such as {listed(sorted(set(trunk.filled)), 'and')}? "
            "List each vendor's under its `trunks`."
        )
    elif column and column.variety > 1:
        draft.notes.append(f"If {column} says who carried a call, map it to `vendor`, and list each vendor's `trunks`.")
