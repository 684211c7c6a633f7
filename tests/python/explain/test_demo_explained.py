"""Every kind of error, finding and doubt in the demo, read as an analyst would."""

import re
from decimal import Decimal

import pytest
from explained import check_on_paper, explain, line
from published import copy_of

from reconciler.workspace import Workspace


@pytest.fixture(scope="module")
def workspace(demo, tmp_path_factory):
    """It has nothing but the marts."""
    return Workspace(copy_of(demo, tmp_path_factory.mktemp("explain") / "demo"))


def test_each_kind_of_error_can_be_checked_on_paper_and_has_its_status(demo, workspace):
    errors = demo.query("""
        select error_id, claim_status, file, line, row_key, amount from fct_vendor_errors
        qualify row_number() over (partition by error_type_id, claim_status order by error_id) = 1""")
    assert len(errors) > 25
    for error_id, status, file, number, row_key, amount in errors:
        text = explain(workspace, error_id)
        assert f"{file}, line {number} " in text
        stated, own = re.search(
            rf"Error {error_id}: .*?, ([\d.]+) [A-Z]{{3}}, {status} (.*?)(?: Error \w{{16}}:|$)", text
        ).groups()
        assert Decimal(stated) == amount
        assert (" Evidence " in own, "reconciler release" in own) == (status == "claimable", status == "held")
        if row_key:
            [(overcharge,)] = demo.query("select sum(amount) from fct_vendor_errors where row_key = ?", row_key)
            assert check_on_paper(text) == overcharge


def test_a_call_is_the_same_under_each_of_its_ids(demo, workspace):
    [(*ids, own_file, own_line, deck_file, deck_line, offset)] = demo.query("""
        select
            vendor_record_id, own_call_id, row_key, own_row_key, own_file, own_line, deck_file, deck_line,
            offset_seconds
        from fct_call_reconciliation join fct_vendor_clocks using (vendor, call_date, own_feed)
        where vendor = 'plover' and match_method = 'only_call' and billed_amount = expected_amount and billed_amount > 0
        order by row_key limit 1""")
    [text] = {explain(workspace, each) for each in ids}
    assert f"{own_file}, line {own_line} " in text and f"{deck_file}, line {deck_line} " in text
    assert "No claim" in text and check_on_paper(text) == 0
    # This vendor's clock is an hour ahead, which leaves a delay of some seconds.
    assert f"{offset:g} s ahead" in text and -2 < float(re.search(r"a delay of (\S+) s", text)[1]) < 60


def test_a_second_charge_shows_the_first_as_its_rival(demo, workspace):
    [(error_id, explanation)] = demo.query("""
        select error_id, explanation from fct_vendor_errors
        where error_type_id = 'duplicate_charge' order by 1 limit 1""")
    first = re.search(r"as record (\w+)", explanation)[1]
    assert f"the CDR {first}, paired with our call" in line(explain(workspace, error_id), "Other calls", "Deck row")


def test_findings_and_doubts_have_their_totals_and_their_step(demo, workspace):
    for finding_id, status, amount in demo.query(
        "select finding_id, claim_status, amount from fct_findings order by 1"
    )[::6]:
        text = explain(workspace, finding_id)
        assert re.match(rf"Finding {finding_id}: .*?, {status} What", text)
        assert Decimal(re.search(r" Sum ([\d.]+)", text)[1]) == amount
    doubts = demo.query("select doubt_id, sum(claims), arg_max(step, amount) from fct_doubts group by 1, currency")
    assert doubts
    for doubt_id, claims, step in doubts:
        text = explain(workspace, doubt_id.upper())
        assert f"Claims {claims} held" in text and step in text and f"--doubt {doubt_id}" in text


def test_a_dropped_row_and_the_row_that_stands_name_each_other(demo, workspace):
    [(key, place, standing_key, standing_place)] = demo.query("""
        select dropped.row_key, file || ', line ' || line, calls.row_key, vendor_file || ', line ' || vendor_line
        from fct_duplicate_records as dropped
        join fct_call_reconciliation as calls on (repeats_batch_id, repeats_line) = (vendor_batch_id, vendor_line)
        order by 1 limit 1""")
    assert f"Kept row {standing_place} " in explain(workspace, key)
    assert f"{place} is a second delivery" in explain(workspace, standing_key)


def test_an_id_that_names_nothing_gets_suggestions(demo, workspace):
    [(error_id, record_id, finding_id)] = demo.query("""
        select error_id, vendor_record_id, finding_id from fct_vendor_errors
        where invoice_id = 'HERON-2026-11' and row_key is not null order by amount desc, error_id limit 1""")
    for typed, hint in {
        error_id[:8]: error_id,
        error_id[:-1] + "x": error_id,
        record_id.lower(): record_id,
        "HERON-2026-11": finding_id,
        "+1 212 555 0100": "reconciler lookup",
        "x' or true --\x1b[2J": "has the id x' or true -- [2J.",
        "9" * 18: "No record, call",
        " ": "Give an id",
    }.items():
        assert hint in explain(workspace, typed, status=2)
    assert "did you mean heron?" in explain(workspace, record_id, "--vendor", "herron", status=2)
