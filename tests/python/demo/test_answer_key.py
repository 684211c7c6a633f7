"""The marts against the demo's own, independent account of what happened."""

from collections import Counter
from decimal import Decimal


def place(world, overcharge):
    record, vendor = overcharge.record, overcharge.vendor
    invoice = overcharge.invoice or world.invoice_of(record)
    return vendor.name, invoice.invoice_id, record and record.record_id


def misnamed(demo):
    found = set(demo.query("select vendor, invoice_id, vendor_record_id, error_type, amount from fct_vendor_errors"))
    return [
        (overcharge.case, *place(demo.world, overcharge))
        for overcharge in demo.world.key.overcharges
        if (*place(demo.world, overcharge), overcharge.error_type, overcharge.amount) not in found
    ]


def test_it_ends_well_with_nothing_refused(demo):
    assert demo.exit_status == 0
    assert demo.query("select file, line, reason from fct_rejected_records") == []


def test_the_overcharges_are_exactly_those_planted(demo):
    columns = "vendor, invoice_id, vendor_record_id, amount, currency, claim_status"
    found = Counter(demo.query(f"select {columns} from fct_vendor_errors"))
    expected = Counter(
        (*place(demo.world, planted), planted.amount, planted.vendor.currency, planted.claim_status)
        for planted in demo.world.key.overcharges
    )
    assert {"missed": list(expected - found), "invented": list(found - expected)} == {"missed": [], "invented": []}


def test_each_overcharge_has_its_planted_cause(demo):
    assert misnamed(demo) == []


def test_no_look_alike_is_claimed(demo):
    claimed = set(demo.query("select vendor, vendor_record_id from fct_vendor_errors where claim_status = 'claimable'"))
    accused = [
        (alike.case, record.record_id)
        for alike in demo.world.key.look_alikes
        for record in alike.records
        if (record.vendor.name, record.record_id) in claimed
    ]
    assert accused == []


def test_every_call_and_record_is_there_once(demo):
    rows = demo.query("select own_call_id, vendor_record_id, billed_amount from fct_call_reconciliation")
    assert sorted(call_id for call_id, _, _ in rows if call_id) == sorted(
        call.call_id for call in demo.world.calls if call.is_logged
    )
    assert sorted((record_id, charge) for _, record_id, charge in rows if record_id) == sorted(
        (record.record_id, record.charge) for record in demo.world.records
    )


def test_billed_calls_are_paired_with_their_own_records(demo):
    found = dict(demo.query("select vendor_record_id, own_call_id from fct_call_reconciliation"))
    logged = {call for call in demo.world.calls if call.is_logged}
    planted = {overcharge.record for overcharge in demo.world.key.overcharges}
    honest = [r for r in demo.world.records if r.call in logged and r.charge > 0 and r not in planted]
    wrong = [record.record_id for record in honest if found[record.record_id] != record.call.call_id]
    assert len(wrong) <= 0.002 * len(honest), wrong  # twin redials can be paired either way


def test_invoices_add_up(demo):
    world = demo.world
    expected = {invoice.invoice_id: Decimal(0) for invoice in world.invoices}
    for record in world.records:
        expected[world.invoice_of(record).invoice_id] += record.charge
    assert dict(demo.query("select invoice_id, cdr_amount from fct_invoice_reconciliation")) == expected


def test_repeated_deliveries_are_seen_for_what_they_are(demo):
    repeats = demo.query("""
        select file, status, records_loaded from fct_load_batches
        where file similar to '.*20261124_(resent|evening).*' and records_duplicate > 0 order by file""")
    assert repeats == [
        ("heron/cdr_20261124_resent.csv", "duplicate", 0),
        ("plover/cdr_20261124_evening.jsonl", "loaded", 0),
    ]


def test_other_marts_have_the_rows_that_plants_expect(demo):
    missing = [
        (mart, row)
        for mart, rows in demo.world.key.findings.items()
        for row in rows
        if tuple(row.values()) not in demo.query(f"select {', '.join(row)} from {mart}")
    ]
    assert missing == []
