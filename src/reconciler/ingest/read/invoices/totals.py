"""Finds the total of an invoice's current charges by its label, and checks that no other total contradicts it."""

from dataclasses import replace

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoice_words import bare, plain
from reconciler.ingest.read.invoices.details import Details
from reconciler.ingest.read.invoices.entries import BARE_SUMS, TOTALS, Entry
from reconciler.ingest.read.invoices.sums import Sums, is_open, sum_of, within

MOST_TRIED = 6  # of the places where one total is repeated

_NAME_IT = "Set the feed's `total` to the label of this invoice's own charges with tax."


def named_by_feed(entries: list[Entry], label: str) -> list[Entry]:
    """The feed's label may leave out a date at the end."""
    named = [entry for entry in entries if f"{plain(entry.label)} ".startswith(f"{plain(label)} ")]
    named = [entry for entry in named if bare(entry.label) == bare(label)] or named
    for entry in named:
        entry.role = entry.role if entry.role in TOTALS else "current"
    return named


def find_total(entries: list[Entry], sums: Sums, named: list[Entry]) -> tuple[Entry, Details]:
    totals = [entry for entry in entries if entry.role in TOTALS and entry.amount]
    final = _final(named, sums, is_settled=True) if named else _final(totals, sums, is_settled=False)
    rank = next(filter(None, ([entry for entry in final if entry.role == role] for role in TOTALS)), None)
    if not rank:
        raise UnreadableFileError(f"no total was found. If the file is whole, s{_NAME_IT[1:]}")
    total = max(
        rank,
        key=lambda entry: (bool(entry.parts), abs(entry.amount)) if entry.role == "due" else (0, abs(entry.amount)),
    )
    total, details = _confirmed(total, totals, sums)
    _check_rivals(total, details, sums, final)
    _check_nothing_is_left(total, details, sums, is_known=bool(named) or any(e.role != "total" for e in final))
    return total, details


def _final(totals: list[Entry], sums: Sums, is_settled: bool) -> list[Entry]:
    """A total that is part of a later one is only a subtotal, unless what follows it belongs to the account."""
    partial, adjusted = set(), set()
    for outer in totals:
        inner = [part for part in outer.parts if part.role in BARE_SUMS]
        more = [part for part in outer.parts if part.role not in (*BARE_SUMS, "rounding")]
        if (
            len(inner) == 1
            and more
            and inner[0].role in TOTALS
            and not is_settled
            and all(e.role != "tax" for e in more)
        ):
            has_tax = any(entry.role == "tax" for entry in within(inner[0]))
            if inner[0].role == "current" and (sums.account or (has_tax and sum_of(more) < 0)):
                adjusted.add(outer)
                continue
            if inner[0].role == "current" or (has_tax and sum_of(more) < 0):
                raise UnreadableFileError(f"its total could be {inner[0].named} or {outer.named}. {_NAME_IT}")
        partial |= {entry.amount for entry in within(outer) if entry.role in BARE_SUMS} - {outer.amount}
    final = [entry for entry in totals if entry not in adjusted]
    return [entry for entry in final if entry.amount not in partial] or final


def _confirmed(total: Entry, totals: list[Entry], sums: Sums) -> tuple[Entry, Details]:
    """A total is often printed in a box on the first page, and again under the lines that make it."""
    errors = []
    for amount in [total.amount] if total.parts else sums.charges_in(total):
        repeats = sorted((entry for entry in totals if entry.amount == amount), key=is_open)[:MOST_TRIED]
        found = []
        for entry in repeats or [replace(total, amount=amount)]:
            try:
                found.append(Details(entry, sums))
            except UnreadableFileError as error:
                errors.append(error)
        if found:
            return replace(total, amount=amount), max(found, key=_detail)
    raise errors[0]


def _detail(details: Details) -> tuple[bool, int]:
    has_tax = any(line.role == "tax" or line.tax for line in details.lines)
    return has_tax, sum(line.is_priced for line in details.lines)


def _check_rivals(total: Entry, details: Details, sums: Sums, others: list[Entry]) -> None:
    net = sum_of(line for line in details.lines if line.role != "tax")
    known = {abs(entry.amount) for entry in (total, *details.used.values(), *sums.account)} | {abs(net)}
    unused = {abs(entry.amount) for entry in sums.rest if entry.origin not in details.used}
    for other in others:
        is_explained = abs(other.amount) in known or total.amount in sums.charges_in(other)
        # A deposit may have any name, but it comes off a total that is already confirmed.
        is_explained |= (total.role, other.role) == ("current", "due") and total.amount - other.amount in unused
        if other.role == "total":  # any table may have one
            is_larger = abs(other.amount) > abs(total.amount) and other.row.page == total.row.page and is_open(other)
            is_rival = total.role == "total" or (is_larger and not sums.account)
        else:
            is_rival = other.role == "current" or not sums.account or total.role == "total"
        if is_rival and not is_explained:
            raise UnreadableFileError(f"its total could be {total.named} or {other.named}. {_NAME_IT}")


def _check_nothing_is_left(total: Entry, details: Details, sums: Sums, is_known: bool) -> None:
    """A table that gives some of the lines must give all that it has above the last of them."""
    first, last = (pick((line.row.line, line.row.top) for line in details.lines) for pick in (min, max))
    tables = {line.table for line in details.lines if line.is_priced or line.role is None} - {0}
    known = {entry.amount for entry in details.used.values()}
    free = [entry for entry in sums.rest if entry.origin not in details.used and entry.role in (None, "calls")]
    left = [e for e in free if e.table in tables and (e.row.line, e.row.top) < last]
    # A bare Total may belong to a table of earlier months, after the real charges.
    left += [e for e in free if not is_known and e.row.height and e.row.line < first[0] and e.amount not in known]
    if sum_of(left):
        raise UnreadableFileError(
            f"{left[0].named} looks like a charge, but is not part of {total.named}. "
            "If it is no charge, add its words to the feed's `skip_rows`."
        )
