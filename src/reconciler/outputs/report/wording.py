"""Numbers, dates and names as a reader expects them."""

import re
from datetime import date, datetime
from decimal import Decimal

from reconciler.text import cents, counted, printable

NOTHING = "\N{EN DASH}"
LONGEST_TEXT = 500


def tidied(text: str) -> str:
    return printable(text[:LONGEST_TEXT]) + "\N{HORIZONTAL ELLIPSIS}" * (len(text) > LONGEST_TEXT)


def money(amount: Decimal | None) -> str:
    return NOTHING if amount is None else f"{cents(amount):,}"


def some_money(amount: Decimal) -> str:
    """For an amount that is known to be more than nothing, though its share of the cents may be none."""
    return money(amount) if amount else "<0.01"


def exact(amount: Decimal | None) -> str:
    """Every decimal that a call's charge has."""
    if amount is None:
        return NOTHING
    whole, _, decimals = f"{amount:,f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(2, '0')}"


def number(value: float | Decimal | None) -> str:
    return NOTHING if value is None else f"{value:,.0f}"


def quantity(value: Decimal | None) -> str:
    return NOTHING if value is None else f"{value:,.4f}".rstrip("0").rstrip(".")


def percent(share: float | None) -> str:
    """Never rounded to all or nothing."""
    if share is None:
        return NOTHING
    return "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def day(value: date | None) -> str:
    return NOTHING if value is None else f"{value.day} {value:%b %Y}"


def moment(value: datetime | None) -> str:
    return NOTHING if value is None else f"{day(value)} {value:%H:%M}"


def instant(value: datetime | None) -> str:
    return NOTHING if value is None else f"{moment(value)}:{value:%S}"


def clock_error(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    return "On time" if abs(seconds) < 0.5 else f"{duration(abs(seconds))} {'ahead' if seconds > 0 else 'behind'}"


def duration(seconds: float | Decimal | None) -> str:
    if seconds is None:
        return NOTHING
    seconds = float(seconds)
    if abs(seconds) < 60:
        return f"{round(seconds, 1):g}\N{NO-BREAK SPACE}s"
    minutes, rest = divmod(round(abs(seconds)), 60)
    parts = zip((*divmod(minutes, 60), rest), ("h", "min", "s"), strict=True)
    return "-" * (seconds < 0) + " ".join(f"{count}\N{NO-BREAK SPACE}{unit}" for count, unit in parts if count)


def masked(phone_number: str | None) -> str:
    """A report gets mailed, and a finding does not need to say whom a subscriber called."""
    return phone_number[:-4] + "\N{BULLET}" * 4 if phone_number else NOTHING


def without_whole_numbers(text: str) -> str:
    return re.sub(r"\+\d{7,}", lambda found: masked(found[0]), text)


def sentence(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


FILTERS = {
    write.__name__: write
    for write in (
        *(money, some_money, exact, number, quantity, counted, percent),
        *(day, moment, instant, clock_error, duration, masked, without_whole_numbers, sentence),
    )
}
