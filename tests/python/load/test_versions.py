import gzip

import pytest
from loading_dock import cdrs

TEN = cdrs(range(10))
BOTH, NEW_ONLY = ["loaded", "loaded"], ["superseded", "loaded"]


def deck(*rows):
    return "prefix,rate,effective_from\n" + "".join(f"{row}\n" for row in rows)


def invoices(*months):
    return invoice("X", 12, 1) + "".join(invoice(month, month, 5).splitlines(True)[1] for month in months)


def invoice(invoice_id, month, amount):
    header = "invoice_id,period_start,period_end,line_type,amount\n"
    return header + f"{invoice_id},2026-{month:02}-01,2026-{month:02}-28,usage,{amount}\n"


CASES = {
    "grown": ("vendor_cdr", cdrs(range(5)), TEN, NEW_ONLY),
    "grown from half a line": ("vendor_cdr", cdrs([0])[:-2], TEN, NEW_ONLY),
    "grown from a header": ("vendor_cdr", cdrs([]), TEN, NEW_ONLY),
    "grown and packed": ("vendor_cdr", gzip.compress(TEN[:200].encode()), gzip.compress(TEN.encode()), NEW_ONLY),
    "charges corrected": ("vendor_cdr", TEN, cdrs(range(10), "0.02"), NEW_ONLY),
    "times corrected": ("vendor_cdr", TEN, TEN.replace(" 00:", " 05:"), NEW_ONLY),
    "ids changed": ("vendor_cdr", TEN, TEN.replace("\nr", "\nx"), NEW_ONLY),
    "first row dropped": ("vendor_cdr", TEN, cdrs(range(1, 10)), NEW_ONLY),
    "row dropped and rows added": ("vendor_cdr", TEN, cdrs([0, *range(2, 12)]), NEW_ONLY),
    "rotated": ("vendor_cdr", TEN, cdrs(range(10, 20)), BOTH),
    "rotated with the same ids": ("vendor_cdr", TEN, TEN.replace("03-01", "03-02"), BOTH),
    "rotated during a long call": ("vendor_cdr", cdrs(range(1, 10)), cdrs([0, *range(9, 20)]), BOTH),
    "emptied": ("vendor_cdr", TEN, "", BOTH),
    "window moved on": ("vendor_cdr", TEN, cdrs(range(2, 12)), BOTH),
    "window moved on, no new calls": ("vendor_cdr", cdrs([0, 1440, 1441, 1442]), cdrs([1440, 1441, 1442]), BOTH),
    "failed, then mended": ("vendor_cdr", "other,columns\n1,2\n", TEN, NEW_ONLY),
    "spoilt": ("vendor_cdr", TEN, "other,columns\n1,2\n", ["loaded", "failed"]),
    "deck corrected": ("rate_deck", deck("44,0.1,2026-01-01"), deck("49,0.2,2026-01-01"), NEW_ONLY),
    "undated deck": ("rate_deck", "prefix,rate\n44,0.1\n", "prefix,rate\n44,0.2\n", NEW_ONLY),
    "later deck": ("rate_deck", deck("44,0.1,2026-01-01"), deck("44,0.2,2026-02-01"), BOTH),
    "later deck that keeps old dates": (
        "rate_deck",
        deck("1,0.1,2026-01-01", "44,0.1,2026-01-01"),
        deck("1,0.1,2026-01-01", "44,0.2,2026-02-01"),
        BOTH,
    ),
    "deck with its history": (
        "rate_deck",
        deck("44,0.1,2026-01-01"),
        deck("44,0.2,2026-02-01", "44,0.1,2026-01-01"),
        NEW_ONLY,
    ),
    "invoice corrected": ("invoice", invoice("A", 1, 5), invoice("A", 1, 6), NEW_ONLY),
    "invoice issued anew": ("invoice", invoice("A", 1, 5), invoice("B", 1, 6), NEW_ONLY),
    "next invoice": ("invoice", invoice("A", 1, 5), invoice("B", 2, 5), BOTH),
    "list of invoices moved on": ("invoice", invoices(1, 2), invoices(2, 3), BOTH),
    "invoice struck from a list": ("invoice", invoices(1, 2), invoices(2), NEW_ONLY),
    "inventory": ("inventory", "number\n+12125550100\n", "number\n+12125550101\n", NEW_ONLY),
}


@pytest.mark.parametrize(("kind", "old", "new", "expected"), CASES.values(), ids=CASES)
def test_a_file_changed_under_its_name(dock, kind, old, new, expected):
    dock.configure(feed={"kind": kind, "vendor": "acme", "files": "*"})
    dock.deliver("file", old)
    dock.deliver("file", new)
    assert dock.batches() == expected
    assert dock.batches("repeats_batch_id") == [2 if expected == NEW_ONLY else None, None]


def test_a_file_changed_back_counts_as_it_first_did(dock):
    for charge in ["0.01", "0.02", "0.01"]:
        dock.deliver("cdr.csv", cdrs([1], charge))
    assert dock.batches() == ["superseded", "superseded", "loaded"]
    assert dock.rows("charge::double") == [0.01]
    assert len(list(dock.workspace.raw.rglob("*.parquet"))) == 1


def test_a_copy_under_another_name_counts_once_its_first_is_superseded(dock):
    dock.put("cdr_1.csv", TEN)
    dock.deliver("cdr_2.csv", TEN)
    dock.deliver("cdr_1.csv", cdrs(range(5)))
    assert dock.batches() == ["superseded", "loaded", "loaded"]
    assert set(dock.records()) == set(range(10))


def test_a_file_replaced_by_a_copy_of_another_is_superseded(dock):
    dock.put("cdr_1.csv", TEN)
    dock.deliver("cdr_2.csv", cdrs(range(10), "0.02"))
    dock.deliver("cdr_1.csv", cdrs(range(10), "0.02"))
    assert dock.batches() == ["superseded", "loaded", "duplicate"]


def test_a_correction_is_recognised_across_a_spoilt_version(dock):
    for content in [TEN, "other,columns\n1,2\n", TEN.replace(" 00:", " 05:")]:
        dock.deliver("cdr.csv", content)
    assert dock.batches() == ["superseded", "superseded", "loaded"]
