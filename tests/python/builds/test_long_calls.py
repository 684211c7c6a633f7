"""Calls of hours and days. Files come late, so that a call's days are built apart, and then all are built together."""

from datetime import timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest
from company import NOON, Company, days_built, results

HOUR, DAY = 3600, 86400
LATE_EVENING = DAY + 11 * HOUR  # 23:00 on day 1, in seconds from the noon of day 0
LENGTHS = {"6h": 6 * HOUR, "30h": 30 * HOUR, "7d": 7 * DAY - 60}
DAYS = range(11)


def daily_traffic(vendor, stamps_hang_up):
    for day in DAYS:
        for n in range(6):
            at, talk, callee = day * DAY + n * 1500, 120 + n * 300, f"+1305555{n:04}"
            vendor.call(f"o{day}-{n}", at, talk, callee)
            vendor.record(f"o{day}-{n}", at + 3 + talk * stamps_hang_up, talk, None, callee)


def cut_at_midnights(start, length):
    end = start + length
    edges = [start, *(at for at in range(12 * HOUR, end, DAY) if at > start), end]
    return [(at, until - at) for at, until in pairwise(edges)]


def stamped_at_hang_up(vendor, length):
    vendor.call("long", LATE_EVENING, length)
    vendor.record("long", LATE_EVENING + length + 3, length)


def cut_by_the_vendor(vendor, length):
    vendor.call("long", LATE_EVENING - 3, length)
    for at, seconds in cut_at_midnights(LATE_EVENING, length):
        vendor.record(f"long{at}", at, seconds)


def cut_by_our_switch(vendor, length):
    vendor.record("long", LATE_EVENING + 3, length)
    for at, seconds in cut_at_midnights(LATE_EVENING, length):
        vendor.call(f"long{at}", at, seconds)


def in_parts_and_cut_by_the_vendor(vendor, length):
    """Our switch writes a part every hour, from five hours before midnight. Parts are joined for a day at most."""
    start, length = LATE_EVENING - 4 * HOUR, min(length, 20 * HOUR)
    for part in range(length // HOUR):
        vendor.call("long", start - 3 + part * HOUR, HOUR, part=part + 1)
    for at, seconds in cut_at_midnights(start, length):
        vendor.record(f"long{at}", at, seconds)


WAYS = (stamped_at_hang_up, cut_by_the_vendor, cut_by_our_switch, in_parts_and_cut_by_the_vendor)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    company, late = Company(tmp_path_factory.mktemp("long")), {}
    company.settings["confirmed"] = {"prices": "2026-12-31", "logs": "2026-12-31"}
    for way in WAYS:
        for name, length in LENGTHS.items():
            for late_day in (0, (LATE_EVENING + length + 12 * HOUR) // DAY + 1):
                vendor = company.vendor(f"{way.__name__}_{name}_{late_day}")
                daily_traffic(vendor, way is stamped_at_hang_up)
                way(vendor, length)
                # The CDRs of the day before the call come late, or those of the day after it.
                cdrs, date = company.files[f"{vendor.name}/vendor_cdr.csv"], NOON.date() + timedelta(late_day)
                late[f"{vendor.name}/vendor_cdr_late.csv"] = [cdr for cdr in cdrs if cdr["connected_at"].date() == date]
                cdrs[:] = [cdr for cdr in cdrs if cdr["connected_at"].date() != date]
    assert company.run() in (0, 3)
    company.files |= late
    with days_built() as built:
        status = company.run()
    apart = results(company.root)
    assert company.run("--full-refresh") == 0
    return SimpleNamespace(company=company, status=status, built=built, apart=apart, together=results(company.root))


def test_the_days_of_a_call_give_the_same_result_apart_as_together(story):
    assert story.status == 0 and story.apart == story.together
    rebuilt = {day.day.day for day in story.built["match"] if day.vendor == "stamped_at_hang_up_7d_0"}
    assert 11 in rebuilt and 19 not in rebuilt


def test_an_honest_long_call_is_paired_and_nothing_is_claimed_or_held(story):
    assert story.company.query("select vendor, error_type, claim_status from fct_vendor_errors") == []
    paired = (
        "select distinct vendor from fct_call_reconciliation where own_call_id ^@ 'long' and match_status = 'matched'"
    )
    assert {vendor for (vendor,) in story.company.query(paired)} == set(story.company.settings["vendors"])
