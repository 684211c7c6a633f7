"""What one row of a returned file says. It works out no amount: stg_dispute_claims does that."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from reconciler.ingest.read.controls import number_in
from reconciler.ingest.read.fields import simplified
from reconciler.outputs.disputes.answers.rows import ReturnedRow
from reconciler.text import exact, printable

# "Valid", "correct" and "upheld" are left out: vendors say them of our claim and of their own charge alike.
WORDS = {
    "accepted": "accept, accepted, accepted in full, agree, agreed, approve, approved, approved in full, credit, "
    "credited, credit issued, credit approved, full credit, granted, ok, true, y, yes",
    "partial": "accepted in part, approved in part, in part, part, part accepted, partial, partial approval, "
    "partial credit, partially, partially accepted, partially approved, partially denied, partly, partly accepted",
    "denied": "decline, declined, denied, deny, disagree, false, n, no, no credit, not accepted, not approved, "
    "refuse, refused, reject, rejected",
    "pending": "-, in progress, in review, investigating, on hold, open, pending, tbc, tbd, under review",
}
BLANK = "blank"  # how a person names the empty decision of a row that has an amount or a reason
LONGEST_REASON = 2000
_DECISIONS = {simplified(word): decision for decision, words in WORDS.items() for word in words.split(", ")}
_SIGNS = {"$": r"..D|MXN|ARS|CLP|COP|BRL", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY|CNY", "₹": "INR"}
_NUMBER = r"\d*[.,]?\d+(?:E-\d\d?)?|\d{1,3}(?:[, ']\d{3})+(?:\.\d+)?|\d{1,3}(?:[. ']\d{3})+(?:,\d+)?"
_UNIT = rf"{'|'.join(map(re.escape, _SIGNS))}|[A-Z]{{3}}"
_AMOUNT = re.compile(rf"[-(]? ?(?P<before>{_UNIT})? ?-?(?P<number>{_NUMBER}) ?(?P<after>{_UNIT})?\)?")
_NOTHING = re.compile(r"[$€£ ]*[-\u2013\u2014]?[$€£ ]*|N/A")  # such as the dash that accountants write


class UnclearError(Exception):
    """A row could mean more than one thing, or nothing."""


class Answer(NamedTuple):
    decision: str  # accepted, partial or denied
    amount: Decimal | None  # as they state it
    reason: str | None


def answer_in(row: ReturnedRow, claimed: Decimal, currency: str, meanings: Mapping[str, str]) -> Answer | None:
    """None for a claim that is left open. `meanings` are a person's readings of this vendor's words."""
    if not (row.decision or row.amount or row.reason):
        return None
    decision = decision_in(row.decision or BLANK, meanings)
    if decision == "pending":
        return None
    if row.decision and not decision:
        raise UnclearError(f"the decision '{row.decision}' is not known. Say what it means with --means")
    stated = _readings(row.claimed, currency)
    if stated and not any(_is_rounding(abs(each), claimed) for each in stated):
        raise UnclearError(f"it shows {row.claimed} as claimed, and this pack claims {exact(claimed)}")
    amount = _amount(row.amount, claimed, currency, is_accepted=decision == "accepted")
    if not decision and not amount:
        if amount is None and not row.reason:
            return None
        raise UnclearError(f"it has no decision. Say what that means with --means, as in {BLANK}=denied")
    if decision == "denied" and amount:
        raise UnclearError(f"it is denied, and yet {row.amount} is accepted")
    if decision == "partial" and not (amount and amount < claimed):
        raise UnclearError(f"it is accepted in part, which needs an amount above 0 and below {exact(claimed)}")
    if decision == "accepted" and amount == 0 and not _is_rounding(Decimal(0), claimed):
        raise UnclearError("it is accepted, and yet the amount is 0")
    return Answer(decision or "accepted", amount, printable(row.reason)[:LONGEST_REASON].strip() or None)


def decision_in(text: str, meanings: Mapping[str, str]) -> str | None:
    word = _word(text)
    return meanings.get(word) or _DECISIONS.get(word)


@lru_cache(1024)
def _word(text: str) -> str:
    """Case and punctuation say nothing, but "accepted?" is no decision."""
    return simplified(text) + "?" * ("?" in text)


def meanings_of(given: Mapping[str, str]) -> dict[str, str]:
    return {_word(text): decision for text, decision in given.items()}


def _amount(text: str, claimed: Decimal, currency: str, *, is_accepted: bool) -> Decimal | None:
    readings = _readings(text, currency)
    if not readings:
        if _NOTHING.fullmatch(text.upper()):
            return None
        advice = ". Write the money that they accept, and not a percentage" * ("%" in text)
        raise UnclearError(f"'{text}' is not an amount in {currency}{advice}")
    if min(readings) < 0:
        # A credit is often written with a minus. Of a part, that could as well be what is taken off the claim.
        if is_accepted and any(_is_rounding(-each, claimed) for each in readings):
            return None
        raise UnclearError(f"the amount {text} is negative. It should be what they accept")
    possible = [each for each in readings if each <= claimed or _is_rounding(each, claimed)]
    if not possible:
        raise UnclearError(f"the amount {text} is more than the {exact(claimed)} that was claimed")
    if len(possible) > 1:
        raise UnclearError(
            f"the amount {text} could be {' or '.join(map(exact, sorted(possible)))}. Write it with four decimals"
        )
    return possible[0]


def _readings(text: str, currency: str) -> set[Decimal]:
    """1,234 has two, and what is not money in this currency has none."""
    found = _AMOUNT.fullmatch(text.upper().replace("\u2212", "-").replace("\u2019", "'"))
    if not found or len(found["number"]) > 30:
        return set()
    if not all(re.fullmatch(_SIGNS.get(unit, unit), currency) for unit in found.group("before", "after") if unit):
        return set()
    sign = -1 if re.search(r"[-(]", found.string[: found.start("number")]) else 1
    return {sign * value for comma in (False, True) if (value := number_in(found["number"], comma)) is not None}


def _is_rounding(stated: Decimal, claimed: Decimal) -> bool:
    """Claims are finer than cents, and come back rounded either way."""
    places = len(exact(stated).partition(".")[2])
    return abs(stated - claimed) < Decimal(10) ** -min(places, 8)
