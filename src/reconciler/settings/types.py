"""Kinds of value that several settings share."""

import re
from datetime import timedelta
from functools import cache
from typing import Annotated, NamedTuple
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class IncrementPair(NamedTuple):
    first: int
    next: int


def _increments(value: object) -> IncrementPair:
    found = re.fullmatch(r"\s*([1-9]\d{0,3})\s*/\s*([1-9]\d{0,3})\s*", str(value))
    if not found:
        raise ValueError("write the first and next increment in seconds, such as 30/6")
    return IncrementPair(int(found[1]), int(found[2]))


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def _time_zone(name: str) -> str:
    if name.lower() not in _zones():
        raise ValueError(f"{name!r} is not a time zone; use a name such as America/New_York or UTC")
    return _zones()[name.lower()]


def _interval(value: object) -> timedelta:
    found = re.fullmatch(r"([1-9]\d{0,5}) ?([smhd])", str(value).strip().lower())
    if not found:
        raise ValueError("write a number and a unit, such as 15m, 1h or 1d")
    return timedelta(seconds=int(found[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[found[2]])


Currency = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{3}$", to_upper=True)]
Increments = Annotated[IncrementPair, BeforeValidator(_increments)]
Interval = Annotated[timedelta, BeforeValidator(_interval)]
TimeZone = Annotated[str, AfterValidator(_time_zone)]
