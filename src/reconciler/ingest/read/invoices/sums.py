"""Confirms each printed sum as a bookkeeper would, by adding up the column above it.

A sum takes in an unbroken run of amounts that starts at a heading, a gap or an earlier sum. Amounts are never picked
out because they happen to add up.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, pairwise, takewhile

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoice_words import says
from reconciler.ingest.read.invoices.entries import ACCOUNT, BARE_SUMS, SUMS, TOTALS, Entry
from reconciler.ingest.read.invoices.rows import Cell, Row

MAX_STEPS = 2_000_000
MAX_DEPTH = 100
MOST_ROUNDING = Decimal("0.05")
HALF_A_CENT = Decimal("0.005")


def sum_of(entries: Iterable[Entry]) -> Decimal:
    return sum((entry.amount for entry in entries), Decimal(0))


def within(entry: Entry, depth: int = 0) -> Iterator[Entry]:
    """The entry, and everything that it adds up."""
    if depth > MAX_DEPTH:
        raise UnreadableFileError(f"its sums are nested deeper than the limit of {MAX_DEPTH} levels.")
    yield entry
    for part in entry.parts:
        yield from within(part, depth + 1)


def grouped(entries: Iterable[Entry], key: Callable[[Entry], object]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return list(groups.values())


def is_open(entry: Entry) -> bool:
    """A sum that the column above it does not confirm. A table elsewhere still may."""
    return entry.role in BARE_SUMS and not entry.parts


def _with_tax_column(entry: Entry) -> Entry:
    if not entry.tax:
        return entry
    return replace(entry, amount=entry.amount + entry.tax, parts=list(map(_with_tax_column, entry.parts)))


def _without_tax_column(entry: Entry) -> Entry:
    if not entry.tax:
        return entry
    parts = list(map(_without_tax_column, entry.parts))
    return replace(entry, amount=entry.amount - entry.tax, tax=Decimal(0), parts=parts)


def _with_credit_sign(entry: Entry) -> Entry:
    if (
        entry.amount <= 0
        or entry.role not in (None, "part")
        or not says(f"{entry.label} {entry.section}", "parts", "credit")
    ):
        return entry
    return replace(entry, amount=-entry.amount, parts=[replace(part, amount=-part.amount) for part in entry.parts])


# How a column is meant, from the likeliest. Afterwards an entry's amount always includes its `tax`.
_VIEWS = (lambda entry: entry, _without_tax_column, _with_tax_column, _with_credit_sign)


class Sums:
    """Fills in the `parts` of each sum. `rest` is what no sum took in, in the order printed."""

    def __init__(self, entries: list[Entry], rates: list[Decimal]) -> None:
        self._rates, self._steps = rates, 0
        self.account = _account(entries)
        charges = [entry for entry in entries if entry.role not in (*ACCOUNT, "note", "carried")]
        charges = _with_groups([entry for entry in charges if entry.amount or entry.is_priced or entry.role in TOTALS])
        taxes = [entry for entry in charges if entry.role == "tax"]
        self.taxes = (grouped(taxes, lambda entry: entry.block) + [[entry] for entry in taxes])[:20]
        self.rest: list[Entry] = []
        self._taken: set[tuple[Row, Cell]] = set()
        for entry, following in pairwise([*charges, None]) if charges else ():
            assert entry
            is_sum = entry.role in SUMS or (entry.role == "tax" and says(entry.label, "amounts", "part"))
            if entry.amount and (is_sum or (not entry.parts and self._may_be_sum(entry, following))):
                self._confirm(entry)
            if entry.amount or entry.role not in TOTALS:
                self.rest.append(entry)

    def _may_be_sum(self, entry: Entry, following: Entry | None) -> bool:
        """A sum with an unknown label, or none, is known by its place: after the tax, or set apart before it."""
        if entry.role or entry.is_priced or not self.rest:
            return False
        last = self.rest[-1]
        is_set_apart = entry.block != last.block or entry.left > last.left + 5 * last.row.height or last.is_priced
        return not entry.label or last.role == "tax" or bool(following and following.role == "tax" and is_set_apart)

    def charges_in(self, total: Entry) -> list[Decimal]:
        """An amount due may or may not include an earlier balance. The likeliest comes first."""
        if total.role not in ("due", "total"):
            return [total.amount]
        balances = [entry.amount for entry in self.account if entry.role == "balance"]
        paid = {(entry.label, abs(entry.amount)) for entry in self.account if entry.role == "payment"}
        owed = sum(balances[:1], Decimal(0)) - sum(amount for _, amount in paid)
        earlier = [owed, *balances[-1:]]
        ways = [*earlier, 0] if total.role == "due" else [0, *earlier]
        return [total.amount - each for each in dict.fromkeys(ways)]

    def _confirm(self, entry: Entry) -> None:
        self._count(len(self.rest))
        margin = entry.row.height
        column = [
            each
            for each in self.rest
            if each.cell.overlap(entry.cell) > -margin or (each.row is entry.row and each.role not in TOTALS)
        ]
        # The amounts in line with it come first. Those of a panel at the side are the last of no row.
        whole = [
            each
            for each in self.rest
            if each.cell.right >= each.row.cells[-1].right or each.header or each in column[-9:]
        ]
        for run in (column, whole) if column != whole else (column,):
            for amount in self.charges_in(entry):
                parts = self.fitted(replace(entry, amount=amount), run, starts_anywhere=True)
                # Two lines may well have the same amount.
                if parts and (entry.role or not entry.label or len(parts) > 1 or parts[0].is_priced or parts[0].parts):
                    is_after_tax = parts[-1].role == "tax" and any(part.role != "tax" for part in parts)
                    if is_after_tax and entry.role not in (*TOTALS, "tax"):
                        entry.role = "total"
                    entry.role, entry.amount, entry.parts = entry.role or "subtotal", amount, parts
                    entry.tax = sum((part.tax for part in parts), Decimal(0))
                    self._taken |= {part.origin for part in parts}
                    self.rest = [each for each in self.rest if each.origin not in self._taken]
                    return

    def fitted(self, total: Entry, run: list[Entry], starts_anywhere: bool = False) -> list[Entry] | None:
        """The run as the parts of this sum, with any tax that is stated apart from it, and any rounding."""
        confirmed = [entry for entry in run if not is_open(entry)]
        stated = [taxes for taxes in self.taxes if not (starts_anywhere and taxes[0].origin in self._taken)]
        stated *= total.role in TOTALS
        runs = []
        for printed in (confirmed, run) if confirmed != run else (run,):
            self._count(len(_VIEWS) * len(printed))
            viewed = [list(map(view, printed)) for view in _VIEWS]
            runs += [printed, *(each for each in viewed if each != printed)]
        for may_round in (False, True):
            for each in runs:
                untaxed = [entry for entry in each if entry.role != "tax"]
                for members, taxes in [(each, [[]]), (untaxed, [*stated, []] if total.role in BARE_SUMS else [])]:
                    for start, amount in self._starts(members, starts_anywhere) if taxes else ():
                        for tax in taxes:
                            left = total.amount - amount - sum_of(tax)
                            count = len(members) - start + len(tax)
                            if not left:
                                return members[start:] + tax
                            if may_round and abs(left) <= min(HALF_A_CENT * count, MOST_ROUNDING) and amount:
                                return [*members[start:], _made(total, "Rounding", left, "rounding"), *tax]
        # The tax may be printed as a rate only.
        for start, amount in self._starts(run, starts_anywhere) if total.role in TOTALS and not self.taxes else ():
            for rate in self._rates:
                if abs(amount * rate / 100 - (tax := total.amount - amount)) <= HALF_A_CENT < abs(tax):
                    return [*run[start:], _made(total, f"Tax {rate}%", tax, "tax")]
        return None

    def _starts(self, run: list[Entry], anywhere: bool) -> Iterator[tuple[int, Decimal]]:
        """Where a sum could start, from the nearest, with the amount from there on."""
        amount = Decimal(0)
        for at in reversed(range(len(run))):
            self._count(1)
            entry, before = run[at], run[at - 1]
            amount += entry.amount
            is_sum = entry.role in BARE_SUMS or before.role in BARE_SUMS or before.parts
            is_tax = entry.role == "tax" and before.role != "tax"
            if not at or (anywhere and (entry.block != before.block or is_sum or is_tax)):
                yield at, amount

    def _count(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise UnreadableFileError(f"checking its sums takes more than the limit of {MAX_STEPS:,} additions.")


def _made(total: Entry, label: str, amount: Decimal, role: str) -> Entry:
    return Entry(total.row, label, Cell(label, total.cell.left, total.cell.right), amount, role)


def _account(entries: list[Entry]) -> list[Entry]:
    """An earlier balance and its payment stand together, so one is known by the other whatever it is called."""
    has_balance = any(entry.role == "balance" for entry in entries)
    for at, (upper, lower) in enumerate(pairwise(entries)):
        if upper.role in ACCOUNT and not lower.role and lower.amount < 0 and lower.block == upper.block:
            lower.role = "payment"
        elif lower.role == "payment" and not (has_balance or upper.role or upper.is_priced) and at == 0:
            upper.role = "balance"
    return [entry for entry in entries if entry.role in ACCOUNT and entry.amount]


def _with_groups(entries: list[Entry]) -> list[Entry]:
    """A list of calls becomes one entry. So does a heading with an amount, if the lines under it add up to that."""
    found: list[Entry] = []  # from the last
    for (is_call, _), run in groupby(reversed(entries), lambda e: (not e.role and e.is_a_call, e.table)):
        if is_call:
            calls = list(run)[::-1]
            cell = replace(calls[0].cell, text="calls")
            found.append(replace(calls[0], label="", cell=cell, amount=sum_of(calls), role="calls", parts=calls))
            continue
        for entry in run:
            members = list(takewhile(lambda each: _is_under(each, entry), reversed(found)))  # noqa: B023
            is_indented = members and members[0].left > entry.left
            if (len(members) > 1 or is_indented) and sum_of(members) == entry.amount:
                entry.parts = members
                del found[-len(members) :]
            found.append(entry)
    return found[::-1]


def _is_under(entry: Entry, heading: Entry) -> bool:
    if heading.role in BARE_SUMS or heading.is_priced or entry.role in SUMS or entry.row is heading.row:
        return False
    is_indented = entry.left > heading.left + (2 if heading.row.height else 0)
    is_lighter = entry.row.is_bold < heading.row.is_bold
    return _is_near(entry.row, heading.row) and (is_indented or is_lighter or entry.is_priced)


def _is_near(row: Row, other: Row) -> bool:
    return bool(row.height) or row.page == other.page
