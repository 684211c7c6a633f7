"""The days on which one time band applies from midnight to midnight."""

from datetime import date
from functools import cache
from typing import Annotated, Self

from pydantic import Field, computed_field, model_validator

from reconciler.settings.types import Country, Section, mistake

YEARS = range(2010, 2061)


@cache
def _public_holidays(country: str, region: str | None) -> frozenset[date]:
    from holidays import country_holidays  # slow to import, and few vendors need it

    return frozenset(country_holidays(country, subdiv=region, years=YEARS))


class Holidays(Section):
    band: Annotated[str, Field(min_length=1)]
    dates: list[date] = Field(default_factory=list)
    country: Country | None = None
    region: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def all_dates(self) -> list[date]:
        return sorted({*self.dates, *(_public_holidays(self.country, self.region) if self.country else ())})

    @model_validator(mode="after")
    def _has_dates(self) -> Self:
        if not self.country and (self.region or not self.dates):
            raise mistake("country", "name the country whose public holidays apply, or list the days under dates")
        try:
            if self.country:
                _public_holidays(self.country, self.region)
        except NotImplementedError:
            place = "region" if self.region else "country"
            raise mistake(place, f"no holidays are known for this {place}; list the days under dates") from None
        return self
