"""The time that a look-up asks about."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones

from reconciler.errors import UsageError

SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class Period:
    """In UTC without a zone, as the marts keep times."""

    start: datetime
    end: datetime  # exclusive
    zone: ZoneInfo  # in which times are shown

    @classmethod
    def read(cls, first: str, last: str, zone_name: str) -> "Period":
        """Both ends count: all of a bare date, and the whole second of a time."""
        zone = _zone(zone_name)
        start, end = min(_readings("--from", first, time.min, zone)), max(_readings("--to", last, time.max, zone))
        if end < start:
            raise UsageError(f"--to {last} is before --from {first}.")
        return cls(start, end.replace(microsecond=0) + SECOND, zone)

    @classmethod
    def of_days(cls, first: date, last: date | None = None) -> "Period":
        return cls(datetime.combine(first, time.min), datetime.combine(last or first, time.max), ZoneInfo("UTC"))

    def days(self, margin: int = 0) -> tuple[date, date]:
        """The first and last UTC day."""
        return self.start.date() - timedelta(margin), (self.end - SECOND).date() + timedelta(margin)

    def shown(self, moment: datetime | None) -> str | None:
        return moment.replace(tzinfo=UTC).astimezone(self.zone).isoformat() if moment else None


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        near = [zone for zone in available_timezones() if zone.lower().endswith(name.lower().replace(" ", "_"))]
        example = min(near, key=len) if near and name else "America/New_York"
        raise UsageError(f"--timezone {name} is not a time zone. Give a name such as {example}.") from None


def _readings(option: str, text: str, time_of_a_bare_date: time, zone: ZoneInfo) -> list[datetime]:
    """A time that daylight saving repeats or skips has two readings, and the period takes in both."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(re.sub(r" ?(UTC|z)$", "Z", text))
    except ValueError:
        moment = None
    # Python would take the offset of 2026-03-01+02:00 for a time of day.
    if moment is None or not 1900 < moment.year < 9999 or not re.match(r"\d{4}-?\d\d-?\d\d($|[Tt ])", text):
        raise UsageError(
            f"{option} {text} is not a time. Write 2026-03-01, 2026-03-01T14:30 or 2026-03-01T14:30+01:00."
        )
    if len(text) <= len("2026-03-01"):
        moment = datetime.combine(moment, time_of_a_bare_date)
    readings = [moment] if moment.tzinfo else [moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    return [reading.astimezone(UTC).replace(tzinfo=None) for reading in readings]
