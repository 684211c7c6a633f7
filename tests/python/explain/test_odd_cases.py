"""Terms, ids and states that the demo lacks."""

import re
import shutil
from decimal import Decimal

import pytest
from company import Company, query
from explained import check_on_paper, explain, line
from released import command, format_1

from reconciler.audit import log
from reconciler.commands import run
from reconciler.ledger import open_ledger
from reconciler.ledger.claim_lists import read_list
from reconciler.workspace import Workspace

WRITTEN_TIMES = {
    "2026-03-10T07:00:04-05:00": "2026-03-10 07:00:04 (UTC-05:00)",
    "2026-03-10 18:30:04 +0530": "2026-03-10 18:30:04 (UTC+05:30)",
    "2026-03-10 15:00:04": "2026-03-10 15:00:04 (Europe/Berlin)",
}


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("explain") / "workspace")
    rate = {"prefix": 1, "rate": "0.07", "first_rate": "0.01", "connect_fee": "0.005", "destination": "US\x1b[2J"}
    fees = company.vendor("fees", rates=[rate], increments="30/6", minimum_charge="0.02", attempt_fee="0.001")
    fees.call("long", 0, 100, "+14155550101")
    fees.record("first_rate", 4, 120, "0.50", "+14155550101")
    fees.call("short", 500, 10, "+14155550102")
    fees.record("minimum", 504, 30, "0.03", "+14155550102")
    fees.call("busy", 900, 0, "+14155550103")
    fees.record("attempt", 904, 0, "0.001", "+14155550103")
    fees.call("shared", 1300, 60, "+14155550104")

    offsets = company.vendor("offsets")
    offsets.feed("vendor_cdr")["timezone"] = "Europe/Berlin"
    for hour, written in enumerate(WRITTEN_TIMES):
        offsets.call(f"our_offset{hour}", hour * 3600, 60, "+14155550107")
        offsets.record(f"offset{hour}", 0, 60, "0.10", "+14155550107", connected_at=written)

    plain = company.vendor("plain")
    plain.ordinary_calls(count=20, every=600)
    plain.call("mine", 100, 60, "+14155550105")
    plain.record("shared", 104, 60, None, "+14155550105")
    plain.call("credited", 700, 60, "+14155550106")
    plain.record("reduced", 704, 60, "0.10", "+14155550106")
    plain.record("reversal", 704, 60, "-0.03", "+14155550106")
    plain.call("abroad", 1300, 60, "+442079460000")
    plain.record("unrated", 1304, 60, "0.90", "+442079460000")
    for day, name in enumerate(("released", "dismissed", "held"), 5):
        plain.record(name, day * 86400, 600, None, f"+1415555020{day}")
    assert company.run() == 0
    workspace = Workspace(company.root)
    for name, verb in (("released", "release"), ("dismissed", "dismiss")):
        [(error_id,)] = company.query("select error_id from fct_vendor_errors where vendor_record_id = ?", name)
        assert command(workspace, verb, "--error", error_id, "--by", "audit", "--reason", "Checked")[0] == 0
    assert company.run() == 0
    return workspace


@pytest.mark.parametrize(
    ("record", "overcharge", "words"),
    [
        ("first_rate", "0.406", "fee 0.005 + 30 s x 0.01 / 60 + 72 s x 0.07 / 60 = 0.094"),
        ("minimum", "0.01", "does not pass the minimum charge of 0.02"),
        ("attempt", "0", "The fee for an attempt: 0.001"),
        ("reduced", "0.01", "0.10 charged - 0.03 reversed - 0.06 due"),
    ],
)
def test_the_arithmetic_holds_under_any_terms(company, record, overcharge, words):
    text = explain(company, record)
    assert words in text and check_on_paper(text) == Decimal(overcharge)


def test_a_call_with_no_claim_says_why(company):
    assert "could not be checked" in explain(company, "unrated")
    assert "is a credit" in explain(company, "reversal")
    assert "Nothing is billed" in explain(company, "shared", "--as", "call")


def test_a_decided_claim_is_not_said_to_be_proved_or_held(company):
    for name, status in (("released", "Claimable"), ("dismissed", "Dismissed")):
        text = explain(company, name)
        assert re.search(rf"{status} audit {name} it on .* UTC: Checked\.", text)
        assert "Proof " not in text and "To settle" not in text
    assert "Gap in our log" in line(explain(company, "held"), "Held", "Doubt")


def test_an_id_that_names_two_things_lists_them(company):
    listed = explain(company, "shared", status=2)
    keys = re.findall(r"(\d{10,}) (fees|plain),", listed)
    assert "names 2 calls or records" in listed and sorted(vendor for _, vendor in keys) == ["fees", "plain"]
    for key, vendor in keys:
        assert explain(company, key, "--as", "row") == explain(company, "shared", "--vendor", vendor)
    assert "around 2026-01-01" in explain(company, "shared", "--on", "2026-01-01", status=2)
    *_, entry = log.intact_entries(company)
    assert (entry.action, entry.details["id"]) == ("explain", "shared")


def test_an_archived_call_is_read_from_its_archive_or_else_its_errors_remain(tmp_path):
    workspace = format_1(tmp_path / "bills")
    assert command(workspace, "run")[0] == 0
    archived = explain(workspace, "padded0")
    assert check_on_paper(archived) == Decimal("0.096") and "claimed in March-D1" in archived
    call_id = re.search(r"paired with our call (\w+)", archived)[1]
    assert "the CDR padded0" in explain(workspace, call_id, "--as", "call")
    shutil.rmtree(workspace.root / "archive")
    without = explain(workspace, "padded0")
    assert "reconciler restore" in without and "0.096 USD, sent in a dispute" in without
    assert "was not searched" in explain(workspace, call_id, "--as", "call", status=2)


def test_a_time_with_an_offset_is_shown_as_its_file_has_it(company):
    for hour, shown in enumerate(WRITTEN_TIMES.values()):
        assert f"In the file {shown}" in explain(Workspace(company.root), f"offset{hour}")


@pytest.mark.parametrize("lost", [[], ["store/audit.jsonl", "store/audit.head"], ["marts.duckdb"]])
def test_recovering_without_a_spare_ledger_keeps_decisions_or_lists_them(company, tmp_path, monkeypatch, lost):
    workspace = Workspace(shutil.copytree(company.root, tmp_path / "copy"))
    decisions = "select vendor_record_id, decision from fct_vendor_errors where error_type = 'phantom_call'"
    if not lost:  # a decision that no run has published yet
        assert command(workspace, "dismiss", "--vendor", "plain", "--reason", "x")[0] == 0
    else:
        monkeypatch.setattr(run, "run_workspace", lambda _: 0)
    for file in (workspace.ledger, workspace.spare_ledger, *(workspace.root / name for name in lost)):
        file.unlink()
    status, said = command(workspace, "recover")
    assert status == command(workspace, "verify")[0] == 0
    if not lost:
        decided = dict(query(workspace.root, decisions))
        assert decided == {"released": "released", "dismissed": "dismissed", "held": "dismissed"}
    elif "marts.duckdb" in lost:
        assert "must be decided again" in said and "released by audit: Checked" in said
    else:
        with open_ledger(workspace) as ledger:
            assert [len(read_list(ledger, "carried_claims", decision=each)) for each in ("released", "dismissed")] == [
                1,
                1,
            ]
