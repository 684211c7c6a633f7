"""Gives the lines before tax, and the tax as lines of its own. Prices and CDRs are always compared before tax."""

import re
from dataclasses import replace
from decimal import Decimal

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoice_words import says
from reconciler.ingest.read.invoices.entries import Entry
from reconciler.ingest.read.invoices.figures import PERCENT, percents_in
from reconciler.ingest.read.invoices.rows import Row
from reconciler.ingest.read.invoices.sums import HALF_A_CENT, Sums, grouped, sum_of
from reconciler.text import cents

MOST_PERCENT = Decimal(40)

_STATE_IT = "Set the feed's `included_tax_percent` to the rate of tax in its prices, or to 0 if they have none."


def rates_in(rows: list[Row], entries: list[Entry]) -> list[Decimal]:
    """The rates of tax that the invoice prints, other than 0."""
    texts = [row.text for row in rows if "%" in row.text and says(row.text, "parts", "tax") and len(row.text) < 150]
    texts += [
        text for entry in entries for column, text in entry.texts.items() if says(column.cell.text, "parts", "tax")
    ]
    return list(dict.fromkeys(rate for text in texts for rate in percents_in(text) if rate))[:10]


def with_tax_apart(
    lines: list[Entry], entries: list[Entry], sums: Sums, rates: list[Decimal], stated_rate: Decimal | None
) -> list[Entry]:
    total = sum_of(lines)
    if any(line.role == "tax" for line in lines):
        _check_size(lines)
        return lines
    if any(line.tax for line in lines):
        return _split(lines, [line.tax for line in lines], "Tax")
    if stated_rate is not None:
        tax = cents(total * stated_rate / (100 + stated_rate))
        return _split(lines, _shares(lines, tax), f"Tax {stated_rate}%") if tax else lines
    _check_for_unknown_tax(lines)
    if any(says(line.label, "parts", "tax") and not says(line.label, "parts", "with_tax") for line in lines):
        return lines  # such as "Taxes and fees"
    printed = {abs(entry.amount) for entry in entries}
    stated = [taxes for taxes in sums.taxes if 0 < abs(sum_of(taxes)) < abs(total) / 2]
    for taxes in stated:
        tax, label = abs(sum_of(taxes)).copy_sign(total), taxes[0].label
        if abs(total + tax) in printed:
            break  # the tax comes on top, so this is not the total
        own = [next(iter(set(percents_in(line.row.text)) & set(rates)), Decimal(0)) for line in lines]
        by_line = [line.amount * rate / (100 + rate) for line, rate in zip(lines, own, strict=True)]
        if abs(sum(by_line) - tax) <= HALF_A_CENT * (len(lines) + 1):
            return _split(lines, _shares(lines, tax, by_line), label)
        # With no rate printed, one round rate must fit, or some of the lines may be free of tax.
        is_included = abs(total - tax) in printed or says(label, "is_included")
        likely = rates or [round(200 * tax / (total - tax)) / Decimal(2)] * is_included
        fits = any(abs(total * rate / (100 + rate) - tax) <= HALF_A_CENT * (len(lines) + 1) for rate in likely)
        if fits or (is_included and len(lines) == 1):
            return _split(lines, _shares(lines, tax), label)
    if stated:
        raise UnreadableFileError(f"it is not clear which lines include {stated[0][0].named}. {_STATE_IT}")
    is_zero = any(entry.role == "tax" and not entry.amount for entry in entries)
    names = (f"{e.label} {e.header.amount.cell.text if e.header else ''}" for e in entries)
    if not is_zero and (rates or any(says(name, "parts", "with_tax") for name in names)):
        raise UnreadableFileError(f"it mentions tax, but no amount of tax was found. {_STATE_IT}")
    return lines


def _check_size(lines: list[Entry]) -> None:
    """A charge may well name its tax. A real tax is no more than its rate allows."""
    charged = sum(abs(line.amount) for line in lines if line.role != "tax")
    for line in (line for line in lines if line.role == "tax" and not line.stated_type):
        rate = sum(percents_in(line.row.text)) or MOST_PERCENT
        if abs(line.amount) > charged * rate / 100 * Decimal("1.2") + 1:
            raise UnreadableFileError(
                f"{line.named} is too high to be a tax. Give its type under the feed's `line_types`."
            )


def _check_for_unknown_tax(lines: list[Entry]) -> None:
    last = lines[-1]
    is_percentage = re.search(PERCENT, last.row.text) and last.amount > 0 and not last.is_priced and len(lines) > 1
    is_percentage = is_percentage and not re.search(PERCENT, lines[-2].row.text)
    if is_percentage and not (last.stated_type or says(last.label, "parts", "fee") or says(last.label, "parts", "tax")):
        raise UnreadableFileError(f"{last.named} may be a tax. Give its type under the feed's `line_types`.")


def _shares(lines: list[Entry], tax: Decimal, unrounded: list[Decimal] | None = None) -> list[Decimal]:
    """They add up to the tax exactly."""
    shares, running, total = [], Decimal(0), sum_of(lines)
    for share in unrounded or [line.amount * tax / total for line in lines]:
        shares.append(cents(running + share) - cents(running))
        running += share
    shares[shares.index(max(shares, key=abs))] += tax - sum(shares)
    return shares


def _split(lines: list[Entry], taxes: list[Decimal], label: str) -> list[Entry]:
    net = [replace(line, amount=line.amount - tax, tax=tax) for line, tax in zip(lines, taxes, strict=True)]
    tables = grouped((line for line in net if line.tax), lambda line: line.table)
    return net + [
        Entry(table[-1].row, label, table[-1].cell, sum((line.tax for line in table), Decimal(0)), "tax")
        for table in tables
    ]
