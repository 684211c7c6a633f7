"""The keys of a feed that decide how its files are read. Changing one reads the feed's originals again."""

import codecs
import re
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, Self, cast

from pydantic import BeforeValidator, Discriminator, Field, Tag, ValidationInfo, field_validator, model_validator

from reconciler.records import Kind
from reconciler.settings.corrections import Correction
from reconciler.settings.types import Section, TextList, TimeZone, mistake, suggestion
from reconciler.settings.yaml_text import parse_yaml

FIELDS: dict[str, tuple[str, ...]] = {
    "call_log": (
        *("call_id", "caller", "callee", "initiated_at", "answered_at", "ended_at", "duration_seconds"),
        *("status", "direction", "vendor", "account", "lrn", "part", "leg_id"),
    ),
    "vendor_cdr": (
        *("record_id", "call_id", "caller", "callee", "connected_at", "duration_seconds", "billed_seconds"),
        *("charge", "lrn", "invoice_id", "direction", "vendor", "part", "fees"),
    ),
    "rate_deck": (
        *("prefix", "destination", "rate", "interstate_rate", "intrastate_rate", "indeterminate_rate", "first_rate"),
        *("connect_fee", "increments", "first_increment", "next_increment", "effective_from", "effective_to"),
        *("notified_on", "origin_prefix", "time_band", "direction", "vendor", "status"),
        *("origin", "from_second", "minimum_charge", "maximum_charge"),
    ),
    "destination_codes": ("prefix", "destination", "effective_from", "effective_to", "notified_on", "vendor", "status"),
    "invoice": (
        *("invoice_id", "issued_on", "period_start", "period_end", "line_type", "description", "number", "amount"),
        *("currency", "reference", "vendor", "destination", "quantity", "unit_price", "section", "unit"),
    ),
    "inventory": ("number", "vendor", "account", "held_from", "held_until", "monthly_rent"),
    "usage_log": ("occurred_at", "unit", "quantity", "event_id", "vendor"),
}
REQUIRED: dict[str, tuple[str, ...]] = {
    "call_log": ("initiated_at", "callee"),
    "vendor_cdr": ("connected_at", "callee"),
    "rate_deck": ("prefix",),
    "destination_codes": ("prefix", "destination"),
    "invoice": ("period_start", "period_end", "invoice_id", "amount"),
    "inventory": ("number",),
    "usage_log": ("occurred_at", "unit"),
}
TABLE_FORMATS = ("csv", "xlsx", "xls", "ods", "parquet")  # a file's content shows which, so each reads them all
PLAIN_FORMATS = (*TABLE_FORMATS, "jsonl", "key_value", "fixed")
INVOICE_FORMATS = ("pdf", "xml")
SWITCH_FORMATS = (
    *("asterisk", "freepbx", "freeswitch_csv", "freeswitch_json", "freeswitch_xml"),
    *("kamailio_acc", "cucm", "ribbon", "avaya", "3cx", "3cx_log"),
)
PRESET_FORMATS = (*SWITCH_FORMATS, "3cx_report", "vicidial", "teams", "twilio", "flowroute", "tap3")
DOCUMENT_FORMATS = ("jsonl", "teams", "freeswitch_json", "freeswitch_xml", "tap3")
# A list of places is joined into one value, except for these fields, where each column is a value of its own.
LISTED_FIELDS = {"vendor_cdr": ("charge", "fees"), "rate_deck": ("status",), "destination_codes": ("status",)}
EXTRA = "extra_columns."  # before the name of one, where it stands among the fields
BAND = "rates_by_band."  # the same, for the column of one time band or one origin

CALL_KINDS = ("call_log", "vendor_cdr")
_KINDS_OF_KEY = {
    **dict.fromkeys(("extra_columns", "join_rows"), CALL_KINDS),
    **dict.fromkeys(("total", "default_period"), ("invoice",)),
    **dict.fromkeys(("rate_per_seconds", "rates_by_band", "rates_by_origin"), ("rate_deck",)),
    **dict.fromkeys(("adds", "percent", "when", "priority"), ("rate_deck",)),
}

LineType = Literal["usage", "rental", "surcharge", "tax", "credit"]
Place = str | int
Text = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]


@cache
def mapped_presets() -> dict[str, dict[str, Any]]:
    """The presets that are only a mapping."""
    content = files("reconciler.settings").joinpath("presets.yml").read_bytes()
    return cast(dict[str, dict[str, Any]], parse_yaml(content, "presets.yml"))


def span(place: Place) -> tuple[int, int]:
    """A fixed-width place, `from-to` or one position, as the bounds of a slice."""
    found = re.fullmatch(r"\s*(\d{1,6})\s*(?:-\s*(\d{1,6})\s*)?", str(place))
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        raise ValueError(f"{place!r} is not a place in a fixed-width line; write from-to, counting from 1, as in 2-13")
    return int(found[1]) - 1, int(found[2] or found[1])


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


class Fill(Section):
    """Where a field comes from, if not simply from a column. Beside a `column`, the others fill its empty cells."""

    column: Place | list[Place] | None = None
    value: Text | None = None
    file_name: Text | None = None
    label: Text | None = None
    cell: Text | None = None
    fill_down: bool = False  # an empty cell repeats the one above it
    words: dict[str, Text | None] = Field(default_factory=dict)

    @field_validator("file_name", "label")
    @classmethod
    def _marks_the_value(cls, pattern: str, info: ValidationInfo) -> str:
        if info.field_name == "file_name" and pattern.count("{value}") != 1:
            raise ValueError("write the name with {value} for the field and * for what else varies: rates_{value}.csv")
        if pattern.count("{value}") > 1 or not pattern.strip(" *:"):
            raise ValueError("write the words before the value, or the line with one {value}: Period {value} to *")
        return pattern

    @field_validator("cell")
    @classmethod
    def _is_a_cell(cls, cell: str) -> str:
        if not re.fullmatch(r"[A-Za-z]{1,2}[1-9]\d{0,2}", cell):
            raise ValueError("write the cell as a spreadsheet names it, such as B2")
        return cell.upper()

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        origins = sum(origin is not None for origin in (self.value, self.file_name, self.label, self.cell))
        if origins > 1:
            raise ValueError("give only one of value, file_name, label and cell")
        if self.fill_down and self.column is None:
            raise ValueError("fill_down needs the column to fill")
        if not origins and self.column is None:
            raise ValueError("say where the field is, with column, value, file_name, label or cell")
        return self


Mapped = Annotated[
    Annotated[Place | list[Place], Tag("place")] | Annotated[Fill, Tag("fill")],
    Discriminator(lambda given: "fill" if isinstance(given, dict | Fill) else "place"),
]


class Reading(Section):
    kind: Kind
    format: str = "csv"
    timezone: TimeZone = "UTC"
    time_format: str | None = None
    record_prefix: Text | None = None
    columns: dict[str, Mapped] = Field(default_factory=dict)
    extra_columns: dict[Annotated[Text, Field(min_length=1)], Place] = Field(default_factory=dict)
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
    join_rows: bool = False
    legs: Literal["a", "b", "both"] | None = None
    rate_per_seconds: Annotated[int, Field(ge=1, le=3600)] = 60
    rates_by_band: dict[Annotated[Text, Field(min_length=1)], Place] = Field(default_factory=dict)
    rates_by_origin: dict[Annotated[Text, Field(min_length=1)], Place] = Field(default_factory=dict)
    has_code_list: bool = False  # the settings set this on a deck whose vendor has a feed of destination_codes
    skip_rows: TextList = Field(default_factory=list)
    total: Annotated[Text, Field(pattern="[A-Za-z]")] | None = None
    line_types: dict[LineType, TextList] = Field(default_factory=dict)
    included_tax_percent: Annotated[Decimal, Field(ge=0, le=100)] | None = None
    default_period: Literal["previous_month", "same_month"] | None = None  # by the invoice's date
    corrections: dict[str, Correction] = Field(default_factory=dict)  # the settings fill this in from corrections/

    @property
    def is_printed(self) -> bool:
        """An invoice that is a whole document, printed or electronic, and not a table with its number in every row."""
        number = self.fills().get("invoice_id")
        has_heading = number and number.column is None and (number.label or number.cell) and self.format != "fixed"
        return self.kind == "invoice" and bool(self.format in INVOICE_FORMATS or self.total or has_heading)

    def type_of(self, *texts: str) -> str | None:
        """What `line_types` says of a line with this description or section."""
        for name, patterns in self.line_types.items():
            if any(re.search(each, text, re.IGNORECASE) for each in patterns for text in texts):
                return name
        return None

    def places(self) -> dict[str, list[Place]]:
        """The places of each field that has some. A listed field's further columns are `fees 2` and so on."""
        found: dict[str, list[Place]] = {}
        for field, mapped in self.columns.items():
            place = mapped.column if isinstance(mapped, Fill) else mapped
            if isinstance(place, list) and place and field in LISTED_FIELDS.get(self.kind, ()):
                found |= {f"{field} {n}" if n > 1 else field: [each] for n, each in enumerate(place, 1)}
            elif place is not None:
                found[field] = place if isinstance(place, list) else [place]
        found |= {BAND + band: [place] for band, place in (self.rates_by_band or self.rates_by_origin).items()}
        return found | {EXTRA + name: [place] for name, place in self.extra_columns.items()}

    def fills(self) -> dict[str, Fill]:
        return {field: fill for field, fill in self.columns.items() if isinstance(fill, Fill)}

    def outside_rows(self) -> set[str]:
        """The fields that no column holds."""
        return self.columns.keys() - self.places().keys()

    def required_in_rows(self) -> tuple[str, ...]:
        """The fields by which a record is known. The first has a digit in every record."""
        required = [field for field in REQUIRED[self.kind] if field not in self.outside_rows()]
        required.sort(key=lambda field: field in ("invoice_id", "line_type"))
        return tuple(required or list(self.places())[:1])

    @model_validator(mode="before")
    @classmethod
    def _with_its_preset(cls, given: object) -> object:
        """A preset that is only a mapping stands for its keys, so no reader needs to know of it."""
        name = str(given.get("format")).lower() if isinstance(given, dict) else "none"
        if not isinstance(given, dict) or name in ("none", *PLAIN_FORMATS) or name not in mapped_presets():
            return given
        preset, kind, own = mapped_presets()[name], given.get("kind"), given.get("columns") or {}
        if kind not in CALL_KINDS:
            raise ValueError(f"format {name} holds calls, so kind must be call_log or vendor_cdr")
        columns = {field: place for field, place in preset["columns"].items() if field in FIELDS[kind]}
        keys = {key: value for key, value in preset.items() if key != "signature"}
        return keys | given | {"format": preset["format"], "columns": columns | own if isinstance(own, dict) else own}

    @field_validator("skip_rows")
    @classmethod
    def _patterns_compile(cls, patterns: list[str]) -> list[str]:
        import pyarrow.compute as pc  # only the engine that will run a pattern can vouch for it

        for pattern in patterns:
            try:
                fits_anything = pc.match_substring_regex("", pattern).as_py()
            except ValueError as error:
                raise ValueError(f"{pattern!r} is not valid RE2: {str(error).split(': ', 1)[-1]}") from None
            if fits_anything and not pattern.endswith("$"):
                raise ValueError(f"{pattern!r} would skip every row")
        return patterns

    @field_validator("line_types")
    @classmethod
    def _line_patterns_compile(cls, types: dict[LineType, list[str]]) -> dict[LineType, list[str]]:
        for pattern in (pattern for patterns in types.values() for pattern in patterns):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a valid pattern: {error}") from None
        return types

    @field_validator("format")
    @classmethod
    def _known_format(cls, name: str) -> str:
        known = (*PLAIN_FORMATS, *INVOICE_FORMATS, *PRESET_FORMATS)
        if name.lower() not in known:
            raise ValueError(f"{name!r} is not a format; {suggestion(name, (*known, *mapped_presets()))}")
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
        if self.format in PRESET_FORMATS and self.kind not in CALL_KINDS:
            raise ValueError(f"format {self.format} holds calls, so kind must be call_log or vendor_cdr")
        if self.format == "tap3" and self.places():
            raise ValueError("format tap3 takes no columns")
        if self.join_rows and ("part" in self.columns or self.format in PRESET_FORMATS):
            raise ValueError("leave out join_rows: columns.part or the preset already says which rows are one call")
        if self.format in INVOICE_FORMATS and self.kind != "invoice":
            raise ValueError(f"format {self.format} is for an invoice")
        if self.included_tax_percent is not None and not self.is_printed:
            raise ValueError("included_tax_percent is for a printed invoice")
        if self.corrections:
            raise ValueError(
                "corrections is not a setting; `reconciler inspect FILE --table` writes a table to correct"
            )
        if self.line_types and not self.is_printed:
            raise ValueError("line_types is for a printed invoice; in a table, use `words` under columns.line_type")
        for key in self.model_dump(include=set(_KINDS_OF_KEY), exclude_defaults=True):
            if self.kind not in _KINDS_OF_KEY[key]:
                raise mistake(key, f"is only for a feed of kind {' or '.join(_KINDS_OF_KEY[key])}")
        if self.rates_by_band and "time_band" in self.columns:
            raise ValueError("give rates_by_band or columns.time_band, not both")
        if self.rates_by_origin and (self.rates_by_band or "origin" in self.columns):
            raise ValueError("rates_by_origin cannot be combined with rates_by_band or columns.origin")
        for field in self.columns:
            if field not in FIELDS[self.kind]:
                raise ValueError(
                    f"columns: {field!r} is not a field of {self.kind}; {suggestion(field, FIELDS[self.kind])}"
                )
        for field, fill in self.fills().items():
            if (fill.label or fill.cell) and self.format in ("parquet", *DOCUMENT_FORMATS):
                raise ValueError(f"columns.{field}: format {self.format} has no lines above a table")
            if field == "status" and fill.words and self.format in PRESET_FORMATS:
                raise ValueError(f"columns.status: format {self.format} knows its own words")
        if not self.required_in_rows() and not self.is_printed:
            raise ValueError("columns: at least one field must name its column")
        for field, places in self.places().items():
            if not places:
                raise ValueError(f"columns.{field}: the list is empty")
            for place in places:
                self._check_place(field if field.startswith((EXTRA, BAND)) else f"columns.{field}", place)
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
        elif self.format in ("jsonl", "teams", "twilio", "freeswitch_json", "freeswitch_xml"):
            raise ValueError(f"{key}: format {self.format} has names, not positions")
        elif not 1 <= place <= 16384:
            raise ValueError(f"{key}: positions count from 1, up to 16384")
