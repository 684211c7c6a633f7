"""A usage log's life in one workspace: loaded, added to, withdrawn, archived and restored."""

from datetime import date, timedelta

import duckdb
from company import NOON, Company, days_built

from reconciler.build.days import VendorDay
from reconciler.cli import main

SECRET = "meet me at the harbour"
HEADER = "event_id,occurred_at,unit,body\n"


def texts(days):
    return "".join(f"m{day}-{n},{NOON + timedelta(day, 60 * n)},SMS,{SECRET}\n" for day in days for n in range(10))


def test_a_usage_log_is_counted_through_every_change_and_its_texts_are_never_kept(tmp_path):
    company, folder = Company(tmp_path), str(tmp_path)
    vendor = company.vendor("acme", prices=[{"lines": "SMS", "per": "sms", "price": "0.10"}])
    company.settings["feeds"]["texts"] = {"kind": "usage_log", "vendor": "acme", "files": "texts_*.csv"}
    vendor.ordinary_calls()
    vendor.invoice("1", "0.11")
    vendor.invoice("1", "40.00", description="SMS", quantity=400, unit_price="0.10")

    def found():
        return company.query("""
            select counted_quantity, claimable_amount, held_amount
            from fct_invoice_lines join fct_invoice_reconciliation using (vendor, invoice_id)
            where description = 'SMS'""")[0]

    broken = f"m,{SECRET},SMS,{SECRET}\n{SECRET} at 5\n"
    company.put("texts_1.csv", HEADER + texts(range(-9, -4)) + broken + texts(range(-4, 0)))
    assert company.run() == 3
    assert found() == (90, 0, 31)
    assert len(company.query("from fct_rejected_records")) == 2
    kept = [duckdb.read_parquet(str(file)).fetchall() for file in (tmp_path / "store/raw").rglob("*.parquet")]
    assert kept and "harbour" not in str([kept, company.query("from fct_attention")])

    company.put("texts_1.csv", HEADER + texts(range(-9, 0)))
    company.put("texts_2.csv", HEADER + texts(range(-1, 22)))
    with days_built() as days:
        assert company.run() == 0
    assert found() == (310, 9, 0)
    assert VendorDay("acme", date(2026, 3, 10)) in days["clean"]

    assert main(["archive", folder, "2026-03"]) == 0
    assert found() == (310, 9, 0) and not list((tmp_path / "store/raw").glob("usage_log/**/day=2026-03-15/*"))
    assert main(["verify", folder]) == 0
    assert main(["restore", folder, "2026-03"]) == 0

    [(batch,)] = company.query("select batch_id from fct_load_batches where file = 'texts_2.csv'")
    assert main(["withdraw", folder, str(batch), "--reason", "another company's"]) == 0
    assert company.run() == 0
    assert found() == (90, 0, 31)
