"""Small cases, each a vendor of its own in one workspace. Its function adds the files and returns what is claimed."""

from datetime import timedelta
from decimal import Decimal

import pytest
from company import NOON, Company

from reconciler.ingest.load.intake import take_in
from reconciler.settings.file import read_settings
from reconciler.workspace import Workspace

CASES = []
DAY = 86400
BRANCH = "+13125550177"
MIAMI = "+13055559999"
UK = "+447700900123"
NOTHING = {"prices": "2000-01-01", "logs": "2000-01-01"}
BANDS = {"peak": "08:00-12:00", "off-peak": "other"}


def case(function):
    CASES.append(function)
    return function


def claimed(company, vendor):
    """Amounts by error type and by doubt, or by status where there is none."""
    query = """select error_type, if(claim_status = 'held', doubt_type, claim_status), sum(amount)
        from fct_vendor_errors where vendor = ? group by all"""
    return {(error_type, standing): amount for error_type, standing, amount in company.query(query, vendor)}


def pair(vendor, name, at, seconds, charge=None, callee="+14155550123", **more):
    vendor.call(name, at, seconds, callee, **more)
    vendor.record(name, at + 4, seconds, charge, callee, **more)


def logged(vendor):
    """Honest calls before and after noon, to numbers that no case uses."""
    vendor.ordinary_calls(start=-7200, count=3, every=7200)
    return vendor


@case
def rows_of_one_trunk_leg_are_one_call(company, name):
    vendor = logged(company.vendor(name))
    answer, transfer, end = (NOON + timedelta(seconds=after) for after in (105, 135, 705))
    vendor.call("a", 100, 30, leg_id="trunk-1", answered_at=answer, ended_at=transfer)
    vendor.call("b", transfer, 565, "102", leg_id="trunk-1", answered_at=transfer + timedelta(seconds=5), ended_at=end)
    vendor.record("x", 105, 690)
    return {("duration_overbilled", "claimable"): "0.09"}


@case
def a_second_row_with_no_leg_id_may_be_a_transfer(company, name):
    vendor = logged(company.vendor(name))
    vendor.call("a", 100, 30)
    vendor.call("b", 135, 565, "102", caller="+14155550123")
    vendor.record("x", 105, 600)
    return {("duration_overbilled", "part_of_a_call"): "0.57"}


@case
def the_last_record_of_a_long_call_can_be_too_long(company, name):
    vendor = logged(company.vendor(name))
    vendor.call("a", 100, 3000)
    vendor.record("x", 105, 1800, duration_seconds=1800)
    vendor.record("y", 1905, 1500, duration_seconds=1500)
    return {("duration_overbilled", "claimable"): "0.294"}


@case
def an_answer_time_overrules_a_failure_status(company, name):
    vendor = logged(company.vendor(name))
    vendor.call("a", 100, 900, status="408", answered_at=NOON + timedelta(seconds=104))
    vendor.record("x", 104, 900)
    return {}


@case
def the_vendors_direction_overrules_our_default(company, name):
    rates = [{"prefix": 1, "rate": "0.01"}, {"prefix": 1, "rate": "0.06", "direction": "inbound"}]
    vendor = company.vendor(name, rates)
    vendor.call("a", 100, 60)
    vendor.record("x", 104, 60, direction="inbound")
    return {}


@case
def a_corrected_record_replaces_the_first(company, name):
    vendor = logged(company.vendor(name))
    vendor.call("a", 100, 60)
    vendor.record("x", 104, 60, "0.50")
    vendor.record("x", 104, 60, "0.09", file="_later")
    return {("wrong_rate", "claimable"): "0.03"}


@case
def a_reversal_under_the_same_id_is_no_correction(company, name):
    vendor = logged(company.vendor(name))
    vendor.call("a", 100, 60)
    vendor.record("x", 104, 60, "0.50")
    vendor.record("x", 104, 60, "-0.50", file="_later")
    vendor.record("x", 104, 60, "0.06", file="_later")
    vendor.invoice("March", "0.17")
    return {}


@case
def a_stated_minimum_and_fee_are_due(company, name):
    vendor = company.vendor(name, minimum_charge=0.05, connect_fee=0.01)
    pair(vendor, "short", 0, 6, "0.05")
    pair(vendor, "long", 600, 60, "0.07")
    pair(vendor, "dear", 1200, 12, "0.051")
    return {("wrong_rate", "claimable"): "0.001"}


def across_noon(company, name, charge, **terms):
    """A call with 30 s at the peak rate and 90 s off it, whose rate is the higher here."""
    rates = [{"prefix": 1, "rate": rate, "time_band": band} for band, rate in (("peak", "0.06"), ("off-peak", "0.12"))]
    vendor = company.vendor(name, rates, time_bands=BANDS, **terms)
    pair(vendor, "a", -34, 120, charge)


@case
def a_call_is_split_where_the_contract_says(company, name):
    across_noon(company, name, "0.21", split_at_bands=True)
    return {}


@case
def a_split_is_claimed_where_the_contract_has_none(company, name):
    across_noon(company, name, "0.21", split_at_bands=False)
    return {("wrong_rate", "claimable"): "0.09"}


@case
def a_split_is_asked_about_where_nobody_says(company, name):
    across_noon(company, name, "0.21", confirmed=NOTHING)
    return {("wrong_rate", "prices_not_confirmed"): "0.09"}


@case
def a_deleted_code_falls_back_to_the_shorter_prefix(company, name):
    vendor = company.vendor(name, [{"prefix": code, "rate": rate} for code, rate in ((447, "0.50"), (4477, "0.02"))])
    vendor.add("rate_deck", "_later", prefix=4477, rate="", effective_from="2026-03-10", status="Deleted")
    pair(vendor, "before", -DAY, 60, "0.50", UK)
    pair(vendor, "after", 0, 60, "0.50", UK)
    return {("wrong_rate", "claimable"): "0.48"}


@case
def decks_with_no_dates_prove_no_rate(company, name):
    vendor = company.vendor(name)
    vendor.feed("rate_deck")["deck_update"] = "replace"
    vendor.add("rate_deck", "_later", prefix=1, rate="0.03")
    pair(vendor, "a", 0, 60)
    return {("wrong_rate", "unclear_rate"): "0.03"}


@case
def a_short_code_has_its_own_row(company, name):
    rates = [{"prefix": 41, "rate": "0.06"}, {"prefix": 411, "rate": 0, "connect_fee": "0.99"}]
    vendor = company.vendor(name, rates)
    pair(vendor, "zurich", 0, 60, "0.07", "+41123456789")
    pair(vendor, "directory", 600, 60, "0.99", "411")
    return {("wrong_rate", "claimable"): "0.01"}


@case
def claims_stop_at_what_was_invoiced(company, name):
    vendor = logged(company.vendor(name))
    pair(vendor, "a", 100, 60, "10.06")
    vendor.invoice("March", "4.168")
    return {("wrong_rate", "claimable"): "4", ("wrong_rate", "not_invoiced"): "6"}


@case
def an_unpriced_record_is_claimed_once_invoiced(company, name):
    vendor = company.vendor(name)
    for n, billed in enumerate((60, 660, 60)):
        vendor.call(f"c{n}", 3600 * n, 60)
        vendor.record(f"c{n}", 3600 * n + 4, billed, "")
    vendor.invoice("March", "0.78")
    return {("duration_overbilled", "claimable"): "0.6"}


@case
def other_lines_are_not_set_against_records(company, name):
    short_calls = {"seconds": 6, "allowed_percent": 15, "fee": 0.01, "fee_on": "all"}
    vendor = company.vendor(name, short_calls=short_calls)
    pair(vendor, "a", 0, 6000)
    lines = [("Domestic", "5.00"), ("Abroad", "3.00"), ("SMS outbound", "7.90"), ("Total usage", "15.90")]
    for description, amount in lines:
        vendor.invoice("March", amount, description=description)
    vendor.invoice("March", "400.00", line_type="surcharge", description="Minimum commitment shortfall")
    return {("invoice_exceeds_cdrs", "claimable"): "2"}


@case
def a_second_tax_is_asked_about(company, name):
    vendor = company.vendor(name, tax={"percent": 20})
    pair(vendor, "a", 0, 6000)
    vendor.invoice("March", "6.00")
    vendor.invoice("March", "1.50", line_type="tax", description="VAT")
    vendor.invoice("March", "0.40", line_type="tax", description="Levy")
    return {("wrong_tax", "claimable"): "0.3", ("wrong_tax", "price_unknown"): "0.4"}


def lost_day(company, name, stray):
    """The log of the 10th is lost, and that of the 12th has a row with a wrong date."""
    vendor = company.vendor(name)
    vendor.feed("call_log")["every"] = "1d"
    for day in (-1, 1, 2):
        vendor.ordinary_calls(start=day * DAY, count=5, every=600, tag=f"o{day}_", file=f"_{day + 1}")
    vendor.call("stray", stray, 0, file="_3")
    vendor.record("lost", 0, 60)
    vendor.record("made_up", DAY + 100, 120)
    return {("phantom_call", "log_gap"): "0.06", ("phantom_call", "claimable"): "0.12"}


@case
def a_row_dated_years_ago_covers_no_gap(company, name):
    return lost_day(company, name, NOON.replace(year=2000))


@case
def a_row_dated_two_days_early_covers_no_gap(company, name):
    return lost_day(company, name, -600)


@case
def another_caller_may_be_in_another_logs_gap(company, name):
    vendor = company.vendor(name)
    vendor.ordinary_calls(start=-DAY, count=50, every=3600)
    company.settings["feeds"][f"{name}_branch"] = {"kind": "call_log", "vendor": name, "files": f"{name}/branch*"}
    vendor.add("branch", call_id="b", caller=BRANCH, callee=UK, initiated_at=NOON - timedelta(1), duration_seconds=0)
    vendor.call("unbilled", 100, 6)
    vendor.record("from_the_branch", 104, 36, caller=BRANCH)
    vendor.call("padded", 900, 6, "+14155550999")
    vendor.record("padded", 904, 66, callee="+14155550999")
    return {("duration_overbilled", "log_gap"): "0.03", ("duration_overbilled", "claimable"): "0.06"}


@case
def harmless_rows_open_no_gap(company, name):
    vendor = logged(company.vendor(name))
    vendor.call("forwarded", 300, 0, "")
    vendor.add("vendor_cdr", record_id="busy", callee="+14155550123", connected_at="", billed_seconds=0, charge=0)
    vendor.record("made_up", 900, 60)
    vendor.invoice("March", "1.168")
    return {("phantom_call", "claimable"): "0.06", ("invoice_exceeds_cdrs", "claimable"): "1"}


@case
def an_unlogged_caller(company, name):
    from_the_branch(company.vendor(name, confirmed=NOTHING), 0)
    return {("phantom_call", "unlogged_caller"): "0.3"}


def from_the_branch(vendor, start, tag="o", caller=BRANCH):
    vendor.ordinary_calls(start=start - 7200, count=40, every=600, tag=tag, file=tag)
    for n in range(5):
        vendor.record(f"{tag}_branch{n}", start + 3600 * n - 2700, 60, None, f"+1305555{n}999", caller=caller, file=tag)
    return vendor


def unconfirmed(company, name, **terms):
    """Forty honest calls to Miami, from two hours before noon."""
    vendor = company.vendor(name, **{"confirmed": NOTHING} | terms)
    vendor.ordinary_calls(start=-7200, count=40, every=600)
    return vendor


@case
def a_padded_call_among_many_that_agree(company, name):
    vendor = unconfirmed(company, name)
    vendor.call("a", 100, 90, MIAMI)
    vendor.record("x", 104, 120, callee=MIAMI)
    return {("duration_overbilled", "claimable"): "0.03"}


@case
def a_higher_rate_between_calls_at_the_right_one(company, name):
    pair(unconfirmed(company, name), "a", 100, 120, "0.20", MIAMI)
    return {("wrong_rate", "claimable"): "0.08"}


@case
def a_higher_rate_on_the_last_call_may_be_a_new_rate(company, name):
    pair(unconfirmed(company, name), "a", 6 * 3600, 120, "0.20", MIAMI)
    return {("wrong_rate", "prices_not_confirmed"): "0.08"}


@case
def a_higher_rate_to_a_new_area_has_no_control(company, name):
    pair(unconfirmed(company, name), "a", 100, 120, "0.20", "+19075550123")
    return {("wrong_rate", "prices_not_confirmed"): "0.08"}


@case
def a_cdr_that_our_log_lacks_has_no_control(company, name):
    unconfirmed(company, name).record("x", 100, 120, callee=MIAMI)
    return {("phantom_call", "logs_not_confirmed"): "0.12"}


@case
def a_destination_that_our_logs_lack(company, name):
    vendor = unconfirmed(company, name, rates=[{"prefix": code, "rate": "0.06"} for code in (1, 33)])
    for n in range(5):
        vendor.record(f"x{n}", 3600 * n - 2700, 60, callee=f"+33{n + 1}99001203")
    return {("phantom_call", "unlogged_destination"): "0.3"}


@case
def a_confirmation_ends_on_its_day(company, name):
    vendor = company.vendor(name, confirmed={"logs": "2026-03-10"})
    vendor.ordinary_calls(start=-7200, count=30, every=3600)
    vendor.record("confirmed", 100, 120, callee=MIAMI)
    vendor.record("later", DAY + 100, 60, callee="+13055558888")
    return {("phantom_call", "claimable"): "0.12", ("phantom_call", "logs_not_confirmed"): "0.06"}


@case
def a_call_billed_twice_needs_no_confirmation(company, name):
    vendor = unconfirmed(company, name)
    pair(vendor, "a", 100, 120)
    vendor.record("again", 105, 120)
    return {("duplicate_charge", "claimable"): "0.12"}


@case
def the_rate_of_a_replaced_deck_needs_no_confirmation(company, name):
    rates = [{"prefix": 1, "rate": "0.06", "effective_from": "2026-01-01"}]
    vendor = company.vendor(name, rates, confirmed=NOTHING)
    vendor.add("rate_deck", "_later", prefix=1, rate="0.03", effective_from="2026-03-01")
    pair(vendor, "a", 0, 60)
    return {("wrong_deck", "claimable"): "0.03"}


@case
def a_carried_column_can_describe_a_pattern(company, name):
    vendor = company.vendor(name, confirmed=NOTHING)
    vendor.feed("call_log")["extra_columns"] = {"route": "route"}
    for n in range(60):
        vendor.call(f"c{n}", 600 * n - 7200, 60, f"+1305555{n:04}", route="gold" if n % 15 == 7 else "plain")
        vendor.record(f"c{n}", 600 * n - 7196, 60, "0.09" if n % 15 == 7 else None, f"+1305555{n:04}")
    return {("wrong_rate", "prices_not_confirmed"): "0.12"}


@case
def a_rejected_row_of_ours_may_be_the_call(company, name):
    vendor = logged(company.vendor(name))
    vendor.call("a", 100, "long")
    vendor.record("x", 104, 60)
    return {("phantom_call", "refused_call"): "0.06"}


@case
def no_log_lists_inbound_calls(company, name):
    rates = [{"prefix": 1, "rate": "0.06"}, {"prefix": 1, "rate": "0.06", "direction": "inbound"}]
    logged(company.vendor(name, rates)).record("x", 104, 60, direction="inbound")
    return {("phantom_call", "no_log"): "0.06"}


@case
def a_call_on_an_unknown_trunk_may_be_this_vendors(company, name):
    vendor = company.vendor(name)
    del vendor.feed("call_log")["vendor"]
    vendor.feed("call_log")["active_from"], vendor.feed("call_log")["active_until"] = "2026-05-10", "2026-05-10"
    may = NOON.replace(month=5)
    for n, trunk in enumerate((name, "unknown", name)):
        vendor.call(f"c{n}", may + timedelta(hours=n), 60, f"+1305555010{n}", vendor=trunk)
        vendor.record(f"c{n}", may + timedelta(hours=n, seconds=4), 60, None, f"+1305555010{n}")
    return {("phantom_call", "unknown_trunk"): "0.06"}


@case
def a_deck_whose_dates_all_moved_is_no_proof(company, name):
    vendor = company.vendor(name, [])
    vendor.add("rate_deck", "_1", prefix=1, rate="0.05", effective_from="2026-01-01")
    vendor.add("rate_deck", "_2", prefix=1, rate="0.06", effective_from="2026-03-20")
    company.earlier[f"{name}/rate_deck_2.csv"] = "prefix,rate,effective_from\n1,0.06,2026-03-05\n"
    pair(vendor, "between_the_dates", 0, 60)
    pair(vendor, "before_both", -8 * DAY, 120)
    return {("wrong_deck", "unclear_rate"): "0.01", ("wrong_deck", "claimable"): "0.02"}


@case
def a_missing_deck_number_outlasts_a_confirmation(company, name):
    vendor = company.vendor(name, [])
    vendor.feed("rate_deck").update(deck_update="amend", sequence="rate_deck_{n}.csv")
    vendor.add("rate_deck", "_1", prefix=1, rate="0.05", effective_from="2026-01-01")
    vendor.add("rate_deck", "_3", prefix=44, rate="0.05", effective_from="2026-03-01")
    pair(vendor, "a", 0, 60)
    return {("wrong_rate", "unread_deck"): "0.01"}


@case
def another_lrn_leaves_the_price_open(company, name):
    vendor = company.vendor(name, [{"prefix": 1, "rate": "0.06"}, {"prefix": 1415, "rate": "0.01"}], rate_on="lrn")
    vendor.call("a", 100, 60, lrn="+14155550000")
    vendor.record("x", 104, 60, lrn="+13055550000")
    return {("wrong_rate", "unclear_call"): "0.05"}


@case
def no_confirmation_stands_in_for_increments(company, name):
    vendor = company.vendor(name, increments=None)
    vendor.call("a", 100, 20)
    vendor.record("x", 104, 60)
    return {("wrong_increment", "term_not_stated"): "0.04"}


@case
def a_call_that_could_be_either_of_two(company, name):
    vendor = company.vendor(name)
    vendor.ordinary_calls(count=100, every=80)
    vendor.call("a", 100, 6)
    vendor.call("b", 145, 60)
    vendor.record("x", 105, 42)
    return {("duration_overbilled", "other_pairing"): "0.036"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("doubts"))
    company.earlier = {}  # the versions of files that were loaded before the run
    expected = {function.__name__: function(company, function.__name__) for function in CASES}
    company.write()
    for name, text in company.earlier.items():
        company.put(name, text)
    with (workspace := Workspace.open(company.root)).locked():
        take_in(workspace, read_settings(workspace), print)
    assert company.run() == 3  # a row is rejected
    return company, expected


@pytest.mark.parametrize("name", [function.__name__ for function in CASES])
def test_case(built, name):
    company, expected = built
    assert claimed(company, name) == {key: Decimal(amount) for key, amount in expected[name].items()}


def test_joined_and_corrected_rows_are_accounted_for(built):
    query = "select reason from fct_duplicate_records where starts_with(file, ?)"
    assert built[0].query(query, "rows_of_one_trunk_leg_are_one_call/") == [("joined",)]
    assert built[0].query(query, "a_corrected_record_replaces_the_first/") == [("corrected",)]


def test_each_claim_says_what_proves_it(built):
    query = "select proof, evidence from fct_vendor_errors where vendor = ? and claim_status = 'claimable'"
    assert built[0].query(query, "a_higher_rate_between_calls_at_the_right_one") == [
        (
            "control",
            "40 of 41 similar calls on this deck row were billed at the contract rate, before and after this call.",
        )
    ]
    for vendor, proof in [
        ("a_padded_call_among_many_that_agree", "control"),
        ("a_call_billed_twice_needs_no_confirmation", "contradiction"),
        ("the_rate_of_a_replaced_deck_needs_no_confirmation", "contradiction"),
        ("a_confirmation_ends_on_its_day", "confirmed"),
    ]:
        assert [found for found, _ in built[0].query(query, vendor)] == [proof]


def test_a_question_names_the_pattern_and_gives_calls_to_check(built):
    query = "select seen, examples from fct_doubts where vendor = 'a_carried_column_can_describe_a_pattern'"
    [(seen, examples)] = built[0].query(query)
    assert seen.startswith("These calls are billed at 0.09 a minute, where our deck gives 0.06.")
    assert "all 4 calls with route gold in our log on 10 March, and no others" in seen
    assert examples.count("UTC from +12125550100 to +1305555") == 3
