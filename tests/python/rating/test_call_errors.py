"""Every case of call_cases.py, and the prices that vendors have published, through one run."""

import csv
from decimal import Decimal
from pathlib import Path

import pytest
import tariff_cases
from call_cases import CASES, Contract, rate
from company import Company
from explained import explain
from openpyxl import load_workbook
from released import command

from reconciler.workspace import Workspace

PUBLISHED = Path(__file__).parents[4] / "shared" / "samples" / "rating_cases.csv"


def published_cases():
    return list(csv.DictReader(PUBLISHED.read_text().splitlines())) if PUBLISHED.exists() else []


def add_published_cases(company):
    """Cases with the same rounding share a vendor, and each has a prefix. No rounding is eight decimals."""
    vendors = {}
    for n, row in enumerate(published_cases()):
        terms = {"decimals": int(row["decimals"] or 8), "rounding": row["rounding"].replace("none", "half_up")}
        name = "published_{rounding}_{decimals}".format(**terms)
        vendor = vendors[name] = vendors.get(name) or company.vendor(name, [], **terms)
        increments = f"{row['first_increment_s']}/{row['next_increment_s']}"
        prices = {"first_rate": row["first_rate_per_min"], "connect_fee": row["connect_fee"], "increments": increments}
        vendor.add("rate_deck", **rate(f"1415555{n:03}", row["next_rate_per_min"], **prices))
        vendor.call(row["case_id"], 600 * n, row["duration_s"], f"+1415555{n:03}0", status="answered")


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("rating"))
    company.errors = {name: build(Contract(company, name)) for name, build in CASES.items()}
    add_published_cases(company)
    assert company.run() == 0
    return company


def priced(company, vendor):
    rows = company.query(
        "select own_call_id, expected_seconds, expected_amount from fct_call_reconciliation where vendor = ?", vendor
    )
    return {call: (seconds, amount) for call, seconds, amount in rows}


@pytest.mark.parametrize("name", CASES)
def test_a_case_gives_its_errors_and_no_others(company, name):
    found = company.query(
        """select vendor_record_id, concat_ws('/', error_type, error_subtype), amount, hold_reason
        from fct_vendor_errors where vendor = ?""",
        name,
    )
    wanted = [
        (record, kind, Decimal(amount), *(hold or [None])) for record, kind, amount, *hold in company.errors[name]
    ]
    assert sorted(found) == sorted(wanted)


def test_published_prices_come_out_right(company, shared):
    rows = company.query("select own_call_id, expected_seconds, expected_amount from fct_call_reconciliation")
    found = {call: (seconds, amount) for call, seconds, amount in rows}
    assert published_cases()
    for row in published_cases():
        seconds, amount = found[row["case_id"]]
        if row["expected_billable_s"]:
            assert seconds == int(row["expected_billable_s"]), row["case_id"]
        if row["expected_cost"]:
            assert amount == Decimal(row["expected_cost"]), row["case_id"]


@pytest.mark.parametrize(
    ("vendor", "call", "seconds", "amount"),
    [
        ("timers_straddle_an_increment", "straddles", 120, "0.12"),
        ("longest_prefix", "jamaica", 60, "0.20"),
        ("longest_prefix", "london", 60, "0.09"),
        ("another_vendors_prefix", "spain", 60, "0.02"),
        ("another_vendors_prefix", "unrated", 60, "0.25"),
        ("decimal_comma", "kabul", 60, "0.1175"),
        ("counted_from_zero", "001", 90, "0.09"),
        ("counted_from_zero", "090", 90, "0.09"),
        ("counted_from_zero", "091", 150, "0.15"),
        ("counted_from_zero", "151", 210, "0.21"),
        ("notice", "ripe", 60, "0.09"),
        ("notice", "new_country", 60, "0.12"),
        ("on_lrn", "dearer", 60, "0.09"),
        ("origins", "honest", 60, "0.06"),
        ("origins", "elsewhere", 60, "0.30"),
        ("origins", "longer_origin", 60, "0.60"),
        ("time_bands", "peak", 60, "0.12"),
        ("time_bands", "any_hour", 60, "0.09"),
        ("attempt_fee", "agreed", 0, "0.002"),
        ("minimum_and_free", "deck_increments", 20, "0.02"),
        ("no_seconds", "right", 60, "0.06"),
        ("no_charges", "padded", 60, "0.06"),
    ],
)
def test_a_call_is_priced(company, vendor, call, seconds, amount):
    assert priced(company, vendor)[call] == (seconds, amount and Decimal(amount))


def test_a_cycle_is_cut_in_the_vendors_zone(company):
    query = "select billing_cycle::varchar from fct_call_reconciliation where vendor = 'cycle_in_new_york'"
    assert company.query(query) == [("2024-02-01",)]


def test_behaviour_is_shown_beside_the_contract(company):
    assert company.query("""
        select contract_increments, observed_increments, observed_decimals, observed_rounding, observed_deck,
            departs_from_contract
        from fct_vendor_behaviour where vendor in ('other_habits', 'attempt_fee') order by vendor, call_date""") == [
        ("6/6", "6/6", 6, "up", "attempt_fee/rate_deck.csv", False),
        ("6/6", "60/60", None, None, "other_habits/rate_deck_april.csv", True),
        ("6/6", "6/6", 2, "up", "other_habits/rate_deck.csv", True),
    ]


def test_findings_read_as_a_person_would_state_them(company):
    assert company.query("select statement from fct_findings where vendor = 'other_habits' order by all") == [
        ("Calls to +1305 billed 60/60, not 6/6, on 10 March: 4 calls, $0.03",),
        (
            "Calls to +1305 billed by other_habits/rate_deck_april.csv before it took effect "
            "on 10 March: 4 calls, $0.33",
        ),
        ("Calls to +1415 rounded up to 2 decimals on 11 March: 3 calls, $0.02",),
    ]


@pytest.mark.parametrize("workspace", ["company", "demo"])
def test_findings_add_up_to_their_errors(request, workspace):
    query = request.getfixturevalue(workspace).query
    errors = query("select finding_id, count(row_key), sum(amount) from fct_vendor_errors group by all order by all")
    assert (
        query("select finding_id, calls, amount from fct_findings where statement is not null order by all") == errors
    )


@pytest.mark.parametrize("workspace", ["company", "demo"])
def test_every_error_is_in_the_catalogue(request, workspace):
    query = request.getfixturevalue(workspace).query
    kinds = "select error_type, error_subtype from"
    assert query(f"{kinds} fct_vendor_errors except {kinds} dim_error_types where explanation is not null") == []


def test_a_time_band_without_hours_needs_attention(company):
    assert company.query("select subject from fct_attention where topic = 'time_bands'") == [("time_bands_unstated",)]


@pytest.mark.parametrize("name", [name for name, build in CASES.items() if build.__module__ == tariff_cases.__name__])
def test_an_honest_charge_is_exactly_what_the_tariff_gives(company, name):
    query = """select vendor_record_id from fct_call_reconciliation
        where vendor = ? and billed_amount <> coalesce(expected_amount, -1)"""
    assert sorted(company.query(query, name)) == sorted((record,) for record, *_ in company.errors[name])


def test_a_new_deck_is_reviewed(company):
    """The calls of three days stand for a tenth of a month."""
    assert company.query("""
        select prefix, change, old_rate::double, new_rate::double, is_short_notice, monthly_cost_change::double
        from fct_rate_changes where vendor = 'reviewed' order by prefix""") == [
        ("1", "increase", 0.06, 0.09, True, 3.0),
        ("33", "increase", 0.06, 0.06, True, 0.3),
        ("34", "new", None, 0.06, False, 0),
        ("39", "decrease", 0.06, 0.03, False, 0),
        ("447", "increase", 0.03, 0.12, True, 1.8),
        ("49", "removed", 0.06, None, False, 0),
    ]
    assert company.query("select problem from fct_attention where subject = 'reviewed' and topic = 'rate_changes'") == [
        (
            "reviewed: reviewed/rate_deck_2.csv changes rates from 2026-03-11: 3 increases, 1 decrease, 1 new code, "
            "1 removed code. 3 increases came with less notice than the contract requires. "
            "With our recent calls, a month will cost 5.10 USD more.",
        )
    ]


def test_the_periods_of_a_rate_do_not_overlap(company):
    assert company.query("""
        select effective_from::date::varchar, effective_to::date::varchar, rate::double
        from fct_rates where vendor = 'a_rate_for_one_day' order by 1""") == [
        ("2026-01-01", "2026-03-11", 0.06),
        ("2026-03-11", "2026-03-12", 0.03),
        ("2026-03-12", None, 0.06),
    ]


@pytest.mark.parametrize(
    ("topic", "vendor", "words"),
    [
        ("destination_codes", "charge_bands", "Zone 9, on line 5 of charge_bands/rate_deck.csv"),
        ("notice_days", "notice_without_dates", "notice_days was not checked"),
        ("deck_order", "decks_in_no_known_order", "Which deck is newer?"),
    ],
)
def test_what_is_unclear_in_a_deck_needs_attention(company, topic, vendor, words):
    [(subject, problem)] = company.query("select subject, problem from fct_attention where topic = ?", topic)
    assert subject == vendor and words in problem


@pytest.mark.parametrize(
    ("vendor", "record", "words"),
    [
        ("added_decks", "all_three", "70 s x 0.015 / 60 + 120 s x 0.101 / 60 + 70 s x 0.06 / 60 = 0.2895"),
        ("added_decks", "near", "line 2: prefix 44, 0.015 a minute, which is 0.02 with -25%"),
        ("added_decks", "withheld", "Added added_decks/surcharges.csv, line 4: prefix 44, origin invalid"),
        ("steps_and_limits", "capped", "120 s x 0.06 / 60 + 480 s x 0.12 / 60 passes the maximum charge of 0.50"),
        ("charge_bands", "moved", "Code list charge_bands/codes_2.csv, line 2"),
        ("price_per_call", "with_access", "60 s x 0.25 / 60 + 100 s x 0.06 / 60 = 0.35"),
        ("another_vendors_prefix", "unrated", "The CDR's own rate, 0.25 a minute"),
    ],
)
def test_each_part_of_a_price_is_explained(company, vendor, record, words):
    assert words in explain(Workspace(company.root), record, "--vendor", vendor)


def test_a_pack_cites_each_part_of_a_price(company, tmp_path):
    assert command(Workspace(company.root), "dispute", "added_decks", "March", "--out", tmp_path)[0] == 0
    [book] = tmp_path.rglob("*.xlsx")
    cells = " ".join(str(cell) for sheet in load_workbook(book) for row in sheet.values for cell in row)
    assert "Base: rate_deck.csv, line 2" in cells and "Added: surcharges.csv, line 2: prefix 44, origin Near" in cells
