"""Awkward invoices and inventories through the real command. Each vendor is one case, and all share one build."""

from datetime import date, timedelta
from decimal import Decimal

import openpyxl
import pytest
from company import NOON, Company

APRIL = {"start": "2026-04-01", "end": "2026-04-30", "issued_on": "2026-05-05"}
APRIL_10 = 31 * 86400


def ten_dollars_of_calls(vendor, at=0, tag="a", **record):
    """Ten calls of 1,000 s, which bill 1.00 each."""
    for n in range(10):
        callee = f"+1305555{n:04}"
        vendor.call(f"{tag}{n}", at + n * 1200, 1000, callee)
        vendor.record(f"{tag}{n}", at + n * 1200 + 3, 1000, callee=callee, **record)


def usage_cases(new):
    vendor = new("early")  # the invoice came before the records
    vendor.call("a", 0, 6000)
    vendor.invoice("1", "7.00")
    vendor.invoice("1", "1.40", line_type="tax")

    ten_dollars_of_calls(vendor := new("chargeless"), charge="")
    vendor.invoice("1", "12.00")

    ten_dollars_of_calls(vendor := new("chargeless_unstated", rounding=None), charge="")
    vendor.invoice("1", "12.00")

    ten_dollars_of_calls(vendor := new("split"))
    vendor.invoice("domestic", "7.00")
    vendor.invoice("international", "3.00")

    ten_dollars_of_calls(vendor := new("twice"))
    vendor.invoice("1", "10.00")
    vendor.invoice("2", "10.00", issued_on="2026-04-20")

    ten_dollars_of_calls(vendor := new("reissued"))
    vendor.invoice("1", "11.00")
    vendor.invoice("2", "10.00", issued_on="2026-04-20")
    vendor.invoice("note", "11.00", line_type="credit", reference="1", issued_on="2026-04-20")

    ten_dollars_of_calls(vendor := new("named"), invoice_id="april")
    ten_dollars_of_calls(vendor, APRIL_10, "b", invoice_id="april")
    vendor.invoice("april", "20.00", **APRIL)

    ten_dollars_of_calls(vendor := new("mixed", attempt_fee="0.05"))
    vendor.call("busy", 19000, 0)
    vendor.record("busy", 19001, 0)
    vendor.call("cheap", 20000, 1000)
    vendor.record("cheap", 20003, 1000, "0.40")
    vendor.record("refund", 21000, 60, "-0.253", "+13125550111")
    vendor.invoice("1", "10.15", currency="$")
    vendor.invoice("1", "2.00", line_type="credit")


def term_cases(new):
    changes = [{"from": date(2026, 4, 1), "tax": {"percent": 10}}]
    ten_dollars_of_calls(vendor := new("tax_cut", tax={"percent": 20}, changes=changes))
    ten_dollars_of_calls(vendor, APRIL_10, "b")
    for invoice_id, period in {"march": {}, "april": APRIL}.items():
        vendor.invoice(invoice_id, "10.00", **period)
        vendor.invoice(invoice_id, "2.00", line_type="tax", **period)

    ten_dollars_of_calls(vendor := new("no_terms"))
    vendor.invoice("1", "10.00")
    vendor.invoice("1", "9.00", line_type="tax")
    vendor.invoice("1", "9.00", line_type="surcharge", description="Short calls")
    vendor.invoice("1", "9.00", line_type="rental", number="+12125550177")

    short_calls = {"seconds": 6, "allowed_percent": 15, "fee": "0.01"}
    ten_dollars_of_calls(vendor := new("new_fee", changes=[{"from": date(2026, 3, 20), "short_calls": short_calls}]))
    vendor.invoice("1", "10.00")
    vendor.invoice("1", "9.00", line_type="surcharge", description="Short calls")

    ten_dollars_of_calls(vendor := new("no_rate"))
    vendor.invoice("1", "1500", currency="JPY")
    vendor.record("phantom", 600, 1000, callee="+13125550111")

    ten_dollars_of_calls(vendor := new("yen", exchange_rates={"JPY": "150.04"}))
    vendor.invoice("1", "1501", currency="JPY")


def doubt_cases(new):
    ten_dollars_of_calls(vendor := new("two_busy_days"))
    ten_dollars_of_calls(vendor, 86400, "b")
    vendor.invoice("1", "310.07")

    # Every call is short, but only our log shows that, and it lacks the second week.
    vendor = new("short_calls", short_calls={"seconds": 6, "allowed_percent": 0, "fee": "0.01", "fee_on": "all"})
    vendor.company.settings["vendors"]["short_calls"]["increments"] = "30/6"
    for day in range(-9, 22):
        if day < -2 or day > 4:
            vendor.call(f"s{day}", day * 86400, 4, file=f"_{day + 10:02}")
        vendor.record(f"s{day}", day * 86400 + 2, 30)
    vendor.feed("call_log")["every"] = "1d"
    vendor.invoice("1", "0.93")
    vendor.invoice("1", "0.31", line_type="surcharge", description="Short calls")

    ten_dollars_of_calls(vendor := new("fees_unstated"), fees="0.10")
    vendor.invoice("1", "11.00")

    ten_dollars_of_calls(vendor := new("credited"))
    vendor.invoice("1", "12.00")
    vendor.invoice("note", "2.00", line_type="credit", reference="1", issued_on="2026-04-20", start=None, end=None)


def spreadsheet_case(company, vendor):
    ten_dollars_of_calls(vendor)
    vendor.feed("invoice")["format"] = "xlsx"
    book = openpyxl.Workbook()
    book.active.append(["invoice_id", "period_start", "period_end", "line_type", "number", "amount"])
    for line_type, number, amount in [("Usage", None, 10.3), ("Rental", 2125550150, 1.1), ("Rental", 2125550151, 1.1)]:
        book.active.append([1001, date(2026, 3, 1), date(2026, 3, 31), line_type, number, amount])
    (company.root / "inbox" / vendor.name).mkdir()
    book.save(company.root / "inbox" / vendor.name / "invoice.xlsx")


def snapshots(company, vendor):
    """Three days' inventories, each spelling its numbers another way."""
    company.settings["feeds"]["numbers"] = {"kind": "inventory", "files": "numbers_*"}
    header = "number,vendor,account,held_from,held_until,monthly_rent\n"
    steady = [f"{{}}212555016{n},snapshots,shop,2026-01-01,,\n" for n in range(4)] + ["{}2125550150,sheet,,,,\n"]
    old = ["{}2125550170,snapshots,shop,2026-01-01,,3.10\n", "{}2125550171,snapshots,shop,2026-01-01,,3.10\n"]
    old += ["{}2125550172,snapshots,shop,2026-01-01,,\n"]
    new = ["{}2125550170,snapshots,shop,2026-01-01,2026-03-10,3.10\n", "{}2125550171,snapshots,cafe,2026-03-05,,3.10\n"]
    for day, (prefix, rows) in enumerate([("", old), ("+1", new), ("1-", new)]):
        company.put(f"numbers_{day}.csv", header + "".join(row.format(prefix) for row in steady + rows))
    for last_digits in (60, 61, 62, 63, 70, 71, 72):
        vendor.invoice("1", "3.10", line_type="rental", number=f"(212) 555-01{last_digits}")
        number = f"+121255501{last_digits}"
        vendor.call(f"in{last_digits}", NOON - timedelta(minutes=last_digits), 0, number, direction="inbound")


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("invoices"))

    def new(name, **terms):
        return company.vendor(name, increments="1/1", **terms)

    usage_cases(new)
    company.settings["vendors"]["early"]["tax"] = {"percent": 20}
    term_cases(new)
    doubt_cases(new)
    spreadsheet_case(company, new("sheet"))
    snapshots(company, new("snapshots", rent_prorated=True))
    assert company.run() == 0
    return company


def bridge(company, vendor):
    """Each invoice's steps to its contract amount as text, with held ones in brackets."""
    rows = company.query(
        """select invoice_id, step, step_kind, if(step_kind = 'end', contract_amount, amount + memo_amount)
        from fct_invoice_bridge join fct_invoice_reconciliation using (vendor, invoice_id)
        where vendor = ? and step_kind <> 'unchecked' order by step_number""",
        vendor,
    )
    steps = {}
    for invoice_id, step, kind, amount in rows:
        name = "" if kind in ("start", "end") else f"({step}) " if kind == "held" else f"{step} "
        steps.setdefault(invoice_id, []).append(f"{name}{round(amount, 4).normalize():f}")
    return {invoice_id: ", ".join(parts) for invoice_id, parts in steps.items()}


BRIDGES = {
    "early": {"1": "8.4, (invoice_exceeds_cdrs) -1, (wrong_tax) -0.2, 7.2"},
    "chargeless": {"1": "12, invoice_exceeds_cdrs -2, 10"},
    "chargeless_unstated": {"1": "12, (invoice_exceeds_cdrs) -2, 10"},
    "split": {"domestic": "7, 7", "international": "3, 3"},
    "twice": {"1": "10, 10", "2": "10, (invoice_exceeds_cdrs) -10, 0"},
    "reissued": {"1": "11, 11", "2": "10, 10", "note": "-11, -11"},
    "named": {"april": "20, 20"},
    "mixed": {"1": "8.15, undercharged_calls 0.65, rounding -0.003, reversals 0.253, 9.05"},
    "tax_cut": {"march": "12, 12", "april": "12, wrong_tax -1, 11"},
    "no_terms": {"1": "37, 37"},
    "new_fee": {"1": "19, 19"},
    "no_rate": {"1": "1500, 1500"},
    "yen": {"1": "10.004, rounding -0.004, 10"},
    "sheet": {"1001": "12.5, rental_not_held -1.1, invoice_exceeds_cdrs -0.3, 11.1"},
    "snapshots": {"1": "21.7, rental_not_held -2.1, 19.6"},
}


@pytest.mark.parametrize("vendor", BRIDGES)
def test_the_bridge(company, vendor):
    assert bridge(company, vendor) == BRIDGES[vendor]


@pytest.mark.parametrize(
    ("vendor", "error_type", "doubt_type"),
    [
        ("two_busy_days", "invoice_exceeds_cdrs", "missing_records"),
        ("short_calls", "wrong_surcharge", "count_incomplete"),
        ("fees_unstated", "invoice_exceeds_cdrs", "records_differ"),
        ("twice", "invoice_exceeds_cdrs", "second_invoice"),
        ("credited", "invoice_exceeds_cdrs", "already_credited"),
        ("chargeless_unstated", "invoice_exceeds_cdrs", "price_unknown"),
        ("early", "wrong_tax", "tax_on_held_claims"),
    ],
)
def test_a_known_fact_holds_a_claim_though_logs_and_prices_are_confirmed(company, vendor, error_type, doubt_type):
    query = "select claim_status, doubt_type from fct_vendor_errors where vendor = ? and error_type = ?"
    assert company.query(query, vendor, error_type) == [("held", doubt_type)]


def test_tax_on_held_claims_is_no_question_of_its_own(company):
    assert company.query("select claims, doubt_type from fct_doubts where vendor = 'early'") == [(2, "missing_records")]


def test_an_invoice_with_no_exchange_rate_is_not_mixed_with_the_contracts_currency(company):
    columns = "currency, invoiced_amount, cdr_amount, claimable_amount + held_amount"
    assert company.query(f"select {columns} from fct_invoice_reconciliation where vendor = 'no_rate'") == [
        ("JPY", 1500, None, 0)
    ]
    assert company.query("select currency, amount from fct_vendor_errors where vendor = 'no_rate'") == [("USD", 1)]
    assert company.query("select subject from fct_attention where topic = 'no_exchange_rate'") == [("no_rate",)]


def test_later_snapshots_correct_earlier_ones_and_keep_past_holders(company):
    spells = company.query("""
        select number[-2:], account, held_from::varchar, held_until::varchar from fct_number_holdings
        where number like '+1212555017%' order by number, held_from""")
    assert spells == [
        ("70", "shop", "2026-01-01", "2026-03-10"),
        ("71", "shop", "2026-01-01", "2026-03-04"),
        ("71", "cafe", "2026-03-05", None),
        ("72", "shop", "2026-01-01", None),
    ]


def test_snapshots_make_no_gap_but_for_the_number_that_they_drop(company):
    gaps = company.query("select number, gap_type, amount from fct_inventory_gaps where vendor = 'snapshots'")
    assert gaps == [("+12125550172", "billed_not_held", Decimal("3.10"))]
