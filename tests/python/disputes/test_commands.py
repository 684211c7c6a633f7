"""What the commands record and refuse. test_two_months.py shows what the marts make of it."""

import shutil

import pytest
import yaml
from company import query

from reconciler.cli import main

DISPUTE = ("heron", "HERON-2026-11-D1")


def decided(desk):
    return sorted((claim["error_id"],) for claim in desk.claims("decided_claims"))


@pytest.mark.parametrize("command", ["release", "dismiss"])
def test_a_whole_vendor_means_its_held_claims(desk, demo, command):
    assert desk.do(command, "--vendor", "heron", "--reason", "why", "--by", "ana") == 0
    assert "after the next run" in desk.said
    held = demo.query("select error_id from fct_vendor_errors where vendor = 'heron' and claim_status = 'held'")
    assert decided(desk) == sorted(held)
    assert desk.ledger("select decided_by, reason from claim_decisions") == [("ana", "why")]


def test_a_proved_finding_can_be_dismissed_and_not_released(desk, demo):
    [(finding,)] = demo.query("select max(finding_id) from fct_findings where claim_status = 'claimable'")
    assert desk.do("release", "--finding", finding, "--reason", "why") == 2
    assert desk.do("dismiss", "--finding", finding, "--reason", "why") == 0
    assert decided(desk) == sorted(demo.query("select error_id from fct_vendor_errors where finding_id = ?", finding))


def test_a_decision_can_be_undone(desk):
    undo = ("dismiss", "--vendor", "heron", "--undo", "--reason", "why")
    assert desk.do(*undo) == 2
    desk.change_marts("update fct_vendor_errors set decision = 'dismissed' where claim_status = 'held'")
    assert desk.do(*undo) == 0
    assert desk.ledger("select decision from claim_decisions") == [("undone",)]


def test_a_bad_choice_of_claims_changes_nothing(desk, demo):
    [(held,)] = demo.query("select max(error_id) from fct_vendor_errors where claim_status = 'held'")
    for words in (
        ["--error", held, "x' or true --", "--reason", "why"],
        ["--vendor", "heron", "--held-for", "nothing", "--reason", "why"],
        ["--vendor", "heron", "--invoice", "nothing", "--reason", "why"],
        ["--vendor", "heron", "--reason", " "],
        ["--reason", "why"],
    ):
        assert desk.do("release", *words) == 2, words
    assert desk.ledger("select * from claim_decisions") == []


def test_a_dispute_takes_only_states_that_make_sense(desk, tmp_path):
    assert desk.do("track", *DISPUTE, "sent") == 2
    desk.do("dispute", "heron", "HERON-2026-11", "--out", tmp_path / "out")
    assert desk.do("track", *DISPUTE, "accepted") == 2
    assert "not recorded as sent" in desk.said
    assert desk.do("track", *DISPUTE, "sent") == 0
    for words in (
        *(["accepted", "--amount", amount] for amount in ("99999", "0", "NaN", "1,50")),
        ["accepted", "--on", "2026-02-30"],
        ["rejected"],
        ["rejected", "--amount", "1", "--reason", "why"],
    ):
        assert desk.do("track", *DISPUTE, *words) == 2, words
    assert desk.do("track", *DISPUTE, "accepted", "--amount", "1.25", "--on", "2026-12-08") == 0
    assert desk.do("track", *DISPUTE, "credited") == 0
    assert desk.do("track", *DISPUTE, "withdrawn", "--reason", "why") == 0
    assert desk.do("track", *DISPUTE, "credited") == 2
    assert desk.ledger("select state, amount, due_on from dispute_events")[1:] == [
        ("accepted", "1.25", "2026-12-09"),
        ("credited", "1.25", None),
        ("withdrawn", None, None),
    ]


def test_closing_takes_every_vendor_and_only_real_cycles(desk, demo):
    assert [desk.do("close", cycle) for cycle in ("2026-1", "2019-01")] == [2, 2]
    assert desk.do("reopen", "2026-11", "--reason", "why") == 2
    assert desk.do("close", "2026-11") == 0
    vendors = demo.query("select distinct vendor from fct_cycle_figures where billing_cycle::varchar like '2026-11%'")
    assert len(vendors) >= 4
    assert sorted(desk.ledger("select vendor from closings")) == sorted(vendors)


def test_two_cycles_can_be_closed_with_no_run_between(demo, tmp_path):
    folder = shutil.copytree(demo.folder, tmp_path / "demo")
    settings = folder / "reconciler.yml"
    given = yaml.safe_load(settings.read_text()) | {"currency": "EUR", "exchange_rates": {"USD": 1.25}}
    given["vendors"]["heron"]["dispute_minimum"] = "10%"
    settings.write_text(yaml.safe_dump(given, sort_keys=False))
    commands = (["run"], ["close", "2026-11"], ["close", "2026-12"])
    assert [main([command, str(folder), *words]) for command, *words in commands] == [0, 0, 0]
    closed = "select distinct billing_cycle::varchar from fct_cycle_figures where is_closed and vendor = 'heron'"
    assert sorted(query(folder, closed)) == [("2026-11-01",), ("2026-12-01",)]

    # The same run shows two settings for month-end.
    minimums = """select distinct round(dispute_minimum / invoiced_amount, 6), is_worth_sending
        from fct_recoveries join fct_invoice_reconciliation using (vendor, invoice_id) where vendor = 'heron'"""
    assert query(folder, minimums) == [(0.1, False)]
    rates = "select currency, company_currency, rate::double, stated_for_vendor from dim_currencies order by 1"
    assert query(folder, rates) == [("EUR", "EUR", 1, None), ("USD", "EUR", 0.8, None)]
    assert demo.query(rates) == [("EUR", "USD", 1.25, "quail"), ("USD", "USD", 1, None)]
