"""A call's deck row and its arithmetic, in steps that can be checked on paper."""

from decimal import Decimal

from duckdb import DuckDBPyConnection

from reconciler.outputs.arithmetic import deck_place, deck_rows, formula, limit_reached
from reconciler.outputs.explain.page import Page, joined, seconds
from reconciler.outputs.marts import Row
from reconciler.text import counted, exact

CODE_ROW = """
    select code_file, code_sheet, code_line from fct_rates
    where vendor = ? and deck_file = ? and deck_line = ? and prefix = ? and code_file is not null
    order by effective_from <= ? desc, effective_from desc, code_line limit 1
"""
LIMITS = {None: "=", "minimum": "does not pass the minimum charge of", "maximum": "passes the maximum charge of"}


def add_deck_row(page: Page, marts: DuckDBPyConnection, call: Row) -> None:
    page.section("Deck row")
    if not (call.deck_file or call.vendor_file or call.own_outcome == "answered"):
        page.add("None", "The call was not answered and has no CDR, so no rate was looked up.")
        return
    if not call.deck_file:
        own_rate = call.rate and f"The CDR's own rate, {exact(call.rate)} a minute, prices the seconds that are due."
        page.add("None", "No loaded deck of this vendor has a rate in force for this call.", own_rate)
        return
    page.add("File", deck_place(call.deck_file, call.deck_sheet, call.deck_line))
    page.add("Prefix", joined(", ", [call.rate_prefix, call.rate_destination, call.jurisdiction]))
    began = call.vendor_connected_at or call.own_initiated_at
    for code in marts.execute(
        CODE_ROW, [call.vendor, call.deck_file, call.deck_line, call.rate_prefix, began]
    ).fetchall():
        page.add("Code list", deck_place(*code))
    page.add("LRN", call.lrn)
    terms = [
        f"{exact(call.rate)} {call.currency} a minute",
        call.first_rate not in (None, call.rate) and f"{exact(call.first_rate)} a minute for the first increment",
        call.connect_fee and f"a connect fee of {exact(call.connect_fee)}",
        call.minimum_charge and f"at least {exact(call.minimum_charge)} a call",
        call.maximum_charge and f"at most {exact(call.maximum_charge)} a call",
    ]
    page.add("Price", joined(", ", terms))
    for label, text in deck_rows(call):
        page.add(label, text)
    if _has_terms(call):
        page.add("Increments", call.increments or "not stated")


def _has_terms(call: Row) -> bool:
    """A cycle that was archived by release 0.3 or earlier keeps them where the marts no longer look."""
    return bool(call.charge_rounding or not call.vendor)


def add_arithmetic(page: Page, call: Row, errors: list[Row]) -> None:
    page.section(f"Arithmetic, in {call.currency}" if call.currency else "Arithmetic")
    page.add("Seconds", _seconds_due(call) if _has_terms(call) else None)
    due = Decimal(0) if call.expected_amount is None and call.expected_seconds == 0 else call.expected_amount
    if due is None:
        page.add(
            "Due", "Unknown, since there is no rate." if call.rate is None else "Unknown, since there are no seconds."
        )
    elif not _has_terms(call):
        page.add("Due", exact(due), "(An earlier release archived this cycle. Restore it to see each step.)")
    elif not call.expected_seconds:
        page.add("Due", f"The fee for an attempt: {exact(due)}" if due else exact(due))
    else:
        page.add("Price", f"{formula(call)} {LIMITS[limit_reached(call)]} {_unrounded(call.unrounded_amount)}")
        page.add("Due", f"{_rounding(call)}: {exact(due)}")

    charged = call.implied_amount if call.billed_amount is None else call.billed_amount
    if call.implied_amount is not None:
        page.add(
            "Charged", f"The CDR has no charge. By contract its {seconds(call.billed_seconds)} cost {exact(charged)}"
        )
    if charged is None or due is None or charged < 0:
        return
    reversed_amount = call.reversed_amount or 0
    terms = [
        f"{exact(charged)} charged",
        reversed_amount and f"{exact(call.reversed_amount)} reversed",
        f"{exact(due)} due",
    ]
    page.add("Difference", f"{joined(' - ', terms)} = {exact(charged - reversed_amount - due)}")
    if len(errors) > 1:
        parts = [f"{exact(error.amount)} ({error.name.lower()}, {error.claim_status})" for error in errors]
        page.add("Made of", " + ".join(parts))
    if any(error.claim_status == "held" for error in errors):
        page.add("But", "These steps rest on something that is in doubt, as said below.")


def why_no_claim(call: Row) -> str:
    if not call.vendor_file:
        return "Nothing is billed for this call."
    if call.billed_amount is None:
        return "The CDR states no charge, so it is checked in its invoice's total."
    if call.billed_amount < 0:
        return "The CDR is a credit, and comes off the charge that it reverses."
    if call.expected_amount is None and call.expected_seconds != 0:
        return "The charge could not be checked, so it stands."
    return "The charge is no more than is due."


def _seconds_due(call: Row) -> str:
    """Says which rule gave `expected_seconds`."""
    if call.own_file and call.continues_row_key:
        return "Its talk time is counted in the row that it continues, so none are due here."
    talk = call.talk_left_seconds if call.continues_row_key else call.own_duration_seconds
    if not (call.own_file or call.continues_row_key):
        return "No call of ours stands behind the CDR, so none are due."
    if call.own_file and call.own_outcome != "answered":
        return "The call was not answered, so none are due."
    if call.expected_seconds is None:
        return "Neither side says how long the call was."
    if talk is None:
        return f"Our log gives no talk time, so their {seconds(call.expected_seconds)} stand."
    ours = f"our {seconds(talk)} of talk" + " that the earlier CDRs leave" * bool(call.continues_row_key)
    tolerated = f"{ours} plus the tolerance of {seconds(call.tolerance_seconds or 0)}"
    if not call.vendor_file:
        return f"By contract {ours} bill as {_in_increments(call)}."
    if call.billed_seconds == call.expected_seconds:
        at = f" at {call.increments}" if call.increments else ""
        return f"Their {seconds(call.billed_seconds)} stand, since {tolerated} would bill at least as much{at}."
    if not call.billed_seconds:
        return (
            f"The CDR gives no seconds. So {ours}, with the tolerance if the charge needs it, "
            f"bill as {_in_increments(call)}."
        )
    return (
        f"Their {seconds(call.billed_seconds)} are more than {tolerated} would bill. "
        f"So our talk time counts, and bills as {_in_increments(call)}."
    )


def _in_increments(call: Row) -> str:
    total = seconds(call.expected_seconds)
    if not call.expected_seconds:
        return f"{total}: so short a call is free"
    if call.expected_seconds < (call.talk_left_seconds or call.own_duration_seconds):
        total += ", since the contract drops that fraction of a second"
    if not call.increments:
        return f"{total}, with no increments stated"
    first, later = map(int, call.increments.split("/"))
    if not later:
        return f"{total}, since the price is for the whole call"
    count, odd = divmod(call.expected_seconds - first, later)
    return f"{first} + {count} x {later} = {total}" if count > 0 and not odd and later > 1 else total


def _unrounded(amount: Decimal) -> str:
    """The marts cut it at ten decimals."""
    return exact(amount) + "..." * (len(exact(amount).partition(".")[2]) == 10)


def _rounding(call: Row) -> str:
    rounded = f"Rounded {call.charge_rounding.replace('_', ' ')} to {counted(call.charge_decimals, 'decimal')}"
    return rounded if call.is_rounding_stated else f"{rounded}, which the settings do not state in full"
