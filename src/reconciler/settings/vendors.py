"""A vendor's contract terms, which can change on a date."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field, computed_field, field_validator

from reconciler.settings.bands import TimeBands
from reconciler.settings.holidays import Holidays
from reconciler.settings.invoice_terms import InvoiceTerms
from reconciler.settings.types import Currency, Increments, Section, TextList, TimeZone

Percentage = Annotated[str, Field(pattern=r"^(100|[0-9]{1,2}(\.[0-9]{1,4})?) ?%$")]
Fee = Annotated[Decimal, Field(ge=0, le=1000, decimal_places=8)]


class Terms(Section):
    """What decides the price of one call. None means that nobody stated the term."""

    increments: Increments | None = None
    decimals: Annotated[int, Field(ge=0, le=8)] | None = None
    rounding: Literal["up", "half_up", "down"] | None = None
    duration_tolerance_s: Annotated[Decimal, Field(ge=0, le=600)] = Decimal(1)
    duration_rounding: Literal["up", "half_up", "down"] = "up"
    minimum_duration_s: Annotated[int, Field(ge=0, le=3600)] = 0
    free_under_s: Annotated[Decimal, Field(ge=0, le=600)] = Decimal(0)
    attempt_fee: Fee = Decimal(0)
    connect_fee: Fee | None = None
    minimum_charge: Fee | None = None
    maximum_charge: Fee | None = None
    rate_on: Literal["dialled", "lrn"] | None = None
    notice_days: Annotated[int, Field(ge=0, le=366)] | None = None
    time_bands: TimeBands = Field(default_factory=list)
    split_at_bands: bool | None = None
    holidays: Holidays | None = None


class Change(Terms, InvoiceTerms):
    starts: date = Field(alias="from")


class Confirmed(Section):
    """The days up to which a person says that our own data is complete."""

    prices: date | None = None  # every deck, rate notice and contract term is loaded or stated
    logs: date | None = None  # our logs list every call on the vendor's trunks, with the trunk's own talk time


class Vendor(Terms, InvoiceTerms):
    currency: Currency = "USD"
    timezone: TimeZone = "UTC"
    cycle_start_day: Annotated[int, Field(ge=1, le=31)] = 1
    trunks: TextList = Field(default_factory=list)
    dispute_days: Annotated[int, Field(ge=0, le=3650)] = 30
    dispute_minimum: Annotated[Decimal, Field(ge=0, lt=10**10)] | Percentage = Decimal(0)
    confirmed: Confirmed = Confirmed()
    changes: list[Change] = Field(default_factory=list)

    @field_validator("changes")
    @classmethod
    def _in_date_order(cls, changes: list[Change]) -> list[Change]:
        if len({change.starts for change in changes}) < len(changes):
            raise ValueError("two changes start on the same date; merge them")
        return sorted(changes, key=lambda change: change.starts)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def states_timezone(self) -> bool:
        return "timezone" in self.model_fields_set

    def terms_on(self, day: date) -> dict[str, Any]:
        """The terms in force on one of the vendor's days, as JSON values."""
        terms = self.model_dump(mode="json", include=set(Terms.model_fields))
        prices = self.prices
        for change in self.changes:
            if change.starts <= day:
                terms |= change.model_dump(mode="json", exclude_unset=True, include=set(Terms.model_fields))
                prices = prices if change.prices is None else change.prices
        if marked := [price.model_dump(mode="json") for price in prices or () if price.when]:
            terms["marked_prices"] = marked
        return terms
