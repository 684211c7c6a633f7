"""Where calls go. Every number is from a range set aside for fiction, such as 555-01xx."""

from decimal import Decimal
from typing import NamedTuple

BUSY_AREAS = {
    **{"212": "NY", "718": "NY", "585": "NY", "213": "CA", "415": "CA", "619": "CA", "214": "TX", "713": "TX"},
    **{"512": "TX", "407": "FL", "312": "IL", "217": "IL", "215": "PA", "412": "PA", "216": "OH", "404": "GA"},
    **{"206": "WA", "617": "MA", "303": "CO", "602": "AZ"},
}
# In every deck, but left to the plants: ordinary calls never go here.
QUIET_AREAS = {"305": "FL", "503": "OR", "615": "TN", "702": "NV", "801": "UT", "712": "IA", "605": "SD"}
STATES = BUSY_AREAS | QUIET_AREAS

# How the hundred fictional lines of an area code are shared out.
OWN_LINES = range(100, 120)
OUTSIDE_LINES = range(120, 160)
FIRST_SPARE_LINE = 160


class Abroad(NamedTuple):
    prefix: str
    destination: str
    cost: Decimal
    fictional_range: str  # three digits short of a number


ABROAD = [
    Abroad("44", "United Kingdom", Decimal("0.009"), "442079460"),
    Abroad("447", "United Kingdom mobile", Decimal("0.045"), "447700900"),
    Abroad("49", "Germany", Decimal("0.011"), "493023125"),
    Abroad("33", "France", Decimal("0.013"), "33199001"),
    Abroad("336", "France mobile", Decimal("0.072"), "33639981"),
    Abroad("61", "Australia", Decimal("0.021"), "61255501"),
]
FIRST_SPARE_ABROAD = 500


def us_number(area: str, line: int) -> str:
    return f"1{area}555{line:04}"


def jurisdiction(caller: str | None, callee: str) -> str:
    if not callee.startswith("1"):
        return "international"
    origin = STATES.get(caller[1:4]) if caller and caller.startswith("1") else None
    destination = STATES.get(callee[1:4])
    if origin is None or destination is None:
        return "indeterminate"
    return "intrastate" if origin == destination else "interstate"
