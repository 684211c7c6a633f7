"""The simulated situations of scripts/situations, in one build."""

import csv

import pytest
from company import query
from situations.scoring import generate, score
from situations.world import SITUATIONS

from reconciler.cli import main

# These look just like real overcharges, and docs/reference/doubts.md lists them under Limits.
LIMITS = {"our_clock_is_stepped_back", "recording_charged_by_the_minute", "unsigned_offer_among_the_decks"}
# The question that each of these must raise, the largest by money, and words that name its true cause.
ASKED = {
    "afternoon_lost": ("log_gap", "has no answered call from"),
    "attempt_fee_unstated": ("logs_not_confirmed", "shows these calls as unanswered"),
    "band_changes_mid_call": ("prices_not_confirmed", "State split_at_bands"),
    "caribbean_not_in_deck": ("prices_not_confirmed", "+1876"),
    "deck_missing": ("prices_not_confirmed", "since 8 October"),
    "deck_row_refused": ("refused_rate", "was rejected"),
    "deck_unreadable": ("unread_deck", "could not be read"),
    "deck_zone_unset": ("prices_not_confirmed", "State timezone"),
    "directory_assistance": ("prices_not_confirmed", "cost 0.99 each"),
    "forgotten_switch": ("unlogged_caller", "from +13125550177"),
    "international_gateway": ("logs_not_confirmed", "international calls"),
    "log_caps_durations": ("logs_not_confirmed", "of over 600 s"),
    "minimum_charge": ("prices_not_confirmed", "cost 0.01 each"),
    "mixed_directions_unlogged": ("unlogged_callee", "to +18005550100"),
    "one_amendment_lost": ("prices_not_confirmed", "on deck row 1305 since 7 October, and no others"),
    "one_call_lost": ("logs_not_confirmed", "CDRs are in none of our logs"),
    "outside_line": ("other_number", "another number"),
    "overflow_behind_sbc": ("other_vendor", "did not bill it"),
    "password_stolen": ("toll_fraud", "Somalia"),
    "peak_rates_not_in_deck": ("prices_not_confirmed", "time bands"),
    "ported_numbers": ("prices_not_confirmed", "State rate_on"),
    "setup_fee_in_contract": ("prices_not_confirmed", "more than our deck gives"),
    "short_calls_not_logged": ("logs_not_confirmed", "of up to"),
    "two_records_a_call": ("second_record", "second CDR"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("situations")
    generate(folder, 1, list(SITUATIONS))
    assert main(["run", str(folder)]) == 3  # a deck is unreadable
    return folder


def test_no_honest_vendor_is_accused_and_overcharges_are_claimed(folder):
    assert set(score(folder)) <= LIMITS


def test_each_doubtful_vendor_is_asked_the_right_question(folder):
    largest = "select vendor, arg_max((doubt_type, seen), amount) from fct_doubts group by vendor"
    asked = dict(query(folder, largest))
    right = [
        vendor for vendor, (kind, words) in ASKED.items() if asked[vendor][0] == kind and words in asked[vendor][1]
    ]
    assert {vendor: asked[vendor] for vendor in ASKED if vendor not in right} == {}


def test_much_of_the_planted_money_needs_no_confirmation(folder):
    [(claimable, found)] = query(
        folder,
        """select sum(amount) filter (claim_status = 'claimable'), sum(amount) from fct_vendor_errors
        where vendor in (select vendor from read_csv(?) where kind = 'planted')""",
        str(folder / "truth.csv"),
    )
    assert claimable > found / 2


def test_a_claimed_finding_names_its_pattern(folder):
    found = "select pattern from fct_findings where vendor = 'one_rate_raised_planted_confirmed' order by amount desc"
    assert "calls on deck row 1212 since 8 October, and no others" in query(folder, found)[0][0]


def test_toll_fraud_is_a_signal_and_nobody_is_told_to_claim_it(folder):
    [(step,)] = query(folder, "select step from fct_doubts where vendor = 'password_stolen'")
    assert "release" not in step and "confirmed" not in step
    assert query(folder, "select signal from fct_fraud_signals where vendors = 'password_stolen'") == [("irsf",)]


def test_a_question_says_what_was_seen_and_how_to_settle_it(folder):
    [(problem, advice)] = query(folder, "select problem, advice from fct_attention where subject = 'forgotten_switch'")
    [(doubt_id, claims)] = query(folder, "select doubt_id, claims from fct_doubts where vendor = 'forgotten_switch'")
    assert problem.startswith(f"forgotten_switch: {claims} claims held, ")
    assert "calls from +13125550177 since 5 October, and no others" in problem and "A switch or a branch" in problem
    assert advice.startswith("Add the log of that caller.") and f"--doubt {doubt_id}" in advice


def test_the_questions_add_up_to_all_that_is_held(folder):
    held = "select vendor, sum(amount) from fct_vendor_errors where claim_status = 'held' group by all order by all"
    assert query(folder, "select vendor, sum(amount) from fct_doubts group by all order by all") == query(folder, held)


def test_no_invoice_is_claimed_beyond_what_it_overcharges(folder):
    with (folder / "truth.csv").open() as truth:
        spend = {row["vendor"]: float(row["spend"]) for row in csv.DictReader(truth)}
    claims = query(folder, "select vendor, claimable_amount, invoiced_amount from fct_invoice_reconciliation")
    assert claims and all(claim <= invoiced and claim < 0.25 * spend[vendor] for vendor, claim, invoiced in claims)


def test_what_was_learnt_of_the_logs_is_shown(folder):
    learnt = """select distinct vendor, hang_up_stamped_by, is_caller_rewritten, has_row_per_leg from fct_vendor_clocks
        where vendor in ('control', 'vendor_hangup_time', 'log_stamps_hangup_only', 'sbc_caller', 'row_per_leg')
        and sample_count > 20 order by all"""
    assert query(folder, learnt) == [
        ("control", None, False, False),
        ("log_stamps_hangup_only", "own", False, False),
        ("row_per_leg", None, False, True),
        ("sbc_caller", None, True, False),
        ("vendor_hangup_time", "vendor", False, False),
    ]
