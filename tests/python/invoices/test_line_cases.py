"""Invoice lines against the price list, the deck and our own counts. All the cases share one build."""

from datetime import date
from decimal import Decimal

import pytest
from company import Company
from line_cases import CASES, WORLD, About, Month

from reconciler.outputs.marts import open_marts
from reconciler.outputs.report.facts import gather_facts
from reconciler.workspace import Workspace


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("lines"))
    company.truths = {name: write(Month(company, name)) or (0, 0) for name, write in CASES.items()}
    company.files = {name: rows for name, rows in company.files.items() if rows}
    assert company.run() == 0
    return company


@pytest.mark.parametrize("vendor", CASES)
def test_what_is_claimable_and_what_is_held(company, vendor):
    claimable, held, *doubts = company.truths[vendor]
    errors = company.query(
        "select claim_status, amount, doubt_type, explanation from fct_vendor_errors where vendor = ?", vendor
    )
    for status, truth in (("claimable", claimable), ("held", held)):
        amount, within = truth if isinstance(truth, About) else (Decimal(truth), Decimal("0.006"))
        assert abs(sum(error[1] for error in errors if error[0] == status) - amount) <= within, errors[:4]
    assert sorted({doubt for _, _, doubt, _ in errors if doubt}) == doubts


def test_the_lines_add_up_to_each_invoice_and_its_errors(company):
    differences = company.query("""
        select vendor, invoice_id
        from fct_invoice_reconciliation as invoices join fct_invoice_lines as lines using (vendor, invoice_id)
        group by vendor, invoice_id, invoiced_amount, claimable_amount, held_amount
        having sum(amount) <> invoiced_amount or min(lines.expected_amount) filter (amount > 0) < 0
            or coalesce(sum(amount - lines.expected_amount), 0) <> claimable_amount + held_amount""")
    assert differences == []


@pytest.mark.parametrize(
    ("vendor", "description", "status", "unchecked", "advice"),
    [
        ("three_taxes", "NY sales tax", "checked", 0, None),
        ("orders_with_no_quantity", "LNP orders", "partly_checked", 0, None),
        ("no_log_to_count_by", "SMS", "partly_checked", 0, "Load a usage_log with the unit sms"),
        ("two_patterns_fit", "Toll-free MMS", "partly_checked", 0, "Narrow the patterns"),
        ("a_destination_with_no_rate", "Somalia", "partly_checked", None, "Load the deck"),
        ("no_period", "Calls", "unchecked", None, "The line states no period"),
        (
            "bundle_for_a_destination_that_the_deck_lacks",
            "Calls",
            "partly_checked",
            0,
            "The bundle for America fits no",
        ),
        ("fax_pages_beside_the_minutes", "Fax pages", "unchecked", 15, "Add the line to the vendor's prices"),
        (
            "digits_swapped_with_no_price_list",
            "SIP trunk channels",
            "partly_checked",
            Decimal("339.25"),
            "Add the line",
        ),
    ],
)
def test_what_was_not_checked_and_what_would_check_it(company, vendor, description, status, unchecked, advice):
    [(found, amount, unchecked_amount, step)] = company.query(
        """select check_status, amount, unchecked_amount, advice from fct_invoice_lines
        where vendor = ? and description = ?""",
        vendor,
        description,
    )
    assert (found, unchecked_amount) == (status, pytest.approx(amount if unchecked is None else unchecked))
    assert step == advice or step.startswith(advice)


def test_the_bridge_and_the_summary_show_what_was_not_checked(company):
    vendor = "fax_pages_beside_the_minutes"
    assert company.query("select step, unchecked_amount from fct_invoice_bridge where vendor = ?", vendor) == [
        ("invoiced", 0),
        ("unchecked", 15),
        ("expected", 0),
    ]
    [(problem,)] = company.query("select problem from fct_attention where subject = ?", vendor)
    assert "15.00 USD" in problem and "Fax pages" in problem


def test_each_destination_stands_beside_our_own_priced_calls(company):
    lines = company.query("""
        select destination, quantity, counted_quantity, round(contract_price, 4) from fct_invoice_lines
        where vendor = 'one_destination_at_a_wrong_rate'""")
    assert {name: price for name, _, _, price in lines} == {name: Decimal(rate) for name, (_, rate) in WORLD.items()}
    assert all(0 <= theirs - ours < 2 for _, theirs, ours, _ in lines)


def test_repeated_events_are_counted_as_duplicates(company):
    assert company.query("""
        select sum(records_loaded), sum(records_duplicate) from fct_load_batches
        where feed = 'our_repeats_excuse_nothing_usage_log'""") == [(620, 150)]


def test_only_a_claimable_error_has_proof_and_every_question_names_its_invoice(company):
    proofs = company.query("""
        select vendor, error_type, proof from fct_vendor_errors
        where vendor in ('stated_price_needs_no_confirmation', 'price_and_count_both_wrong') order by all""")
    assert [proof for *_, proof in proofs] == ["confirmed", "contradiction", None, "contradiction"]
    assert company.query("from fct_vendor_errors where (claim_status = 'claimable') <> (evidence notnull)") == []
    assert company.query("select seen from fct_doubts where not contains(seen, 'M3')") == []


def test_a_line_says_what_it_was_checked_against(company):
    assert company.query("""
        select checked_against, counted_against, check_summary from fct_invoice_lines
        where vendor in ('counts_a_little_apart', 'no_log_to_count_by') order by vendor""") == [
        ("price_list", "usage_log", "Price checked against the price list. Quantity checked against our usage log."),
        ("price_list", None, "Price checked against the price list. Quantity not checked."),
    ]


def test_a_set_off_does_not_lower_the_cost_and_a_missing_period_is_not_made_up(company):
    columns = "invoiced_amount = 100, set_off_amount, period_start is null"
    assert company.query(f"""
        select {columns} from fct_invoice_reconciliation where vendor in ('a_set_off', 'no_period') order by vendor
    """) == [(True, 40, False), (False, 0, True)]


@pytest.mark.parametrize("vendor", [name for name in CASES if name.startswith("bundle_in_") or "_no_minutes" in name])
def test_the_contract_amount_and_the_close_follow_the_cycles_cost(company, vendor):
    [(cost, contract, closed)] = company.query(
        """select cost_amount, contract_amount, amount
        from fct_cycle_costs join fct_invoice_reconciliation using (vendor) join fct_cycle_figures using (vendor)
        where vendor = ? and figure = 'expected'""",
        vendor,
    )
    assert contract == pytest.approx(cost, abs=Decimal("0.01")) and closed == cost


def test_costs_and_accruals_include_bundles_and_commitments(company):
    [(list_amount, *bundle), (_, *commitment)] = company.query("""
        select list_amount, bundle_amount, cost_amount, accrued_amount,
            (select sum(cost_amount) from fct_call_costs as calls where calls.vendor = cycles.vendor),
            (select sum(cost_amount) from fct_destination_costs as places where places.vendor = cycles.vendor)
        from fct_cycle_costs as cycles join fct_accruals using (vendor, billing_cycle)
        where vendor like '%not_invoiced_yet' order by vendor""")
    assert bundle == pytest.approx([4, *[list_amount - 4] * 4], abs=Decimal("0.0001"))
    assert commitment == pytest.approx([4, *[250] * 4], abs=Decimal("0.0001"))


def test_an_accrual_warns_of_calls_with_no_rate(company):
    assert company.query("""
        select accrued_amount, warning from fct_accruals where vendor = 'calls_with_no_rate_and_no_invoice'""") == [
        (0, "The accrual leaves out 62 minutes of calls that have no rate.")
    ]


def test_the_report_lists_bundles_and_commitments_apart_from_destinations(company, tmp_path):
    with open_marts(Workspace.open(company.root)) as marts:
        facts = gather_facts(marts, date(2026, 4, 10), [], tmp_path)
    terms = {row["name"]: row["cost"] for row in facts["cycle_terms"]}
    assert terms["Bundles"] < 0 and terms["Volume tiers"] < 0 < terms["Commitment shortfall"]
    listed = (tmp_path / "destinations.csv").read_text("utf-8")
    assert "Germany" in listed and not any(name in listed for name in terms)
