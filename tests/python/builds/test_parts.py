"""Which days share a file."""

from collections import Counter
from datetime import date
from functools import partial

from reconciler.build.days import VendorDay, main_day
from reconciler.build.partitions import new_parts


def parts(records, *, with_edges=False):
    sizes = Counter({VendorDay(name[0], date(2026, 3, int(name[1:]))): count for name, count in records.items()})
    found = new_parts(sizes, sizes, partial(main_day, sizes)) if with_edges else new_parts(sizes, sizes)
    return sorted(sorted(f"{day.vendor}{day.day.day}" for day in map(VendorDay.of, part.days)) for part in found)


def test_quiet_dates_share_a_file_and_busy_dates_do_not():
    records = {"a1": 10, "a2": 10, "a5": 90_000, "b5": 90_000, "a6": 200_000}
    assert parts(records) == [["a1", "a2"], ["a5", "b5"], ["a6"]]


def test_the_edges_of_a_large_day_go_with_that_day():
    records = {"a1": 40, "a2": 3_000_000, "a3": 900, "b2": 2_000_000, "b3": 1_500_000}
    assert parts(records, with_edges=True) == [["a1", "a2", "a3"], ["b2"], ["b3"]]
