import gzip

import pytest
from loading_dock import CDR_FEED, cdrs

TEN = cdrs(range(10))
BOTH, NEW_ONLY = ["loaded", "loaded"], ["superseded", "loaded"]
OLD_ONLY = ["loaded", "duplicate"]
MANY = cdrs(range(120))
PACKED = gzip.compress(MANY.encode())
RATES = [f"{prefix},0.125,2026-01-01" for prefix in range(40, 50)]
JAN, MARCH = "44,0.1,2026-01-01", "44,0.2,2026-03-10"


def deck(*rows):
    return "prefix,rate,effective_from\n" + "".join(f"{row}\n" for row in rows)


def invoices(*months):
    return invoice("X", 12, 1) + "".join(invoice(month, month, 5).splitlines(True)[1] for month in months)


def invoice(invoice_id, month, amount):
    header = "invoice_id,period_start,period_end,line_type,amount\n"
    return header + f"{invoice_id},2026-{month:02}-01,2026-{month:02}-28,usage,{amount}\n"


def lines(*amounts):
    return invoice("A", 1, amounts[0]) + "".join(invoice("A", 1, amount).splitlines(True)[1] for amount in amounts[1:])


def numbers(*endings, rent=1):
    return "number,monthly_rent\n" + "".join(f"+1212555010{ending},{rent}\n" for ending in endings)


CASES = {
    "its first quarter": ("vendor_cdr", MANY, cdrs(range(30)), OLD_ONLY),
    "two of its rows": ("vendor_cdr", MANY, cdrs([7, 90]), OLD_ONLY),
    "cut in a charge": ("vendor_cdr", MANY, cdrs(range(30))[:-2], OLD_ONLY),
    "cut in its last charge": ("vendor_cdr", MANY, MANY[:-2], OLD_ONLY),
    "cut in its header": ("vendor_cdr", MANY, MANY[:20], OLD_ONLY),
    "cut, then packed": ("vendor_cdr", PACKED, gzip.compress(MANY[:-2].encode()), OLD_ONLY),
    "packed, then cut": ("vendor_cdr", PACKED, PACKED[:500], OLD_ONLY),
    "packed anew, then cut": ("vendor_cdr", MANY, PACKED[:-3], OLD_ONLY),
    "saved anew, then cut": ("vendor_cdr", MANY, MANY.replace(",", ";")[:1000], OLD_ONLY),
    "one of two redials": (
        "vendor_cdr",
        cdrs([1, 1, 2]).replace("\nr1", "\n"),
        cdrs([1, 2]).replace("\nr1", "\n"),
        NEW_ONLY,
    ),
    "shorter, and corrected": ("vendor_cdr", MANY, cdrs(range(100), "0.02"), BOTH),
    "shorter, with a new bad row": ("vendor_cdr", MANY, cdrs([1]) + "r,1,2,never,60,1\n", BOTH),
    "only its header": ("vendor_cdr", TEN, cdrs([]), BOTH),
    "deck cut": ("rate_deck", deck(*RATES), deck(*RATES[:4]), OLD_ONLY),
    "deck cut to its header": ("rate_deck", deck(*RATES), deck(), OLD_ONLY),
    "deck cut, and corrected": ("rate_deck", deck(*RATES), deck("40,0.2,2026-01-01"), BOTH),
    "invoice cut": ("invoice", lines(5, 6, 7), lines(5, 6).replace(",", ";"), OLD_ONLY),
    "invoice cut, and corrected": ("invoice", lines(5, 6, 7), lines(4, 6), BOTH),
    "invoice with a line more": ("invoice", lines(5, 6), lines(4, 5, 6), NEW_ONLY),
    "inventory cut": ("inventory", numbers(1, 2, 3, 4), numbers(1, 2, 3), OLD_ONLY),
    "inventory cut, and corrected": ("inventory", numbers(1, 2, 3, 4), numbers(1, 2, 3, rent=2), BOTH),
    "inventory's last row": ("inventory", numbers(1, 2, 3, 4), numbers(4), OLD_ONLY),
    "number given up": ("inventory", numbers(1, 2, 3, 4), numbers(1, 3, 4), NEW_ONLY),
    "grown": ("vendor_cdr", cdrs(range(5)), TEN, NEW_ONLY),
    "grown from half a line": ("vendor_cdr", cdrs([0])[:-2], TEN, NEW_ONLY),
    "grown from a header": ("vendor_cdr", cdrs([]), TEN, NEW_ONLY),
    "grown and packed": ("vendor_cdr", gzip.compress(TEN[:200].encode()), gzip.compress(TEN.encode()), NEW_ONLY),
    "charges corrected": ("vendor_cdr", TEN, cdrs(range(10), "0.02"), NEW_ONLY),
    "times corrected": ("vendor_cdr", TEN, TEN.replace(" 00:", " 05:"), NEW_ONLY),
    "ids changed": ("vendor_cdr", TEN, TEN.replace("\nr", "\nx"), NEW_ONLY),
    "first row dropped": ("vendor_cdr", TEN, cdrs(range(1, 10)), OLD_ONLY),
    "row dropped and rows added": ("vendor_cdr", TEN, cdrs([0, *range(2, 12)]), NEW_ONLY),
    "CDR removed": ("vendor_cdr", TEN, cdrs([0, *range(2, 10)]), NEW_ONLY),
    "rotated": ("vendor_cdr", TEN, cdrs(range(10, 20)), BOTH),
    "rotated with the same ids": ("vendor_cdr", TEN, TEN.replace("03-01", "03-02"), BOTH),
    "rotated during a long call": ("vendor_cdr", cdrs(range(1, 10)), cdrs([0, *range(9, 20)]), BOTH),
    "emptied": ("vendor_cdr", TEN, "", BOTH),
    "window moved on": ("vendor_cdr", TEN, cdrs(range(2, 12)), BOTH),
    "window moved on, no new calls": ("vendor_cdr", cdrs([0, 1440, 1441, 1442]), cdrs([1440, 1441, 1442]), OLD_ONLY),
    "failed, then mended": ("vendor_cdr", "other,columns\n1,2\n", TEN, NEW_ONLY),
    "spoilt": ("vendor_cdr", TEN, "other,columns\n1,2\n", ["loaded", "failed"]),
    "deck corrected": ("rate_deck", deck("44,0.1,2026-01-01"), deck("44,0.2,2026-01-01"), NEW_ONLY),
    "deck of other codes": ("rate_deck", deck("44,0.1,2026-01-01"), deck("49,0.2,2026-01-01"), BOTH),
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
    "date moved later": ("rate_deck", deck(JAN, MARCH), deck(JAN, "44,0.2,2026-03-20"), NEW_ONLY),
    "date moved earlier": ("rate_deck", deck(JAN, MARCH), deck(JAN, "44,0.2,2026-03-01"), NEW_ONLY),
    "only date moved": ("rate_deck", deck(MARCH), deck("44,0.2,2026-03-20"), NEW_ONLY),
    "rate change cancelled": ("rate_deck", deck(MARCH, JAN), deck(JAN), NEW_ONLY),
    "next deck dates every row anew": (
        "rate_deck",
        deck("1,0.1,2026-01-01", JAN),
        deck("1,0.1,2026-02-01", "44,0.2,2026-02-01"),
        BOTH,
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
    assert dock.batches("repeats_batch_id") == [
        2 if expected == NEW_ONLY else None,
        1 if expected == OLD_ONLY else None,
    ]


def test_a_file_changed_back_counts_as_it_first_did(dock):
    for charge in ["0.01", "0.02", "0.01"]:
        dock.deliver("cdr.csv", cdrs([1], charge))
    assert dock.batches() == ["superseded", "superseded", "loaded"]
    assert dock.rows("charge::double") == [0.01]
    assert len(list(dock.workspace.raw.rglob("*.parquet"))) == 1


def test_a_copy_under_another_name_counts_once_its_first_is_superseded(dock):
    dock.put("cdr_1.csv", TEN)
    dock.deliver("cdr_2.csv", TEN)
    dock.deliver("cdr_1.csv", cdrs(range(10), "0.02"))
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


def test_a_cut_copy_stands_once_the_whole_file_is_withdrawn(dock, capsys):
    dock.deliver("cdr.csv", TEN)
    dock.deliver("cdr.csv", cdrs(range(3)))
    dock.deliver("cdr_again.csv", cdrs(range(3)))
    assert dock.batches("status, repeats_batch_id") == [("loaded", None), ("duplicate", 1), ("duplicate", 1)]
    assert "reconciler withdraw DIR 1" in dock.batches("reason")[1]
    dock.configure(cdrs=CDR_FEED | {"timezone": "Asia/Tokyo"})
    dock.take_in()
    assert (dock.batches(), dock.records()) == (["loaded", "duplicate", "duplicate"], list(range(10)))

    assert dock.command("withdraw", 1, "--reason", "the short one is right") == 0
    assert "Batch 2, a later and shorter version, takes its place." in capsys.readouterr().out
    dock.take_in()
    assert (dock.batches(), dock.records()) == (["withdrawn", "loaded", "duplicate"], [0, 1, 2])
    dock.command("retry", 1)
    assert (dock.batches(), dock.records()) == (["loaded", "duplicate", "duplicate"], list(range(10)))


def test_a_cut_copy_goes_when_the_whole_file_grows(dock):
    for content in [TEN, TEN[:-2], MANY]:
        dock.deliver("cdr.csv", content)
    assert (dock.batches(), dock.records()) == (["superseded", "superseded", "loaded"], list(range(120)))


def test_rows_that_undo_a_correction_are_no_mere_copy(dock):
    for content in [TEN, cdrs([1, 2], "0.02"), cdrs([1])]:
        dock.deliver("cdr.csv", content)
    assert dock.batches() == ["loaded"] * 3


def test_the_same_bytes_under_another_date_are_another_deck(dock):
    columns = {"effective_from": {"file_name": "{value}.*"}}
    dock.configure(feed={"kind": "rate_deck", "vendor": "acme", "files": "*", "columns": columns})
    for name in ["2026-01-01.csv", "2026-01-01.txt", "2026-03-01.csv"]:
        dock.deliver(name, "prefix,rate\n44,0.1\n")
    assert dock.batches() == ["loaded", "duplicate", "loaded"]


def test_a_corrected_date_goes_from_every_version_that_stays_for_its_history(dock):
    dock.configure(feed={"kind": "rate_deck", "vendor": "acme", "files": "*"})
    for rows in (["1,0.1,2026-01-01", MARCH], ["1,0.2,2026-02-01", MARCH], ["1,0.2,2026-02-01", "44,0.2,2026-03-20"]):
        dock.deliver("rates.csv", deck(*rows))
    expected = {("1", "2026-01-01"), ("1", "2026-02-01"), ("44", "2026-03-20")}
    assert (set(dock.rows("prefix, effective_from::date::text", "rate_deck")), dock.problems()) == (expected, [])
    dock.configure(feed={"kind": "rate_deck", "vendor": "acme", "files": "*", "timezone": "Asia/Tokyo"})
    dock.take_in()
    assert set(dock.rows("prefix, effective_from::date::text", "rate_deck")) == expected

    assert dock.command("withdraw", 3, "--reason", "the first date was right") == 0
    dock.take_in()
    assert {day for prefix, day in dock.rows("prefix, effective_from::date::text", "rate_deck") if prefix == "44"} == {
        "2026-03-10"
    }


@pytest.mark.parametrize(("answer", "counted"), [("withdraw", ["03-20"]), ("retry", ["03-10", "03-20"])])
def test_the_only_deck_with_all_its_dates_moved_is_asked_about(dock, answer, counted):
    dock.configure(feed={"kind": "rate_deck", "vendor": "acme", "files": "*"})
    for row in (MARCH, "44,0.2,2026-03-20"):
        dock.deliver("rates.csv", deck(row))
    assert dock.problems() == [("rates.csv", True)]
    assert f"reconciler {answer} DIR 1" in dock.problems("problem")[0]
    assert dock.command(answer, 1, "--reason", "we asked them") == 0
    dock.take_in()
    assert (dock.rows("strftime(effective_from, '%m-%d')", "rate_deck"), dock.problems()) == (counted, [])


def test_a_deck_that_lost_its_last_row_is_asked_about_until_it_is_whole_again(dock):
    dock.configure(feed={"kind": "rate_deck", "vendor": "acme", "files": "*"})
    dock.deliver("rates.csv", deck(JAN, MARCH))
    dock.deliver("rates.csv", deck(JAN))
    assert dock.problems() == [("rates.csv", True)]
    dock.deliver("rates.csv", deck(JAN, MARCH))
    assert dock.problems() == []
