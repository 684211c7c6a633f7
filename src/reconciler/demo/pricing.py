"""What a call should cost under a contract."""

from dataclasses import dataclass, field
from datetime import date
from decimal import ROUND_DOWN, ROUND_HALF_UP, ROUND_UP, Decimal

ROUNDINGS = {"up": ROUND_UP, "half_up": ROUND_HALF_UP, "down": ROUND_DOWN}

Increments = tuple[int, int]


@dataclass
class Rate:
    """A row of a deck. Rates are per minute."""

    prefix: str
    destination: str
    rate: Decimal  # the interstate rate, in a deck that tells jurisdictions apart
    intrastate_rate: Decimal | None = None
    indeterminate_rate: Decimal | None = None
    connect_fee: Decimal | None = None
    extra: dict[str, str] = field(default_factory=dict)  # further columns, under their field names

    def per_minute(self, jurisdiction: str) -> Decimal:
        special = {"intrastate": self.intrastate_rate, "indeterminate": self.indeterminate_rate}.get(jurisdiction)
        return self.rate if special is None else special


@dataclass
class Deck:
    """A whole price list, which replaces the one before it."""

    effective_from: date
    rates: dict[str, Rate] = field(default_factory=dict)

    def add(self, rate: Rate) -> None:
        self.rates[rate.prefix] = rate

    def rate_for(self, number: str) -> Rate:
        for length in range(len(number), 0, -1):
            if rate := self.rates.get(number[:length]):
                return rate
        raise LookupError(f"the deck of {self.effective_from} has no rate for +{number}")


def billable_seconds(talk_s: int, increments: Increments) -> int:
    first, following = increments
    if talk_s <= 0:
        return 0
    beyond = max(talk_s - first, 0)
    return first + beyond + -beyond % following


def charge(seconds: int, per_minute: Decimal, connect_fee: Decimal, decimals: int, rounding: str) -> Decimal:
    exact = connect_fee + per_minute * seconds / 60 if seconds else Decimal(0)
    return exact.quantize(Decimal(1).scaleb(-decimals), ROUNDINGS[rounding])
