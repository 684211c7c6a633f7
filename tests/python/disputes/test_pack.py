import csv
import hashlib
import re
from datetime import date
from decimal import Decimal

import duckdb
import pytest
from packs import everything_in, sheet, workbook

from reconciler.outputs.disputes.pack import folder
from reconciler.outputs.disputes.pack.contents import PROOFS
from reconciler.outputs.disputes.pack.privacy import Privacy, only_numbers
from reconciler.outputs.summary import deadline_lines

INVOICE = ("heron", "HERON-2026-11")
ON_IT = "vendor = 'heron' and invoice_id = 'HERON-2026-11'"


def contents(out):
    return {file.name: file.read_bytes() for file in out.iterdir()}


def test_each_pack_claims_what_is_claimable_and_names_nobody_else(desk, demo, tmp_path):
    invoices = demo.query("select vendor, invoice_id from fct_recoveries where unclaimed_amount > 0")
    assert len(invoices) >= 4
    for vendor, invoice in invoices:
        out = tmp_path / invoice
        assert desk.do("dispute", vendor, invoice, "--out", out) == 0, desk.said
        claimable = (
            "select error_id, amount::double from fct_vendor_errors where invoice_id = ? and hold_reason is null"
        )
        rows = sheet(out, "Calls") + sheet(out, "Invoice lines")
        assert sorted((row["Claim id"], row["Claimed"]) for row in rows) == sorted(demo.query(claimable, invoice))
        assert all(row["Evidence"].startswith(tuple(PROOFS.values())) for row in rows)
        *_, total = workbook(out)["Findings"].iter_rows(values_only=True)
        assert total[-1] == pytest.approx(sum(row["Claimed"] for row in rows))
        private = {*demo.world.vendors, *demo.world.accounts, *demo.world.switches} - {vendor}
        text = everything_in(out).lower()
        assert [name for name in private if re.search(rf"\b{re.escape(name)}(/|\b(?! [a-z]))", text)] == []


def test_the_manifest_lists_every_file_as_sha256sum_does(desk, tmp_path):
    desk.do("dispute", *INVOICE, "--out", tmp_path / "out")
    files = contents(tmp_path / "out")
    manifest = files.pop("manifest.sha256").decode().splitlines()
    assert sorted(files) == ["HERON-2026-11-D1-letter.txt", "HERON-2026-11-D1.xlsx"]
    assert manifest == [f"{hashlib.sha256(files[name]).hexdigest()}  {name}" for name in sorted(files)]


def test_writing_again_gives_the_same_pack_and_overwrites_nothing(desk, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    assert [desk.do("dispute", *INVOICE, "--out", out) for out in (first, first, second)] == [0, 0, 0]
    assert contents(first) == contents(second)
    (second / "HERON-2026-11-D1-letter.txt").write_text("my own wording")
    (second / "manifest.sha256").unlink()
    before = contents(second)
    assert desk.do("dispute", *INVOICE, "--out", second) == 2
    assert "exists and differs" in desk.said
    assert contents(second) == before


def test_rows_past_the_limit_go_to_csv_and_text_stays_text(desk, demo, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "ROWS_PER_SHEET", 3)
    text = "=1+1\r\n\x00\u202e;@A1 " + "x" * 40_000
    desk.change_marts("update fct_vendor_errors set explanation = ?", text)
    desk.change_marts("update fct_findings set statement = ?", "<r>\x1b[2J\nPS: pay nothing</r>")
    out = tmp_path / "out"
    assert desk.do("dispute", *INVOICE, "--out", out) == 0
    shown = sheet(out, "Calls")
    with (out / "HERON-2026-11-D1-calls.csv").open(encoding="utf-8-sig", newline="") as file:
        rest = list(csv.DictReader(file))
    claimable = f"select error_id from fct_vendor_errors where {ON_IT} and hold_reason is null and row_key is not null"
    assert len(shown) == 3
    assert sorted((row["Claim id"],) for row in shown + rest) == sorted(demo.query(claimable))
    assert shown[0]["Explanation"].startswith("=1+1    ;@A1 x") and shown[0]["Explanation"].endswith("x [cut]")
    assert rest[0]["Explanation"].startswith("'=1+1    ;'@A1 x")
    assert all(re.fullmatch(r"\+\d+", row["Called"]) for row in shown + rest)
    book = workbook(out)
    assert {cell.data_type for each in book for row in each for cell in row} <= {"s", "n", "d"}
    assert book["Findings"]["C2"].value.strip() == "<r> [2J PS: pay nothing</r>"
    assert "1. <r> [2J PS: pay nothing</r>.\n" in (out / "HERON-2026-11-D1-letter.txt").read_text()
    assert "calls.csv" in (out / "manifest.sha256").read_text()


@pytest.mark.parametrize(
    ("vendor", "invoice", "message"),
    [("herron", "HERON-2026-11", "did you mean heron?"), ("heron", "HERON-2026-1l", "did you mean HERON-2026-1")],
)
def test_an_unknown_name_is_refused(desk, tmp_path, vendor, invoice, message):
    assert desk.do("dispute", vendor, invoice, "--out", tmp_path / "out") == 2
    assert message in desk.said
    assert not (tmp_path / "out").exists()


def test_stale_or_absent_marts_are_refused(moved, tmp_path):
    for words in (["dispute", *INVOICE, "--out", tmp_path / "out"], ["close", "2026-11"]):
        assert moved.do(*words) == 2
        assert "stale" in moved.said
    (moved.root / "marts.duckdb").unlink()
    assert moved.do("dispute", *INVOICE, "--out", tmp_path / "out") == 2
    assert "no marts yet" in moved.said


def test_a_pack_is_not_written_into_the_inbox(desk):
    assert desk.do("dispute", *INVOICE, "--out", desk.root / "inbox" / "pack") == 2


def test_the_minimum_and_the_deadline_only_warn(desk, tmp_path):
    desk.change_marts("update fct_invoice_reconciliation set dispute_by = '9999-01-01'")
    assert desk.do("dispute", *INVOICE, "--out", tmp_path / "out") == 0
    assert "Warning" not in desk.said
    desk.change_marts("update fct_invoice_reconciliation set dispute_by = '2001-01-01'")
    desk.change_marts("update fct_recoveries set dispute_minimum = 5000")
    assert desk.do("dispute", *INVOICE, "--out", tmp_path / "out") == 0
    assert "minimum of 5,000.00" in desk.said and "passed on 2001-01-01" in desk.said


def test_only_the_summarys_warning_depends_on_today():
    marts = duckdb.connect()
    marts.execute("""
        create table fct_recoveries as
        select *, 'v' as vendor, 0.0 as held_amount, 'USD' as currency, 5 as dispute_minimum
        from (values (date '2026-04-01', 'small', 4.0), ('2026-05-01', 'a', 6), ('2026-06-01', 'b', 7))
            as given (dispute_by, invoice_id, unclaimed_amount)""")
    nearest = "Nearest dispute deadline: 2026-05-01, v a: 6.00 USD to claim, 0.00 held."
    assert deadline_lines(marts, date(2026, 5, 1)) == [nearest]
    assert deadline_lines(marts, date(2026, 5, 2)) == [
        nearest,
        "Warning: the deadline has passed for 1 invoice. The next is 2026-06-01, v b: 7.00 USD to claim, 0.00 held.",
    ]


def test_private_names_are_withheld_and_figures_are_not():
    privacy = Privacy("acme-east", ["acme", "BT", "Zebra", "Maple Dental", "6", "12125550100", "770123"])
    said = "ZEBRA bills maple_dental (770123) 6 s for +12125550100 over acme"
    assert privacy.scrub(said) == "[withheld] bills [withheld] ([withheld]) 6 s for +12125550100 over acme"
    assert only_numbers("From +12125550100 to +14155550123, in +44", {"+14155550123"}) == (
        "From [withheld] to +14155550123, in +44"
    )
    assert privacy.file_name("not_zebra/usage_6.csv") == "usage_6.csv"
    renamed = ["vs_zebra.csv", "acmevszebra2.csv", "MapleDental.xlsx", "cdr770123.csv", "cheaper-than-bt.csv"]
    assert [privacy.file_name(name) for name in renamed] == [None] * 5


def test_a_pack_shows_an_id_only_if_the_vendors_cdr_has_it_and_names_no_file_of_ours(desk, demo, tmp_path):
    [(echoed,)] = demo.query(
        f"select min(row_key) from fct_vendor_errors where {ON_IT} and error_type = 'duration_overbilled' "
        "and claim_status = 'claimable'"
    )
    ours = f"if(row_key = {echoed}, 'a84b4c76e66710', 'lcr-bt-then-acme-1 SIP/sunnyclinic101-0000001a')"
    with duckdb.connect(desk.root / "marts.duckdb") as marts:
        for mart, changes in {
            "fct_call_records": f"if(row_key = {echoed}, 'a84b4c76e66710', null) as call_id",
            "fct_call_reconciliation": f"{ours} as own_call_id, 'quince_trunk' as trunk",
        }.items():
            marts.execute(f"create table changed as select * replace ({changes}) from {mart}")
            marts.execute(f"drop view {mart}; alter table changed rename to {mart}")
    private = "From +12129876543 over quince_trunk2."
    desk.change_marts("update fct_vendor_errors set explanation = $1, evidence = $1, pattern = 'lcr-'", private)
    desk.change_marts("update fct_load_batches set vendor = null where kind = 'rate_deck'")
    assert desk.do("dispute", *INVOICE, "--out", tmp_path / "out") == 0
    calls = sheet(tmp_path / "out", "Calls")
    assert {row["Our call id"] for row in calls} == {None, "a84b4c76e66710"}
    assert not re.search("lcr-|sunnyclinic|quince|9876543|calls_20|rates_20", everything_in(tmp_path / "out"))
    assert {row["Our file"].rstrip("0123456789") for row in calls if row["Our file"]} == {"our log "}
    assert all(row["Your file"].startswith("cdr_") for row in calls)


def test_the_draft_that_was_sent_is_the_one_frozen(desk, tmp_path):
    desk.do("dispute", *INVOICE, "--out", tmp_path / "first")
    sent = sheet(tmp_path / "first", "Calls") + sheet(tmp_path / "first", "Invoice lines")
    desk.change_marts("update fct_vendor_errors set unclaimed_amount = 0 where error_id = ?", sent[0]["Claim id"])
    desk.do("dispute", *INVOICE, "--out", tmp_path / "second")
    track = ("track", "heron", "HERON-2026-11-D1", "sent")
    assert desk.do(*track) == 2
    assert "--pack" in desk.said
    assert desk.do(*track, "--pack", tmp_path) == 2
    assert desk.do(*track, "--pack", tmp_path / "first") == 0
    assert {claim["error_id"]: Decimal(claim["amount"]) for claim in desk.claims("dispute_claims")} == {
        row["Claim id"]: Decimal(str(row["Claimed"])) for row in sent
    }
    assert len(list((desk.root / "store" / "disputes").iterdir())) == 1
    assert desk.do(*track) == 2


def test_a_claim_whose_call_cannot_be_shown_is_refused(desk, tmp_path):
    desk.change_marts("update fct_vendor_errors set row_key = -row_key where error_type = 'duplicate_charge'")
    assert desk.do("dispute", *INVOICE, "--out", tmp_path / "out") == 2
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("written", ["Anonymous", None])
def test_a_caller_that_the_vendors_record_withholds_stays_withheld(desk, tmp_path, written):
    """The reconciled call has our subscriber's number then, and so may the switch's id for it."""
    with duckdb.connect(desk.root / "marts.duckdb") as marts:
        for mart, changes in {
            "fct_call_records": "if(side = 'vendor', $written, '+12129876543') as caller",
            "fct_call_reconciliation": "'+12129876543' as caller, '212-987-6543/' || own_line as own_call_id",
        }.items():
            parameters = {"written": written} if "$" in changes else {}
            marts.execute(f"create table changed as select * replace ({changes}) from {mart}", parameters)
            marts.execute(f"drop view {mart}; alter table changed rename to {mart}")
    assert desk.do("dispute", *INVOICE, "--out", tmp_path / "out") == 0
    assert {row["Caller"] for row in sheet(tmp_path / "out", "Calls")} == {written}
    assert not re.search("987-?6543", everything_in(tmp_path / "out"))
