"""The demo's attacks are found, and nothing else in it is."""

import pytest


@pytest.mark.parametrize("mart", ["fct_fraud_signals", "fct_false_answer_routes"])
def test_the_rows_are_exactly_those_planted(demo, mart):
    planted = demo.world.key.findings[mart]
    found = demo.query(f"select {', '.join(planted[0])} from {mart}")
    assert sorted(found) == sorted(tuple(row.values()) for row in planted)


def test_every_pattern_is_planted_beside_its_look_alike(demo):
    signals = {row["signal"] for row in demo.world.key.findings["fct_fraud_signals"]}
    assert signals == {"irsf", "wangiri", "traffic_pumping", "robocall", "concurrency"}
    accounts = {account for (account,) in demo.query("select distinct account from fct_call_reconciliation")}
    assert accounts >= {"importer", "family", "reception", "head-office", "call-centre", "ticket-fan"}


def test_a_signal_names_the_number_to_block_and_the_vendor(demo):
    signals = demo.query("select signal, subject, number_to_block, vendors, advice from fct_fraud_signals")
    for signal, subject, number, vendors, advice in signals:
        side = "callee" if signal in ("irsf", "traffic_pumping") else "caller"
        calls = f"select distinct vendor from fct_call_reconciliation where {side} = ? and ? in (account, caller)"
        assert set(vendors.split(", ")) & {vendor for (vendor,) in demo.query(calls, number, subject)}
        assert number in advice and vendors in advice


def test_a_false_answer_is_never_claimed(demo):
    assert demo.query("select * from fct_vendor_errors where vendor = 'tern'") == []
