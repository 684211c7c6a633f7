"""The keys of a feed that decide how its files are read. Changing one reads the feed's originals again."""

import codecs
import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from reconciler.records import Kind
from reconciler.settings.types import Section, TimeZone

FIELDS: dict[str, tuple[str, ...]] = {
    "call_log": (
        *("call_id", "caller", "callee", "initiated_at", "answered_at", "ended_at", "duration_seconds"),
        *("status", "direction", "vendor", "account", "lrn", "part"),
    ),
    "vendor_cdr": (
        *("record_id", "call_id", "caller", "callee", "connected_at", "duration_seconds", "billed_seconds"),
        *("charge", "lrn", "invoice_id", "direction", "vendor", "part"),
    ),
    "rate_deck": (
        *("prefix", "destination", "rate", "interstate_rate", "intrastate_rate", "indeterminate_rate", "first_rate"),
        *("connect_fee", "increments", "first_increment", "next_increment", "effective_from", "effective_to"),
        *("notified_on", "origin_prefix", "time_band", "direction", "vendor"),
    ),
    "invoice": (
        *("invoice_id", "issued_on", "period_start", "period_end", "line_type", "description", "number", "amount"),
        *("currency", "reference", "vendor"),
    ),
    "inventory": ("number", "vendor", "account", "held_from", "held_until", "monthly_rent"),
}
REQUIRED: dict[str, tuple[str, ...]] = {
    "call_log": ("initiated_at", "callee"),
    "vendor_cdr": ("connected_at", "callee"),
    "rate_deck": ("prefix",),
    "invoice": ("period_start", "period_end", "invoice_id", "line_type", "amount"),
    "inventory": ("number",),
}
PLAIN_FORMATS = ("csv", "jsonl", "fixed", "xlsx")
PRESET_FORMATS = (
    *("asterisk", "freeswitch_csv", "freeswitch_json", "freeswitch_xml", "kamailio_acc"),
    *("cucm", "ribbon", "twilio", "flowroute", "tap3"),
)

Place = str | int
Text = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]


def span(place: Place) -> tuple[int, int]:
    """A fixed-width place, `from-to` or one position, as the bounds of a slice."""
    found = re.fullmatch(r"\s*(\d{1,6})\s*(?:-\s*(\d{1,6})\s*)?", str(place))
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        raise ValueError(f"{place!r} is not a place in a fixed-width line; write from-to, counting from 1, as in 2-13")
    return int(found[1]) - 1, int(found[2] or found[1])


def _choices(word: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(word.lower(), list(known), n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"choose from {', '.join(known)}"


class ControlLine(Section):
    """A header or trailer: how it starts, and where it states each figure."""

    prefix: Annotated[Text, Field(min_length=1)]
    count: Place | None = None
    count_includes: Annotated[int, Field(ge=0)] = 0  # lines in the count that are not records
    seconds: Place | None = None
    amount: Place | None = None
    sequence: Place | None = None

    def places(self) -> dict[str, Place]:
        stated = {"count": self.count, "seconds": self.seconds, "amount": self.amount, "sequence": self.sequence}
        return {figure: place for figure, place in stated.items() if place is not None}


class Reading(Section):
    kind: Kind
    format: str = "csv"
    timezone: TimeZone = "UTC"
    time_format: str | None = None
    record_prefix: Text | None = None
    columns: dict[str, Place | list[Place]] = Field(default_factory=dict)
    encoding: str | None = None
    delimiter: Annotated[str, Field(pattern=r"^[\t !#-/:-@\[-`{-~]$")] | None = None
    date_order: Literal["day_first", "month_first"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    duration_format: Literal["seconds", "minutes", "tenths", "hundredths", "milliseconds", "hhmmss"] | None = None
    money_scale: int = 1
    prefix_country_code: Annotated[Text, Field(pattern=r"^([1-9]\d{0,2}|none)$")] | None = None
    header: ControlLine | None = None
    trailer: ControlLine | None = None
    sheet: Text | None = None
    members: str | None = None
    legs: Literal["a", "b", "both"] | None = None

    def places(self) -> dict[str, list[Place]]:
        """`columns`, with each field's places as a list."""
        return {field: place if isinstance(place, list) else [place] for field, place in self.columns.items()}

    @field_validator("format")
    @classmethod
    def _known_format(cls, name: str) -> str:
        if name.lower() not in PLAIN_FORMATS + PRESET_FORMATS:
            raise ValueError(f"{name!r} is not a format; {_choices(name, PLAIN_FORMATS + PRESET_FORMATS)}")
        return name.lower()

    @field_validator("time_format")
    @classmethod
    def _usable_time_format(cls, pattern: str | None) -> str | None:
        if pattern is None:
            return None
        if pattern.lower() in ("epoch", "%s"):
            return "epoch"
        codes = re.findall(r"%-?.?", pattern)
        for code in codes:
            if not re.fullmatch(r"%[aAbBdfgHIjmMpSyYzZ%]|%-[dmHIMS]", code):
                raise ValueError(f"{code} is not a known code; use %Y %y %m %b %B %d %j %a %A %H %I %p %M %S %f %z %Z")
        letters = [code[-1] for code in codes if code != "%%"]
        if len(set(letters)) < len(letters):
            raise ValueError("a code appears twice; %m is the month and %M the minute")
        has = set(letters).intersection
        if not (has("Yy") and (has("j") or (has("d") and has("mbB")))):
            raise ValueError("write epoch, or a pattern with year, month and day, such as '%d/%m/%Y %H:%M:%S'")
        if has("I") and not has("p"):
            raise ValueError("%I is the 12-hour clock and needs %p; the 24-hour clock is %H")
        return pattern

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            return name and "".encode(name).decode(name) + codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding; use a name such as utf-8 or cp1252") from None

    @field_validator("money_scale")
    @classmethod
    def _power_of_ten(cls, scale: int) -> int:
        if not re.fullmatch("10{0,10}", str(scale)):
            raise ValueError("write a power of ten, such as 100 for amounts in cents")
        return scale

    @model_validator(mode="after")
    def _columns_fit(self) -> Self:
        if self.format in PRESET_FORMATS and self.kind not in ("call_log", "vendor_cdr"):
            raise ValueError(f"format {self.format} holds calls, so kind must be call_log or vendor_cdr")
        if self.format == "tap3" and self.columns:
            raise ValueError("format tap3 takes no columns")
        for field, places in self.places().items():
            if field not in FIELDS[self.kind]:
                raise ValueError(
                    f"columns: {field!r} is not a field of {self.kind}; {_choices(field, FIELDS[self.kind])}"
                )
            if not places:
                raise ValueError(f"columns.{field}: the list is empty")
            for place in places:
                self._check_place(f"columns.{field}", place)
        for key, line in (("header", self.header), ("trailer", self.trailer)):
            for figure, place in line.places().items() if line else ():
                self._check_place(f"{key}.{figure}", place)
                if self.format != "fixed" and not isinstance(place, int):
                    raise ValueError(f"{key}.{figure}: write the cell's position, counting from 1")
        missing = [field for field in REQUIRED[self.kind] if field not in self.columns]
        if self.format == "fixed" and missing:
            raise ValueError(f"columns: a fixed-width {self.kind} needs the place of {' and '.join(missing)}")
        return self

    def _check_place(self, key: str, place: Place) -> None:
        if self.format == "fixed":
            try:
                span(place)
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from None
        elif isinstance(place, str):
            if not place.strip():
                raise ValueError(f"{key}: the name is empty")
        elif self.format in ("jsonl", "twilio", "freeswitch_json", "freeswitch_xml"):
            raise ValueError(f"{key}: format {self.format} has names, not positions")
        elif not 1 <= place <= 16384:
            raise ValueError(f"{key}: positions count from 1, up to 16384")
