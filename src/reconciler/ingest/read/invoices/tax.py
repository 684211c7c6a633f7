"""Gives the lines before tax, and the tax as a line of its own. Prices and CDRs are always compared before tax."""

from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, pairwise

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices.entries import Entry
from reconciler.ingest.read.invoices.figures import Figures, is_money, is_rounding, percents_in
from reconciler.ingest.read.invoices.rows import Row
from reconciler.ingest.read.invoices.sums import Sums, sum_of
from reconciler.ingest.read.words import says
from reconciler.text import cents

MOST_PERCENT = Decimal(40)

_STATE_IT = "Set the feed's `included_tax_percent` to the rate of tax in its prices, or to 0 if they have none."
_TYPE_IT = "Give its type under the feed's `line_types`."


def rates_in(rows: list[Row], entries: list[Entry]) -> list[Decimal]:
    """The rates of tax that the invoice prints, other than 0."""
    texts = [row.text for row in rows if "%" in row.text and says(row.text, "parts", "tax") and len(row.text) < 150]
    cells = ((key.cell.text, text) for entry in entries for key, text in entry.texts.items())
    texts += [text + "%" * ("%" in name) for name, text in cells if says(name, "parts", "tax")]
    return list(dict.fromkeys(rate for text in texts for rate in percents_in(text) if rate))[:10]


def with_tax_apart(
    lines: list[Entry], entries: list[Entry], sums: Sums, figures: Figures, percent: Decimal | None
) -> list[Entry]:
    """`percent` is the feed's `included_tax_percent`."""
    _check_types(lines)
    if any(line.role == "tax" for line in lines):
        return lines
    total = sum_of(lines)
    printed = {abs(figures.amount(cell.text)) for entry in entries for cell in entry.row.cells if is_money(cell.text)}
    if tax := sum(line.tax for line in lines):
        if abs(total + tax) in printed:
            raise UnreadableFileError(
                f"its tax seems to come on top of the total of {total}. Check the feed's `total`."
            )
        return _split(lines, [line.tax for line in lines], "Tax")
    if percent is not None:
        return _split(lines, _included(lines, [percent] * len(lines)), f"Tax {percent}%") if percent else lines
    if any(says(line.label, "parts", "tax") and not says(line.label, "parts", "with_tax") for line in lines):
        return lines  # such as "Taxes and fees"
    if stated := [taxes for taxes in sums.taxes if 0 < abs(sum_of(taxes)) < abs(total) / 2]:
        return _with_included_tax(lines, stated, sums.rates, printed)
    names = (f"{entry.label} {entry.header.amounts[0].cell.text if entry.header else ''}" for entry in entries)
    is_zero = any(entry.role == "tax" and not entry.amount for entry in entries)
    if not is_zero and (sums.rates or any(says(name, "parts", "with_tax") for name in names)):
        raise UnreadableFileError(f"it mentions tax, but no amount of tax was found. {_STATE_IT}")
    return lines


def _check_types(lines: list[Entry]) -> None:
    """A charge may name its tax, and a tax may have a name that is not known. Their sizes show that."""
    charged = sum(abs(line.amount) for line in lines if line.role != "tax")
    unrated = sum_of(
        line for line in lines if line.role not in ("tax", "rounding") and (line.is_priced or "%" not in line.row.text)
    )
    for line in (line for line in lines if not line.stated_type and not line.is_priced):
        percent = sum(percents_in(line.row.text))
        if line.role == "tax" and abs(line.amount) > charged * (percent or MOST_PERCENT) / 80 + 1:
            raise UnreadableFileError(f"{line} is too high to be a tax. {_TYPE_IT}")
        is_a_share = percent and is_rounding(line.amount - unrated * percent / 100, 2) and line.amount > 0
        if not line.role and is_a_share and not says(line.label, "parts", "fee"):
            raise UnreadableFileError(f"{line} may be a tax. {_TYPE_IT}")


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
