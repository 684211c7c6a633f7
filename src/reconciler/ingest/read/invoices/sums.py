"""Confirms each printed sum as a bookkeeper would, by adding up the column above it.

A sum takes in an unbroken run of amounts that starts at a heading, a gap or an earlier sum. Amounts are never picked
out because they happen to add up.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, pairwise, product, takewhile

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices.entries import Entry
from reconciler.ingest.read.invoices.figures import HALF_A_CENT, is_rounding
from reconciler.ingest.read.invoices.headers import QUANTITIES
from reconciler.ingest.read.invoices.roles import ACCOUNT, BARE_SUMS, SUMS, TOTALS
from reconciler.ingest.read.invoices.rows import Cell, Row
from reconciler.ingest.read.words import says

MAX_STEPS = 2_000_000
MAX_DEPTH = 100

_A_CALL = re.compile(r"(?i)(?=.*\d:\d\d)(?=.*(\d{7}|\d{3}\W{1,2}\d{3}\W\d{4}))")  # a time and a phone number


def sum_of(entries: Iterable[Entry]) -> Decimal:
    return sum((entry.amount for entry in entries), Decimal(0))


def within(entries: list[Entry], depth: int = 0) -> list[Entry]:
    """The entries, and everything that they add up."""
    if depth > MAX_DEPTH:
        raise UnreadableFileError(f"its sums are nested deeper than the limit of {MAX_DEPTH} levels.")
    return [each for entry in entries for each in (entry, *(within(entry.parts, depth + 1) if entry.parts else ()))]


def grouped(entries: Iterable[Entry], key: Callable[[Entry], object]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return list(groups.values())


def is_open(entry: Entry) -> bool:
    """A sum that the column above it does not confirm. A table elsewhere still may."""
    return entry.role in BARE_SUMS and not entry.parts


def _meant(entry: Entry, way: str) -> Entry:
    """A column may be summed with or without the tax beside it, and may print credits with no sign."""
    is_credit = way == "signed" and entry.amount > 0 and says(f"{entry.label} {entry.section}", "parts", "credit")
    if is_credit and entry.role in (None, "part"):
        return replace(entry, amount=-entry.amount, parts=[replace(each, amount=-each.amount) for each in entry.parts])
    if way == "signed" or not entry.tax:
        return entry
    amount, tax = (entry.amount + entry.tax, entry.tax) if way == "gross" else (entry.amount - entry.tax, Decimal(0))
    return replace(entry, amount=amount, tax=tax, parts=[_meant(part, way) for part in entry.parts])


class Sums:
    """Fills in the `parts` of each sum. `rest` is what no sum took in. A part's amount includes its `tax`."""

    def __init__(self, entries: list[Entry], rates: list[Decimal]) -> None:
        self.rates, self._steps, self._taken = rates, 0, set[tuple[Row, Cell]]()
        self.account = _account(entries)
        counted = [entry for entry in entries if entry.amount or re.search("[1-9]", entry.text_under(*QUANTITIES))]
        charges = _with_groups([entry for entry in counted if entry.role not in (*ACCOUNT, "note", "carried")])
        taxes = [entry for entry in charges if entry.role == "tax"]
        self.taxes = (grouped(taxes, lambda entry: entry.block) + [[entry] for entry in taxes])[:20]
        self.rest: list[Entry] = []
        for entry, following in pairwise([*charges, *charges[-1:]]):
            if self.rest and entry.amount and not entry.parts and _may_be_sum(entry, self.rest[-1], following):
                self._confirm(entry)
            if entry.label or entry.parts or (entry.header and entry.header.lists_items):
                self.rest.append(entry)

    def charges_in(self, total: Entry) -> list[Decimal]:
        """An amount due may or may not include an earlier balance. The likeliest comes first."""
        balances = [entry.amount for entry in self.account if entry.role == "balance"]
        paid = {(entry.label, abs(entry.amount)) for entry in self.account if entry.role == "payment"}
        earlier = [sum(balances[:1]) - sum(amount for _, amount in paid), *balances[-1:]]
        ways = {"due": [*earlier, 0], "total": [0, *earlier]}.get(total.role or "", [0])
        return [total.amount - each for each in dict.fromkeys(ways)]

    def _confirm(self, entry: Entry) -> None:
        """The amounts in line with the sum come first, and then all but those of a panel at the side."""
        column = [each for each in self.rest if each.cell.overlap(entry.cell) > -entry.row.height]
        whole = [e for e in self.rest if e.header or e.cell is e.row.cells[-1] or e.row is entry.row or e.parts]
        for run, amount in product((column, whole)[: 1 + (column != whole)], self.charges_in(entry)):
            parts = self.fitted(replace(entry, amount=amount), run, is_above=True)
            # Two lines may well have the same amount.
            if parts and (entry.role or not entry.label or len(parts) > 1 or parts[0].is_priced or parts[0].parts):
                is_after_tax = parts[-1].role == "tax" != parts[0].role and entry.role not in (*TOTALS, "tax")
                entry.role = "total" if is_after_tax else entry.role or "subtotal"
                entry.amount, entry.parts, entry.tax = amount, parts, sum((part.tax for part in parts), Decimal(0))
                self._taken |= {part.origin for part in parts}
                self.rest = [each for each in self.rest if each.origin not in self._taken]
                return

    def fitted(self, total: Entry, run: list[Entry], is_above: bool = False) -> list[Entry] | None:
        """A table, or the end of the column above, as the parts of a sum, with its tax and any rounding."""
        rounded = None
        for members, tax in self._ways(total, run, is_above):
            left = total.amount - sum_of(tax)
            for at in reversed(range(len(members))):
                left -= members[at].amount
                if at and not (is_above and _starts_a_run(members[at], members[at - 1])):
                    continue
                if not left:
                    return members[at:] + tax
                if not rounded and is_rounding(left, len(members) - at + len(tax)) and left != total.amount:
                    rounded = [*members[at:], _made(total, "Rounding", left, "rounding"), *tax]
                for rate in self.rates if total.role in TOTALS and not self.taxes else ():  # only its rate is printed
                    if abs((total.amount - left) * rate / 100 - left) <= HALF_A_CENT:
                        return [*members[at:], _made(total, f"Tax {rate}%", left, "tax")]
        return rounded

    def _ways(self, total: Entry, run: list[Entry], is_above: bool) -> Iterator[tuple[list[Entry], list[Entry]]]:
        """The tax may stand among the amounts, or in a panel or table of its own, or be included in them."""
        apart = [
            each for each in self.taxes if total.role in TOTALS and not (is_above and each[0].origin in self._taken)
        ]
        confirmed = [entry for entry in run if not is_open(entry)]
        for printed, way in product((confirmed, run)[: 1 + (confirmed != run)], ("", "net", "gross", "signed")):
            self._steps += len(run) * (1 + len(apart) // 4)
            if self._steps > MAX_STEPS:
                raise UnreadableFileError(f"checking its sums takes more than the limit of {MAX_STEPS:,} steps.")
            members = [_meant(entry, way) for entry in printed] if way else printed
            if not way or members != printed:
                yield members, []
                untaxed = [entry for entry in members if entry.role != "tax"]
                yield from ((untaxed, tax) for tax in (*apart, []) if total.role in BARE_SUMS and self.taxes)


def _may_be_sum(entry: Entry, last: Entry, following: Entry) -> bool:
    """A sum with an unknown label, or none, is known by its place: after the tax, or set apart before it."""
    if entry.role or entry.is_priced:
        return entry.role in SUMS or (entry.role == "tax" and says(entry.label, "amounts", "part"))
    is_set_apart = entry.block != last.block or entry.left > last.left + 5 * last.row.height or last.is_priced
    return not entry.label or last.role == "tax" or (following.role == "tax" and is_set_apart)


def _starts_a_run(entry: Entry, before: Entry) -> bool:
    is_at_a_sum = entry.role in BARE_SUMS or before.role in BARE_SUMS or bool(before.parts)
    return is_at_a_sum or entry.block != before.block or entry.role == "tax" != before.role


def _made(total: Entry, label: str, amount: Decimal, role: str) -> Entry:
    return Entry(total.row, label, replace(total.cell, text=label), amount, role)


def _account(entries: list[Entry]) -> list[Entry]:
    """An earlier balance and its payment stand together, so one is known by the other whatever it is called."""
    for upper, lower in pairwise(entries):
        if upper.role in ACCOUNT and not lower.role and lower.amount < 0 and lower.block == upper.block:
            lower.role = "payment" if lower.cell.overlap(upper.cell) > 0 or lower.row is upper.row else None
    roles = [entry.role for entry in entries]
    if roles[:2] == [None, "payment"] and "balance" not in roles and not entries[0].is_priced:
        entries[0].role = "balance"
    return [entry for entry in entries if entry.role in ACCOUNT and entry.amount]


def _with_groups(entries: list[Entry]) -> list[Entry]:
    """A list of calls becomes one entry. So does a heading with an amount, if the lines under it add up to that."""
    found: list[Entry] = []  # from the last
    for is_call, run in groupby(
        reversed(entries), lambda e: not e.role and bool(_A_CALL.match(e.row.text)) and e.table
    ):
        calls = list(run)
        whole = replace(calls[-1], cell=replace(calls[-1].cell, text="calls"), role="calls", parts=calls[::-1])
        for entry in [replace(whole, amount=sum_of(calls))] if is_call else calls:
            members = list(takewhile(lambda each: _is_under(each, entry), reversed(found)))  # noqa: B023
            if members and sum_of(members) == entry.amount and (len(members) > 1 or members[0].left > entry.left):
                entry.parts = members
                del found[-len(members) :]
            found.append(entry)
    return found[::-1]


def _is_under(entry: Entry, heading: Entry) -> bool:
    if heading.role in (*BARE_SUMS, "calls") or heading.is_priced or entry.role in SUMS or entry.row is heading.row:
        return False
    is_indented = entry.left > heading.left + heading.row.height / 4
    return is_indented or entry.row.is_bold < heading.row.is_bold or entry.is_priced
