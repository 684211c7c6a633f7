"""Gives the lines before tax, and the tax as a line of its own. Prices and CDRs are always compared before tax."""

from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, pairwise

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoice_words import says
from reconciler.ingest.read.invoices.entries import Entry
from reconciler.ingest.read.invoices.figures import is_rounding, percents_in
from reconciler.ingest.read.invoices.rows import Row
from reconciler.ingest.read.invoices.sums import Sums, sum_of
from reconciler.text import cents

MOST_PERCENT = Decimal(40)

_STATE_IT = "Set the feed's `included_tax_percent` to the rate of tax in its prices, or to 0 if they have none."
_TYPE_IT = "Give its type under the feed's `line_types`."


def rates_in(rows: list[Row], entries: list[Entry]) -> list[Decimal]:
    """The rates of tax that the invoice prints, other than 0."""
    texts = [row.text for row in rows if "%" in row.text and says(row.text, "parts", "tax") and len(row.text) < 150]
    texts += [text for entry in entries for key, text in entry.texts.items() if says(key.cell.text, "parts", "tax")]
    return list(dict.fromkeys(rate for text in texts for rate in percents_in(text) if rate))[:10]


def with_tax_apart(lines: list[Entry], entries: list[Entry], sums: Sums, percent: Decimal | None) -> list[Entry]:
    """`percent` is the feed's `included_tax_percent`."""
    total, charged = sum_of(lines), sum(abs(line.amount) for line in lines if line.role != "tax")
    for line in (line for line in lines if line.role == "tax" and not line.stated_type):
        # A charge may well name its tax. A real tax is not far above what its rate allows.
        if abs(line.amount) > charged * (sum(percents_in(line.row.text)) or MOST_PERCENT) / 80 + 1:
            raise UnreadableFileError(f"{line} is too high to be a tax. {_TYPE_IT}")
    if any(line.role == "tax" for line in lines):
        return lines
    if any(line.tax for line in lines):
        return _split(lines, [line.tax for line in lines], "Tax")
    if percent is not None:
        return _split(lines, _included(lines, [percent] * len(lines)), f"Tax {percent}%") if percent else lines
    if any(says(line.label, "parts", "tax") and not says(line.label, "parts", "with_tax") for line in lines):
        return lines  # such as "Taxes and fees"
    last, with_percent = lines[-1], [bool(percents_in(line.row.text)) for line in lines[-2:]]
    is_known = last.is_priced or last.stated_type or last.amount < 0 or says(last.label, "parts", "fee")
    if with_percent == [False, True] and not is_known:
        raise UnreadableFileError(f"{last} may be a tax. {_TYPE_IT}")
    if stated := [taxes for taxes in sums.taxes if 0 < abs(sum_of(taxes)) < abs(total) / 2]:
        return _with_included_tax(lines, stated, sums.rates, {abs(entry.amount) for entry in entries})
    names = (f"{entry.label} {entry.header.amounts[0].cell.text if entry.header else ''}" for entry in entries)
    is_zero = any(entry.role == "tax" and not entry.amount for entry in entries)
    if not is_zero and (sums.rates or any(says(name, "parts", "with_tax") for name in names)):
        raise UnreadableFileError(f"it mentions tax, but no amount of tax was found. {_STATE_IT}")
    return lines


def _with_included_tax(
    lines: list[Entry], stated: list[list[Entry]], rates: list[Decimal], printed: set[Decimal]
) -> list[Entry]:
    """Each line's own rate, or one rate for all, must give the tax. Otherwise some lines may be free of tax."""
    total = sum_of(lines)
    own = [max(set(percents_in(line.row.text)) & set(rates), default=Decimal(0)) for line in lines]
    for taxes in stated:
        tax, label = sum_of(taxes).copy_sign(total), taxes[0].label
        if abs(total + tax) in printed:
            break  # the tax comes on top, so this is not the total
        implied = 100 * tax / (total - tax)
        likely = [implied if len(lines) == 1 else round(2 * implied) / Decimal(2)]
        likely *= (abs(total - tax) in printed or says(label, "is_included")) and (len(lines) == 1 or not rates)
        for percents in (own, *([rate] * len(lines) for rate in rates + likely)):
            shares = _included(lines, percents)
            if is_rounding(tax - sum(shares), len(lines) + 1):
                shares[shares.index(max(shares, key=abs))] += tax - sum(shares)
                return _split(lines, shares, label)
    raise UnreadableFileError(f"it is not clear which lines include {stated[0][0]}. {_STATE_IT}")


def _included(lines: list[Entry], percents: list[Decimal]) -> list[Decimal]:
    """Rounded so that the errors do not add up."""
    shares = (line.amount * percent / (100 + percent) for line, percent in zip(lines, percents, strict=True))
    return [after - before for before, after in pairwise(map(cents, accumulate(shares, initial=Decimal(0))))]


def _split(lines: list[Entry], taxes: list[Decimal], label: str) -> list[Entry]:
    net = [replace(line, amount=line.amount - tax, tax=tax) for line, tax in zip(lines, taxes, strict=True)]
    return [*net, Entry(lines[-1].row, label, lines[-1].cell, sum(taxes, Decimal(0)), "tax")]
