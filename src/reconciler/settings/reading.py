"""The keys of a feed that decide how its files are read. Changing one reads the feed's originals again."""

from pydantic import Field

from reconciler.records import Kind
from reconciler.settings.types import Section, TimeZone


class Reading(Section):
    kind: Kind
    format: str = "csv"
    timezone: TimeZone = "UTC"
    time_format: str | None = None
    record_prefix: str | None = None
    columns: dict[str, str | int | list[str | int]] = Field(default_factory=dict)
