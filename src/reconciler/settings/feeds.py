"""A feed: where its files come from, whose they are, and how far they are trusted."""

import re
from datetime import date
from decimal import Decimal
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import Field, SecretStr, computed_field, field_validator, model_validator

from reconciler.settings import address
from reconciler.settings.reading import DOCUMENT_FORMATS, Reading
from reconciler.settings.types import Country, Interval, TextList, mistake

KINDS_OF_ONE_VENDOR = ("vendor_cdr", "rate_deck", "destination_codes", "invoice")

_SCHEMES_OF_KEY = {
    "endpoint": ["s3://"],
    "host_key": ["sftp://"],
    "key_file": ["sftp://"],
    "ca_file": ["ftps://", "s3://"],
}
_SELECT = re.compile(r"(?:[\s(]|--[^\n]*\n|/\*.*?\*/)*+(select|with|table|values)\b", re.IGNORECASE | re.DOTALL)


class Feed(Reading):
    files: str
    url: SecretStr | None = None
    table: str | None = None
    query: str | None = None
    endpoint: str | None = None
    host_key: str | None = None
    key_file: str | None = None
    ca_file: str | None = None
    vendor: str | None = None
    country: Country | None = None
    every: Interval | None = None
    sequence: str | None = None
    active_from: date | None = None
    active_until: date | None = None
    strip_prefixes: TextList = Field(default_factory=list)
    trust: Literal["none", "verify", "full"] = "none"
    deck_update: Literal["replace", "amend"] | None = None
    adds: bool = False
    percent: Annotated[Decimal, Field(ge=-100, le=1000, decimal_places=4)] = Decimal(0)
    when: dict[str, Annotated[TextList, Field(min_length=1)]] = Field(default_factory=dict)
    priority: Annotated[int, Field(ge=-1000, le=1000)] = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def states_timezone(self) -> bool:
        """A deck's dates are in its vendor's zone unless the feed has one of its own, even if that is UTC."""
        return "timezone" in self.model_fields_set

    @property
    def is_in_a_database(self) -> bool:
        return bool(self.table or self.query)

    @property
    def written_url(self) -> str:
        return self.url.get_secret_value() if self.url else ""

    @property
    def location(self) -> str:
        """Names the feed's place without any secret. It is empty for the inbox."""
        if self.is_in_a_database:
            rows = f"query {sha256(self.query.encode()).hexdigest()[:8]}" if self.query else f"table {self.table}"
            # An option may be a password too.
            return f"{address.without_password(self.written_url.partition('?')[0])} ({rows})"
        url = address.without_password(self.written_url)
        return f"{url} at {address.without_password(self.endpoint)}" if self.endpoint else url

    @model_validator(mode="before")
    @classmethod
    def _a_table_is_fetched_as_parquet(cls, given: object) -> object:
        if isinstance(given, dict) and (
            given.get("table") or given.get("query") or address.system_of(str(given.get("url")))
        ):
            return given | {"files": "*.parquet"}
        return given

    @field_validator("files")
    @classmethod
    def _stays_inside(cls, files: str) -> str:
        path = PurePosixPath(files.replace("\\", "/"))
        if not path.parts or path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:/", str(path)):
            raise ValueError("write a pattern inside inbox/ or the feed's url, such as acme/*.csv")
        return str(path)

    @field_validator("url")
    @classmethod
    def _is_an_address(cls, url: SecretStr) -> SecretStr:
        address.check(url.get_secret_value())
        return url

    @field_validator("sequence")
    @classmethod
    def _marks_the_number(cls, sequence: str) -> str:
        if sequence.count("{n}") != 1:
            raise ValueError("write the file's name with {n} for its number and * for what else varies: CDR_*_{n}.csv")
        return sequence

    @model_validator(mode="after")
    def _has_a_vendor(self) -> Self:
        if self.vendor is None and self.kind in KINDS_OF_ONE_VENDOR:
            raise mistake("vendor", f"a {self.kind} feed must say whose files these are")
        has_no_header = self.format == "fixed" or any(isinstance(first, int) for first, *_ in self.places().values())
        if self.vendor is None and self.kind == "call_log" and has_no_header and "vendor" not in self.columns:
            raise mistake("vendor", "name the vendor that carried these calls, or add vendor under columns")
        return self

    @model_validator(mode="after")
    def _connection_keys_fit_the_url(self) -> Self:
        url = self.written_url.lower()
        for key, schemes in _SCHEMES_OF_KEY.items():
            # A pinned key or certificate that is silently unused would give false comfort.
            if getattr(self, key) and not url.startswith((*schemes, "${")):
                raise mistake(key, f"needs a url that starts with {' or '.join(schemes)}")
        return self

    @model_validator(mode="after")
    def _a_database_has_one_table(self) -> Self:
        url, key = self.written_url, "query" if self.query else "table"
        if address.system_of(url) and not self.is_in_a_database:
            raise mistake(key, "name the table to collect from, or give a query")
        if self.table and self.query:
            raise mistake(key, "give a table or a query, not both")
        if self.is_in_a_database and not (address.system_of(url) or url.startswith("${")):
            raise mistake(key, "needs a url that starts with postgresql://, mysql:// or sqlite:///")
        if self.query and not _SELECT.match(self.query):
            raise mistake(key, "write one SELECT; a database is only read")
        if self.is_in_a_database and self.format in ("fixed", "key_value", "ribbon", *DOCUMENT_FORMATS):
            raise mistake("format", f"{self.format} cannot read a table; leave it out, and name the columns")
        return self

    @model_validator(mode="after")
    def _dates_are_in_order(self) -> Self:
        if self.active_from and self.active_until and self.active_until < self.active_from:
            raise mistake("active_until", "is before active_from")
        return self
