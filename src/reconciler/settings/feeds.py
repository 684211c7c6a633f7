"""A feed: where its files come from, whose they are, and how far they are trusted."""

from datetime import date
from typing import Literal

from pydantic import Field

from reconciler.settings.reading import Reading
from reconciler.settings.types import Interval


class Feed(Reading):
    files: str
    vendor: str | None = None
    country: str | None = None
    every: Interval | None = None
    active_from: date | None = None
    active_until: date | None = None
    strip_prefixes: list[str] = Field(default_factory=list)
    trust: Literal["none", "verify", "full"] = "none"
    deck_update: Literal["replace", "amend"] | None = None
