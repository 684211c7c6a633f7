"""Finds the time zones that explain why the gap between the two clocks changes, as it does for daylight saving."""

from datetime import date, datetime, time, timedelta
from itertools import product
from zoneinfo import ZoneInfo

# One zone for each usual offset and set of daylight saving dates. None is a clock that never changes.
ZONES = (
    *(None, "Europe/London", "Europe/Berlin", "Europe/Athens", "America/New_York", "America/Chicago", "America/Denver"),
    *("America/Los_Angeles", "America/Santiago", "Asia/Jerusalem", "Australia/Sydney", "Pacific/Auckland"),
)
HALF_HOUR_S = 1800


def zones_explaining(gaps_by_day: dict[date, float]) -> tuple[str | None, str | None]:
    """Our zone and theirs. The gaps are in seconds, theirs less ours."""

    def offsets(zone: str | None, day: date) -> set[float]:
        noons = (datetime.combine(day + timedelta(days), time(12), ZoneInfo(zone or "UTC")) for days in (-1, 0, 1))
        return {(noon.utcoffset() or timedelta()).total_seconds() for noon in noons}

    def unexplained(ours: str | None, theirs: str | None) -> set[int]:
        """In half hours. The days around a change of clocks are left out."""
        days = ((gap, offsets(ours, day), offsets(theirs, day)) for day, gap in gaps_by_day.items())
        return {
            round((gap + min(our) - min(their)) / HALF_HOUR_S)
            for gap, our, their in days
            if len(our) == len(their) == 1
        }

    if len(unexplained(None, None)) < 2:
        return None, None
    fitting = {zones: rest.pop() for zones in product(ZONES, ZONES) if len(rest := unexplained(*zones)) == 1}
    return min(fitting, key=lambda zones: (-zones.count(None), abs(fitting[zones])), default=(None, None))
