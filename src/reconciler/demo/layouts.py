"""The house styles in which switches and vendors write their files."""

import csv
import gzip
import io
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

Row = Mapping[str, object]

NUMBER_FIELDS = ("caller", "callee", "lrn", "number")


def with_plus(number: str) -> str:
    return f"+{number}"


def with_00(number: str) -> str:
    return f"00{number}"


def as_dialled_in_us(number: str) -> str:
    return number[1:] if number.startswith("1") else f"011{number}"


def as_printed_in_us(number: str) -> str:
    return f"({number[1:4]}) {number[4:7]}-{number[7:]}" if number.startswith("1") else f"+{number}"


def as_sip_uri(number: str) -> str:
    return f"sip:+{number}@sbc.example.net;user=phone"


@dataclass
class Layout:
    """Turns rows, keyed by field name, into a file. A field with no heading is written under its own name."""

    suffix: str = ".csv"
    headings: dict[str, str] = field(default_factory=dict)
    delimiter: str = ","
    line_end: str = "\n"
    write_number: Callable[[str], str] = with_plus
    timezone: str = "UTC"
    time_format: str | None = None
    decimal_mark: str = "."
    title: str | None = None
    feed: dict[str, object] = field(default_factory=dict)  # further keys for reconciler.yml

    def settings(self, fields: Sequence[str]) -> dict[str, object]:
        """The keys of a feed that read this layout."""
        keys = {
            "format": "jsonl" if self.suffix == ".jsonl" else "csv",
            "timezone": None if self.timezone == "UTC" else self.timezone,
            "time_format": self.time_format,
            "columns": {name: heading for name, heading in self.headings.items() if name in fields},
        }
        return {key: value for key, value in keys.items() if value} | self.feed

    def write(self, fields: Sequence[str], rows: Sequence[Row]) -> bytes:
        headings = [self.headings.get(name, name) for name in fields]
        cells = [[self._cell(name, row.get(name)) for name in fields] for row in rows]
        text = io.StringIO()
        if self.suffix == ".jsonl":
            text.writelines(json.dumps(dict(zip(headings, line, strict=True))) + "\n" for line in cells)
        else:
            if self.title:
                text.write(f"{self.title}\n\n")
            csv.writer(text, delimiter=self.delimiter, lineterminator=self.line_end).writerows([headings, *cells])
        content = text.getvalue().encode()
        return gzip.compress(content, mtime=0) if self.suffix.endswith(".gz") else content

    def _cell(self, name: str, value: object) -> str | int | None:
        if value is None or isinstance(value, int):
            return value
        if isinstance(value, datetime):
            local = value.astimezone(ZoneInfo(self.timezone))
            return local.strftime(self.time_format) if self.time_format else local.isoformat()
        if isinstance(value, Decimal):
            return f"{value:f}".replace(".", self.decimal_mark)
        text = str(value)
        return self.write_number(text) if name in NUMBER_FIELDS and text.isdigit() and len(text) > 7 else text
