"""Kinds of value that several settings share."""

import re
from collections.abc import Iterable
from datetime import timedelta
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Annotated, NamedTuple
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator
from pydantic_core import PydanticCustomError


def mistake(key: str, problem: str) -> PydanticCustomError:
    """For a section's validator to raise about one of its keys, so that the message names the key in full."""
    return PydanticCustomError("mistake", "{problem}", {"key": key, "problem": problem})


def suggestion(word: str, known: Iterable[str]) -> str:
    by_lower_case = {name.lower(): name for name in known}
    if nearest := get_close_matches(word.lower(), by_lower_case, n=1):
        return f"did you mean {by_lower_case[nearest[0]]}?"
    return f"the choices are {', '.join(by_lower_case.values())}" if by_lower_case else "none is listed"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        """A section or key with nothing after it counts as left out."""
        if not isinstance(given, dict):
            return {} if given is None else given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given:
            if key not in known:
                raise mistake(key, f"unknown key; {suggestion(str(key), known)}")
        return {key: value for key, value in given.items() if value is not None}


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


def parse_interval(value: object) -> timedelta:
    found = re.fullmatch(r"([1-9]\d{0,5}) ?([smhd])", str(value).strip().lower())
    if not found:
        raise ValueError("write a number and a unit, such as 15m, 1h or 1d")
    return timedelta(seconds=int(found[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[found[2]])


@cache
def _countries() -> set[str]:
    lines = files("tzdata.zoneinfo").joinpath("iso3166.tab").read_text("utf-8").splitlines()
    # Ascension, Tristan da Cunha and Kosovo have dialling plans, but only reserved codes.
    return {line[:2] for line in lines if not line.startswith("#")} | {"AC", "TA", "XK"}


def _country(code: str) -> str:
    if code.upper() == "UK":
        raise ValueError("'UK' is not a country code; the United Kingdom's is GB")
    if code.upper() not in _countries():
        raise ValueError(f"{code!r} is not a country; use a two-letter ISO code such as US, GB or DE")
    return code.upper()


def _currency(code: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", code):
        raise ValueError("write a three-letter code such as USD")
    return code.upper()


def _name(name: str) -> str:
    if not (name.isprintable() and re.fullmatch(r"[^./\\ ][^/\\]{0,63}(?<! )", name)):
        raise ValueError("a name has 1 to 64 printable characters, no slash, no dot in front and no space at an end")
    return name


Country = Annotated[str, AfterValidator(_country)]
Currency = Annotated[str, AfterValidator(_currency)]
Name = Annotated[str, AfterValidator(_name)]
TextList = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value)]
Increments = Annotated[IncrementPair, BeforeValidator(_increments)]
Interval = Annotated[timedelta, BeforeValidator(parse_interval)]
TimeZone = Annotated[str, AfterValidator(_time_zone)]
