from datetime import date

from reconciler.archive.zones import Span, span_of, zones
from reconciler.settings.file import Settings

MARCH, APRIL = Span(date(2026, 3, 1), date(2026, 3, 31)), Span(date(2026, 4, 1), date(2026, 4, 30))


def states(cycles, *days_with_calls):
    """A letter a day, from 26 February to 4 May."""
    found = zones(cycles, set(days_with_calls))
    return "".join(found[day].state[0] if day in found else "." for day in Span(MARCH.first, APRIL.last).days(3))


def test_a_span_ends_where_the_first_vendors_next_cycle_starts():
    def span(cycle, *vendors, **archived):
        return span_of(Settings(vendors={f"v{n}": vendor for n, vendor in enumerate(vendors)}), cycle, archived)

    assert span("2026-03", {}, {"cycle_start_day": 15}) == MARCH
    assert span("2026-03", {"cycle_start_day": 15}) == (date(2026, 3, 15), date(2026, 4, 14))
    assert span("2026-02", {"cycle_start_day": 31}) == (date(2026, 2, 28), date(2026, 3, 30))
    assert span("2026-03", {}, {"timezone": "Asia/Tokyo"}) == (date(2026, 2, 28), date(2026, 3, 30))
    assert span("2026-04", {"timezone": "Asia/Tokyo"}, **{"2026-03": MARCH}).first == APRIL.first


def test_an_edge_stays_only_beside_live_calls():
    february, may = date(2026, 2, 1), date(2026, 5, 20)
    assert states({"03": MARCH}, february, may) == "..." + "ccff" + "a" * 23 + "ffcc" + "." * 33
    assert states({"03": MARCH}, MARCH.last) == ".cc" + "a" * 31 + "cc" + "." * 31
    assert states({"03": MARCH, "04": APRIL}, may) == ".cc" + "a" * 57 + "ffcc..."
    assert states({"04": APRIL}, MARCH.last) == "." * 34 + "ccff" + "a" * 26 + "cc."
