"""The terms that decide an invoice's lines rather than a call's price. Changing them rebuilds no calls."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from reconciler.settings.types import Currency, Section

Percent = Annotated[Decimal, Field(ge=0, le=100, decimal_places=6)]
Taxable = Literal["usage", "rental", "surcharge", "credit"]


class Tax(Section):
    percent: Percent
    base: Annotated[tuple[Taxable, ...], Field(min_length=1)] = ("usage", "rental", "surcharge")


class ShortCalls(Section):
    # int_daily_billing counts calls by the second up to a minute, and no further.
    seconds: Annotated[int, Field(ge=1, le=60)]
    allowed_percent: Percent
    fee: Annotated[Decimal, Field(ge=0, lt=10**6, decimal_places=8)]
    fee_on: Literal["all", "excess"] | None = None
    description: Annotated[str, Field(min_length=1)] = "short"


class InvoiceTerms(Section):
    """None means that nobody stated the term."""

    tax: Tax | None = None
    short_calls: ShortCalls | None = None
    exchange_rates: dict[Currency, Annotated[Decimal, Field(gt=0, lt=10**7, decimal_places=8)]] | None = None
    rent_prorated: bool | None = None
