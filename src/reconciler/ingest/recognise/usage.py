"""Proposes the columns of a usage log, such as one of messages."""

from reconciler.ingest.recognise.draft import Draft
from reconciler.ingest.recognise.tables import Table
from reconciler.ingest.recognise.vocabulary import Vocabulary
from reconciler.ingest.recognise.zones import take_zone


def draft_usage(table: Table, vocabulary: Vocabulary) -> Draft:
    draft = Draft(table, "usage_log", vocabulary)
    times = draft.named("occurred_at")
    dated = sorted((column for column in times if column.may_be_times), key=lambda c: not c.has_time_of_day)
    clocks = [column for column in times if not column.may_be_times and dated and not dated[0].has_time_of_day]
    draft.take("occurred_at", *dated[:1], *clocks[:1])
    if not dated:
        draft.guess("occurred_at", *[column for column in draft.unnamed() if column.is_times][:1])
    draft.take("quantity", draft.choose("quantity", draft.named("quantity", "segments")))
    units = [c for c in draft.named("unit") if draft.is_sure(c) or {t.lower() for t in c.filled} & vocabulary.units]
    draft.take("unit", draft.choose("unit", units))
    if not units and draft.named("segments", "body"):
        draft.fills["unit"] = {"value": "sms"}
        draft.notes.append("Each row is read as the unit sms. To price it, write `per: sms` in the vendor's prices.")
        if "quantity" not in draft.found:
            draft.ask("Is each row one segment? A long message is billed as several, and no column counts them.")
        for column in (column for column in draft.named("media") if any(column.amounts)):
            draft.ask(f"Are the rows with {column} MMS? If so, map that column to `unit`, with `words`.")
    draft.take("event_id", *[c for c in draft.named("event_id") if c.variety > 0.95 * table.height][:1])
    draft.take("vendor", *[column for column in draft.named("vendor") if draft.is_sure(column)][:1])
    for column in (column for column in draft.named("charge") if any(column.amounts)):
        draft.ask(
            f"Is this your own count? It has prices in {column}, so it may be the vendor's, which is no evidence."
        )
    take_zone(draft)
    return draft


def is_plainly_usage(usage: Draft, calls: Draft) -> bool:
    """Messages have a time and two numbers as calls do, but no length."""
    lengths = (column for column in calls.named("talk", "billed", "duration") if not usage.is_used(column))
    has_calls = any(text.lower() in ("call", "voice") for unit in usage.found.get("unit", []) for text in unit.filled)
    is_timed = any(any(column.seconds) for column in lengths) or calls.named("answer", "end")
    return not usage.missing and not is_timed and not has_calls and not usage.named("other_id")
