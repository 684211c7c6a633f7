"""Why two records were taken for one call, how surely, and what else was near."""

from datetime import timedelta

from duckdb import DuckDBPyConnection

from reconciler.outputs.explain.page import Page, joined, seconds, sides_of
from reconciler.outputs.marts import Row, rows
from reconciler.sql import literal
from reconciler.text import counted, exact

NEAR = timedelta(minutes=15)  # as far as the last step of pairing looks
MOST_RIVALS = 6
METHODS = {
    "call_id": "The CDR gives our call id.",
    "only_call": "Each side has one call between these numbers in the hour, and they agree in time and length.",
    "in_order": "Both sides have equally many calls between these numbers in the hour. Put in order, they agree in "
    "time and length.",
    "likeliest": "This call and this CDR fit each other better than any other call to this number, by time and length.",
    "leftover": "Neither the call nor the CDR had another match. The call has the right length within 15 minutes, "
    "or is on time with another caller.",
}
DOUBTS = {
    "in_order": "the calls overlap, so their order may differ",
    "likeliest": "its probability is under 95%",
    "leftover": "the evidence is weaker than in the earlier steps",
}
CLOCK = """
    from fct_vendor_clocks where vendor = $vendor and call_date = $day and own_feed = coalesce($feed, own_feed)
    order by sample_count desc, own_feed limit 1
"""
RIVALS = """
    select
        row_key, vendor, own_call_id, own_file, own_line, own_outcome, own_duration_seconds, vendor_record_id,
        vendor_file, vendor_line, billed_seconds, billed_amount, caller,
        epoch(coalesce(own_initiated_at, vendor_connected_at - $offset) - $began_at::timestamp) as later_seconds,
        count(*) over () as total
    from fct_call_reconciliation
    where
        call_date between date '{day}' - 1 and date '{day}' + 1 and {same_number} and row_key <> {key}
        and (vendor is not distinct from $vendor or $is_unpaired) and abs(later_seconds) <= $near
    order by abs(later_seconds), row_key limit {most}
"""


def add_pairing(page: Page, marts: DuckDBPyConnection, call: Row) -> None:
    which = {"vendor": call.vendor, "day": call.call_date, "feed": call.own_feed}
    clock = next(iter(list(rows(marts, CLOCK, which))), None)
    page.section("Pairing")
    if call.match_status == "matched":
        page.add("Method", f"{call.match_method}:", METHODS.get(call.match_method))
        page.add("How sure", _sureness(call))
    else:
        page.add("Unpaired", _why_unpaired(call))
    if call.vendor:
        page.add("Clock", _clock(clock))
    if call.match_status == "matched":
        page.add("Time apart", _gap(call, clock))
    _add_rivals(page, marts, call, timedelta(seconds=clock.offset_seconds if clock else 0))


def _sureness(call: Row) -> str:
    if not call.is_ambiguous:
        return "Sure: its probability is 95% or more." if call.match_method == "likeliest" else "Sure."
    why = DOUBTS.get(call.match_method, "another pairing was nearly as likely")
    return f"Not sure: {why}. A claim is held for this only if another pairing would make it smaller."


def _why_unpaired(call: Row) -> str:
    if call.continues_row_key:
        return f"It is a later part of the long call in row {call.continues_row_key}."
    if call.match_status == "vendor_only":
        if (call.billed_amount or 0) < 0:
            return "A negative charge reverses another CDR. It is not a call."
        return "No unmatched call of ours has these numbers at this time."
    if not call.vendor:
        return "Its trunk is not listed under any vendor, so it is not compared with CDRs."
    if call.own_outcome != "answered":
        return "The call was not answered, and vendors seldom list those."
    return "No unmatched CDR has these numbers at this time."


def _clock(clock: Row | None) -> str:
    if clock is None:
        return "No calls showed the vendor's clock that day, so it was taken to agree roughly with ours."
    way = "behind" if clock.offset_seconds < 0 else "ahead of"
    drift, step = clock.drift_seconds_per_day, clock.time_step_seconds
    sentences = [
        f"That day theirs was {seconds(abs(clock.offset_seconds))} {way} our log {clock.own_feed}, as learnt from "
        f"{counted(clock.sample_count, 'call')}.",
        drift and f"It {'gained' if drift > 0 else 'lost'} {seconds(abs(drift))} a day.",
        step > 1 and f"Their times are cut to {seconds(step)}.",
        clock.hang_up_stamped_by and f"{'Our' if clock.hang_up_stamped_by == 'own' else 'Their'} time is the hang-up.",
        clock.is_caller_rewritten and "They see another caller than we log, so callers are not compared.",
    ]
    return joined(" ", sentences)


def _gap(call: Row, clock: Row | None) -> str:
    """From the same moment of ours as the clock was learnt from, so that the usual delay is comparable."""
    talk = timedelta(seconds=float(call.own_duration_seconds or 0))
    answered_at = call.own_answered_at or (call.ours.ended_at - talk if call.ours.ended_at and talk else None)
    gap = (call.vendor_connected_at - (answered_at or call.own_initiated_at)).total_seconds()
    event = "the answer in our log" if answered_at else "the time in our log"
    sentence = f"Their time is {seconds(abs(gap))} {'before' if gap < 0 else 'after'} {event}."
    if clock is None:
        return sentence
    talk_factor = {"vendor": 1, "own": -1}.get(clock.hang_up_stamped_by, 0)
    delay = gap - clock.offset_seconds - talk_factor * talk.total_seconds()
    return (
        f"{sentence} Allowing for the clock{' and the talk time' * bool(talk_factor)}, that is a delay of "
        f"{seconds(round(delay, 1) + 0)}. Pairing expected about {seconds(clock.median_delay_seconds)}."
    )


def _add_rivals(page: Page, marts: DuckDBPyConnection, call: Row, offset: timedelta) -> None:
    same_number = f"callee_e164 = {call.callee_e164}" if call.callee_e164 else f"callee = {literal(call.callee or '')}"
    query = RIVALS.format(day=call.call_date, same_number=same_number, key=call.row_key, most=MOST_RIVALS)
    began_at = call.own_initiated_at or call.vendor_connected_at - offset
    which = {"vendor": call.vendor, "is_unpaired": call.match_status != "matched", "near": NEAR.total_seconds()}
    rivals = list(rows(marts, query, which | {"offset": offset, "began_at": began_at}))
    if not rivals:
        page.add("Other calls", "None: neither side has another call to this number within 15 minutes.")
        return
    shown = f" The nearest {len(rivals)} are:" if rivals[0].total > len(rivals) else ""
    page.add(
        "Other calls",
        f"{rivals[0].total:,} to this number within 15 minutes, by either side.{shown}",
    )
    for rival in sorted(rivals, key=lambda rival: rival.later_seconds):
        talked = rival.own_outcome == "answered" and rival.own_duration_seconds is not None
        facts = [
            rival.vendor != call.vendor and f"on {rival.vendor or 'an unknown trunk'}",
            rival.caller != call.caller and f"from {rival.caller or 'no caller'}",
            f"{seconds(rival.own_duration_seconds)} of talk" if talked else rival.own_outcome,
            rival.billed_seconds is not None and f"{seconds(rival.billed_seconds)} billed",
            rival.billed_amount is not None and f"charged {exact(rival.billed_amount)}",
        ]
        when = f"{seconds(round(abs(rival.later_seconds)))} {'earlier' if rival.later_seconds < 0 else 'later'}"
        page.add("", f"- {when}: {sides_of(rival)} ({joined(', ', facts)}). Row {rival.row_key}.")
