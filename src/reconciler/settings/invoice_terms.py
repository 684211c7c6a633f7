"""The terms that decide an invoice's lines rather than a call's price.

Changing them rebuilds no calls, except for a price with `when` and for which calls a bundle is for.
"""

import re
from collections import Counter
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from reconciler.settings.types import Currency, Section, TextList, mistake

Percent = Annotated[Decimal, Field(ge=0, le=100, decimal_places=6)]
Taxable = Literal["usage", "rental", "surcharge", "credit", "tax"]
Jurisdiction = Literal["interstate", "intrastate", "international"]
UnitPrice = Annotated[Decimal, Field(ge=0, lt=10**7, decimal_places=10)]
Patterns = Annotated[TextList, Field(min_length=1)]

PER_CALL = ("attempt", "unanswered_attempt", "call", "minute", "inbound_attempt", "inbound_call", "inbound_minute")


class Tier(Section):
    above: Annotated[Decimal, Field(gt=0, lt=10**10, decimal_places=6)]
    price: UnitPrice


class Price(Section):
    lines: Patterns | None = None
    in_records: Literal["charge", "fees"] | None = None
    price: UnitPrice
    per: Annotated[str, Field(min_length=1), AfterValidator(str.lower)] | None = None
    when: Annotated[dict[str, Patterns], Field(min_length=1, max_length=1)] | None = None
    tiers: list[Tier] = Field(default_factory=list)
    answer_ratio_below: Percent | None = None
    fee_on: Literal["all", "excess"] | None = None

    @model_validator(mode="after")
    def _says_where_it_is_billed(self) -> Self:
        if (self.lines is None) == (self.in_records is None):
            raise mistake("lines", "give either lines, a pattern such as SMS*, or in_records")
        if self.per not in PER_CALL and (self.when or self.in_records or self.answer_ratio_below is not None):
            raise mistake("per", f"a fee on calls is per one of {', '.join(PER_CALL)}")
        is_plain = self.per in ("call", "inbound_call") and not self.tiers and self.answer_ratio_below is None
        if self.in_records == "charge" and not (self.when and is_plain):
            raise mistake("in_records", "a fee in the charge is one price per call or inbound_call, and needs `when`")
        return self

    @model_validator(mode="after")
    def _says_what_it_applies_to(self) -> Self:
        thresholds = [tier.above for tier in self.tiers]
        if thresholds != sorted(set(thresholds)):
            raise mistake("tiers", "list them from the lowest `above` to the highest")
        if self.tiers and self.answer_ratio_below is not None:
            raise mistake("tiers", "cannot go with answer_ratio_below")
        if self.tiers and self.fee_on is None:
            raise mistake("fee_on", "say whether a tier's price is on `all` units or only the `excess` above it")
        if self.fee_on and not self.tiers and (self.answer_ratio_below is None or self.per != "unanswered_attempt"):
            raise mistake("fee_on", "is for tiers, or for answer_ratio_below with per: unanswered_attempt")
        return self


class Bundle(Section):
    minutes: Annotated[int, Field(gt=0, lt=10**9)]
    prefixes: TextList = Field(default_factory=list)
    destinations: TextList = Field(default_factory=list)
    per: Literal["number", "channel"] | None = None
    channels: Annotated[int, Field(gt=0, lt=10**6)] = 1

    @field_validator("prefixes")
    @classmethod
    def _as_digits(cls, prefixes: list[str]) -> list[str]:
        """A destination's name may stand among the prefixes."""
        for prefix in prefixes:
            if not re.fullmatch(r"\+?[1-9][0-9]{0,14}|[^\W\d_].*", prefix):
                raise ValueError(f"{prefix!r} is neither a prefix with its country code, such as 4420, nor a name")
        return [prefix.removeprefix("+") for prefix in prefixes]

    @model_validator(mode="after")
    def _says_what_it_is_for(self) -> Self:
        if not self.prefixes and not self.destinations:
            raise mistake("prefixes", "give the prefixes, or the destinations, that the bundle is for")
        if self.per is not None and (self.per == "channel") != ("channels" in self.model_fields_set):
            raise mistake("channels", "give it with per: channel, and not with per: number")
        return self


class Commitment(Section):
    amount: Annotated[Decimal, Field(gt=0, lt=10**10, decimal_places=6)]
    base: Annotated[tuple[Taxable, ...], Field(min_length=1)] = ("usage",)
    lines: Patterns = Field(default_factory=lambda: ["*commit*", "*shortfall*"])


class Tax(Section):
    percent: Percent
    base: Annotated[tuple[Taxable, ...], Field(min_length=1)] = ("usage", "rental", "surcharge")
    base_lines: Patterns | None = None
    jurisdictions: Annotated[tuple[Jurisdiction, ...], Field(min_length=1)] | None = None


class NamedTax(Tax):
    lines: Patterns


class ShortCalls(Section):
    # int_daily_billing counts calls by the second up to a minute, and no further.
    seconds: Annotated[int, Field(ge=1, le=60)]
    allowed_percent: Percent
    fee: Annotated[Decimal, Field(ge=0, lt=10**6, decimal_places=8)]
    fee_on: Literal["all", "excess"] | None = None
    description: Annotated[str, Field(min_length=1)] = "short"


class InvoiceTerms(Section):
    """None means that nobody stated the term."""

    prices: list[Price] | None = None
    bundles: list[Bundle] | None = None
    count_tolerance_percent: Percent | None = None
    commitment: Commitment | None = None
    tax: Tax | None = None
    taxes: list[NamedTax] | None = None
    short_calls: ShortCalls | None = None
    exchange_rates: dict[Currency, Annotated[Decimal, Field(gt=0, lt=10**7, decimal_places=8)]] | None = None
    rent_prorated: bool | None = None

    @field_validator("bundles")
    @classmethod
    def _for_different_calls(cls, bundles: list[Bundle] | None) -> list[Bundle] | None:
        listed = [target for bundle in bundles or () for target in [*bundle.prefixes, *bundle.destinations]]
        targets = Counter(target.lower().replace(" ", "") for target in listed)
        if repeated := [target for target, count in targets.items() if count > 1]:
            raise ValueError(
                f"{repeated[0]} is listed twice; if it has two bundles, state one with the minutes of both"
            )
        return bundles
