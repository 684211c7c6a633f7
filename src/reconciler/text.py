"""Text for people. What came from a file stays text: it steers no terminal and starts no formula."""

import re
from collections.abc import Container, Sequence
from decimal import ROUND_HALF_UP, Decimal

# Control characters, line separators, marks that reverse the reading order, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# A spreadsheet may split a line at a semicolon too. A phone number is no formula.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-+=@]|[\t\r])(?!\+[0-9]+\Z)")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def escaped(text: str) -> str:
    """For names and evidence, where it matters which character it was."""
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def inert(cell: str) -> str:
    """For a CSV file that a spreadsheet may open."""
    return _FORMULA.sub(r"\1'", cell)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cents(amount: Decimal) -> Decimal:
    # Adding 0 drops the sign of a negative zero.
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP) + 0


def money(amount: Decimal | None) -> str:
    if amount is None:
        return "-"
    return f"{Decimal(f'{amount:.2g}'):f}" if 0 < abs(amount) < Decimal("0.005") else f"{cents(amount):,f}"


def exact(amount: Decimal) -> str:
    """All of an amount's decimals, and at least two."""
    whole, _, fraction = f"{amount:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"


def aligned(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """The lines of a table. The columns whose positions are in `right` are aligned right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    padded = ([(str.rjust if i in right else str.ljust)(cell, widths[i]) for i, cell in enumerate(row)] for row in rows)
    return [printable("  ".join(cells).rstrip()) for cells in padded]


def print_table(rows: Sequence[Sequence[str]], names: int = 1) -> None:
    """The columns of names are aligned left, and the rest right."""
    print("", *aligned(rows, range(names, max(map(len, rows), default=0))), sep="\n")
