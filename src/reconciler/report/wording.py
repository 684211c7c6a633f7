"""Numbers, dates and names as a reader expects them."""

from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal

NOTHING = "\N{EN DASH}"
CENT = Decimal("0.01")


def money(amount: Decimal | None) -> str:
    """In cents, unless that would show real money as none."""
    if amount is None:
        return NOTHING
    if 0 < abs(amount) < CENT / 2:
        return exact(round(amount, 1 - amount.adjusted()))
    return f"{amount.quantize(CENT, ROUND_HALF_UP):,}"


def exact(amount: Decimal | None) -> str:
    """Every decimal that a call's charge has."""
    if amount is None:
        return NOTHING
    whole, _, decimals = f"{amount:,f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(2, '0')}"


def number(value: float | Decimal | None) -> str:
    return NOTHING if value is None else f"{value:,.0f}"


def counted(value: int, noun: str) -> str:
    return f"{value:,} {noun}{'' if value == 1 else 's'}"


def percent(share: float | None) -> str:
    """Never rounded to all or nothing."""
    if share is None:
        return NOTHING
    return "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def day(value: date | None) -> str:
    return NOTHING if value is None else f"{value.day} {value:%b %Y}"


def moment(value: datetime | None) -> str:
    return NOTHING if value is None else f"{day(value)} {value:%H:%M}"


def duration(seconds: float | Decimal | None) -> str:
    if seconds is None:
        return NOTHING
    seconds = float(seconds)
    if abs(seconds) < 60:
        return f"{round(seconds, 1):g} s"
    minutes, rest = divmod(round(abs(seconds)), 60)
    parts = zip((*divmod(minutes, 60), rest), ("h", "min", "s"), strict=True)
    return "-" * (seconds < 0) + " ".join(f"{count} {unit}" for count, unit in parts if count)


def masked(phone_number: str | None) -> str:
    """A report gets mailed, and a finding does not need to say whom a subscriber called."""
    return phone_number[:-4] + "\N{BULLET}" * 4 if phone_number else NOTHING


def sentence(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


FILTERS = {
    write.__name__: write for write in (money, exact, number, counted, percent, day, moment, duration, masked, sentence)
}
