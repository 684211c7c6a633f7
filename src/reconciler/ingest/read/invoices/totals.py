"""Finds the total of an invoice's current charges by its label, and checks that no other total contradicts it."""

from dataclasses import replace

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices.details import Details
from reconciler.ingest.read.invoices.entries import Entry
from reconciler.ingest.read.invoices.roles import BARE_SUMS, TOTALS
from reconciler.ingest.read.invoices.sums import Sums, is_open, sum_of, within
from reconciler.ingest.read.words import says

MOST_TRIED = 6  # of the places where one total is repeated

_NAME_IT = "Set the feed's `total` to the label of this invoice's own charges with tax."


def find_total(entries: list[Entry], sums: Sums, named: list[Entry]) -> tuple[Entry, list[Entry]]:
    """With its lines. `named` are the amounts that have the feed's own label."""
    totals = [entry for entry in entries if entry.role in TOTALS and entry.amount]
    final = [entry for entry in named or totals if named or not _is_after_the_total(entry, sums)]
    # A total that is part of a later one is only a subtotal.
    partial = {e.amount for total in final for e in within([total]) if e.role in BARE_SUMS and e.amount != total.amount}
    if not (final := [entry for entry in final if entry.amount not in partial]):
        raise UnreadableFileError(f"no total was found. Check that the file is whole. {_NAME_IT}")
    total = min(final, key=lambda e: (TOTALS.index(e.role or ""), e.role == "due" and is_open(e), -abs(e.amount)))
    total, details = _confirmed(total, totals, sums)
    unused = [entry for entry in sums.rest if entry.origin not in details.used]
    if other := next((other for other in final if _is_a_rival(other, total, details, sums, unused)), None):
        raise UnreadableFileError(f"its total could be {total} or {other}. {_NAME_IT}")
    if sum_of(left := _left_over(details, unused, is_sure=bool(named) or total.role != "total")):
        advice = "If it is no charge, add its words to the feed's `skip_rows`."
        raise UnreadableFileError(f"{left[0]} looks like a charge, but is not part of {total}. {advice}")
    return total, details.lines


def _is_after_the_total(outer: Entry, sums: Sums) -> bool:
    """What follows a total, if it is no tax, may be a further charge or may belong to the account."""
    inner = [part for part in outer.parts if part.role in BARE_SUMS]
    more = [part for part in outer.parts if part.role not in (*BARE_SUMS, "rounding")]
    if len(inner) != 1 or inner[0].role not in TOTALS or not more or any(part.role == "tax" for part in more):
        return False
    has_tax = any(entry.role == "tax" for entry in within(inner))
    if inner[0].role == "current" and (sums.account or (has_tax and sum_of(more) < 0)):
        return True
    may_be_owed = outer.role == "due" and any(e.amount > 0 and not says(e.label, "parts", "fee") for e in more)
    if inner[0].role == "current" or has_tax or may_be_owed:
        raise UnreadableFileError(f"its total could be {inner[0]} or {outer}. {_NAME_IT}")
    return False


def _confirmed(total: Entry, totals: list[Entry], sums: Sums) -> tuple[Entry, Details]:
    """A total is often printed in a box on the first page, and again under the lines that make it."""
    errors, found = [], list[Details]()
    for amount in [total.amount] if total.parts else sums.charges_in(total):
        repeats = sorted((entry for entry in totals if entry.amount == amount), key=is_open)[:MOST_TRIED]
        for entry in [*repeats, replace(total, amount=amount, parts=[])]:
            try:
                found += [Details(entry, sums)] if entry in repeats or not found else []
            except UnreadableFileError as error:
                errors.append(error)
        if found:
            return replace(total, amount=amount), max(found, key=lambda each: _detail(each.lines))
    raise errors[0]


def _detail(lines: list[Entry]) -> tuple[bool, int]:
    return any(line.role == "tax" or line.tax for line in lines), sum(line.is_priced for line in lines)


def _is_a_rival(other: Entry, total: Entry, details: Details, sums: Sums, unused: list[Entry]) -> bool:
    net = sum_of(line for line in details.lines if line.role != "tax")
    known = {abs(entry.amount) for entry in (total, *details.used.values(), *sums.account)} | {abs(net)}
    if other.role != "total" and other.parts and other.origin not in details.used:
        known -= {abs(line.amount) for line in details.lines if len(details.lines) > 1}  # it has other lines
    if abs(other.amount) in known or total.amount in sums.charges_in(other):
        return False
    if total.role == "total" or other.role == "current":
        return True
    if other.role == "total":  # any table may have one
        return is_open(other) and other.amount > total.amount and other.row.page == total.row.page and not sums.account
    # A deposit may have any name, but it comes off the total.
    is_deposit = total.role == "current" and total.amount - other.amount in {abs(entry.amount) for entry in unused}
    return not sums.account and not is_deposit


def _left_over(details: Details, unused: list[Entry], is_sure: bool) -> list[Entry]:
    """A table that gives some lines must give all. A bare Total may be of earlier months, after the real charges."""
    first, last = (pick(line.row.at for line in details.lines) for pick in (min, max))
    tables = {line.table for line in details.lines if line.table and not line.role}
    known = {entry.amount for entry in details.used.values()}
    free = [entry for entry in unused if entry.role in (None, "calls")]
    earlier = [e for e in free if not is_sure and e.row.height and e.row.line < first[0] and e.amount not in known]
    return [entry for entry in free if entry.table in tables and entry.row.at < last] + earlier
