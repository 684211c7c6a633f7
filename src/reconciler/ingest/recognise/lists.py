"""Proposes the columns of an invoice, a list of numbers or a usage log, which go by their names."""

from reconciler.ingest.recognise.draft import Draft
from reconciler.ingest.recognise.tables import Table
from reconciler.ingest.recognise.times import take_zone
from reconciler.ingest.recognise.vocabulary import Vocabulary


def draft_invoice(table: Table, vocabulary: Vocabulary) -> Draft:
    draft = Draft(table, "invoice", vocabulary)
    draft.take_named("invoice_id", "issued_on", "period_start", "period_end", "line_type", "number", "amount")
    draft.take_likeliest("description", "currency", "reference", "destination")
    draft.take_named("quantity", "unit_price")
    if draft.found.keys() >= {"quantity", "unit_price", "amount"}:
        quantity, price, amount = (draft.found[field][0] for field in ("quantity", "unit_price", "amount"))
        rows = zip(quantity.amounts, price.amounts, amount.amounts, strict=True)
        are_off = [abs(abs(q * p) - abs(a)) > 0.01 + abs(a) / 200 for q, p, a in rows if q and p and a]
        if 2 * sum(are_off) > len(are_off) > 1:
            draft.ask(f"Should {quantity} times {price} give {amount}? In most rows it does not.")
    return draft


def draft_inventory(table: Table, vocabulary: Vocabulary) -> Draft:
    draft = Draft(table, "inventory", vocabulary)
    draft.take_named("number", "held_from", "held_until", "monthly_rent")
    draft.take_likeliest("vendor", "account")
    if "number" not in draft.found:
        numbers = [c for c in draft.unnamed() if c.is_mostly("full number") and not c.is_times and c.digits > 7]
        draft.guess("number", draft.choose("number", numbers))
    number = draft.column("number")
    if number and not draft.is_sure(number) and not draft.found.keys() & {"monthly_rent", "held_from", "vendor"}:
        draft.ask(f"Is {number} a list of the numbers that you hold? Nothing else in the file says so.")
    elif number and 2 * number.variety <= len(number.filled):
        draft.ask(f"Is {number} a list of the numbers that you hold? Most of them are repeated.")
    return draft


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
