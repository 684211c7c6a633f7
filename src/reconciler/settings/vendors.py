"""A vendor's contract terms."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from reconciler.settings.types import Currency, Increments, Section, TimeZone


class Vendor(Section):
    currency: Currency = "USD"
    timezone: TimeZone = "UTC"
    cycle_start_day: Annotated[int, Field(ge=1, le=31)] = 1
    trunks: list[str] = Field(default_factory=list)
    increments: Increments | None = None
    decimals: Annotated[int, Field(ge=0, le=8)] | None = None
    rounding: Literal["up", "half_up", "down"] | None = None
    duration_tolerance_s: Annotated[Decimal, Field(ge=0, le=600)] = Decimal(1)
    dispute_days: Annotated[int, Field(ge=0)] = 30
    dispute_minimum: Annotated[Decimal, Field(ge=0)] = Decimal(0)
