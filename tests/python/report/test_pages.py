import re
import subprocess
import sys
from datetime import date
from decimal import Decimal

import pytest
from published import altered, copy_of

from reconciler.cli import main
from reconciler.report import wording
from reconciler.report.pages import ONE_FILE, PAGES
from reconciler.workspace import Workspace

FILES = {ONE_FILE, *(f"{page}.html" for page in PAGES)}
ODD_TEXT = '</text></svg><b id="odd">$x^{$ & {{ 7 * 7 }} 電話\x07'
# The product's own codes. Any other text could come from a file or the settings.
CODES = re.compile(r"status|kind|outcome|method|finding_id|step$")
# The demo has sent none.
A_DISPUTE = """ union all by name
    select 'heron' as vendor, 'H-1' as invoice_id, 'part_credited' as status, 12.5 as outstanding_amount,
        'USD' as currency, true as is_credit_missing"""


def write(workspace, today):
    assert main(["report", str(workspace), "--out", str(workspace / "report"), "--today", str(today)]) == 0
    return workspace / "report"


@pytest.fixture(scope="module")
def first_deadline(demo):
    return demo.query("select min(dispute_by) from fct_recoveries where is_worth_sending")[0][0]


@pytest.fixture(scope="module")
def report(demo, first_deadline, tmp_path_factory):
    return write(copy_of(demo, tmp_path_factory.mktemp("report") / "workspace"), first_deadline)


def test_the_summary_says_what_to_claim_and_by_when(demo, report, page, first_deadline):
    page.goto((report / "index.html").as_uri())
    assert not re.search(r"\bNone\b", (report / ONE_FILE).read_text(encoding="utf-8"))
    headline = page.inner_text("h1").replace("\xa0", " ")
    due = demo.query("select sum(unclaimed_amount), currency from fct_recoveries where is_worth_sending group by all")
    assert len(due) > 1
    for amount, currency in due:
        assert f"{wording.money(amount)} {currency}" in headline
    assert wording.day(first_deadline) in headline
    assert "Last day" in page.inner_text("#claims tr:nth-child(2)")


def test_each_invoice_has_its_bridge(demo, report, page):
    page.goto((report / "invoices.html").as_uri())
    invoices = demo.query("select vendor, invoice_id, invoiced_amount, expected_amount from fct_invoice_reconciliation")
    assert invoices
    for vendor, invoice_id, invoiced, expected in invoices:
        heading = page.get_by_role("heading", name=f"{vendor}, invoice {invoice_id}", exact=True)
        labels = page.locator("section", has=heading).locator("svg text").all_text_contents()
        steps = demo.query(
            "select label from fct_invoice_bridge where vendor = ? and invoice_id = ?", vendor, invoice_id
        )
        assert {wording.money(invoiced), wording.money(expected), *(label for (label,) in steps)} <= set(labels)


@pytest.mark.parametrize("file", ["index.html", ONE_FILE])
def test_a_finding_leads_to_example_calls(demo, report, page, file):
    [(finding, statement)] = demo.query(
        "select finding_id, statement from fct_findings where calls > 0 order by amount desc limit 1"
    )
    [(record, line, source, callee)] = demo.query(
        """select errors.vendor_record_id, line, file, callee
        from fct_vendor_errors as errors join fct_call_reconciliation using (row_key)
        where finding_id = ? order by amount desc, error_id desc limit 1""",
        finding,
    )
    page.goto((report / file).as_uri())
    page.get_by_role("link", name=statement).click()
    examples = page.locator(f"#finding-{finding}")
    examples.wait_for(state="visible")
    assert f"record {record}: line {line} of {source}" in examples.inner_text()
    assert callee[:-4] in examples.inner_text() and callee not in examples.inner_text()


def test_a_burst_is_drawn_with_a_mark_for_each_call_and_record(report, page):
    page.goto((report / "matching.html").as_uri())
    labels = page.locator("#burst-1 svg text").all_text_contents()
    rows = [row.split("\t") for row in page.locator("#burst-1 tr").all_inner_texts()[1:]]
    marks = {
        place: (dialled != wording.NOTHING) + (stated != wording.NOTHING) for place, dialled, _, _, stated, *_ in rows
    }
    assert list(marks.values()).count(2) >= 2
    assert marks == {place: labels.count(place) for place in marks}


def test_every_link_arrives_and_no_page_overflows_a_phone(report, page):
    page.set_viewport_size({"width": 390, "height": 800})
    places, links = set(), set()
    for file in FILES:
        page.goto((report / file).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, file
        places |= set(page.eval_on_selector_all("[id]", "all => all.map(one => `${location.href}#${one.id}`)"))
        found = page.eval_on_selector_all("a", "all => all.map(one => one.href)")
        assert file != ONE_FILE or all(ONE_FILE in link for link in found)
        links |= set(found)
    assert links and links <= places


def test_text_from_files_stays_text(demo, page, tmp_path, first_deadline):
    def with_odd_text(mart, types):
        odd = {name for name, kind in types.items() if kind == "VARCHAR" and not CODES.search(name)}
        columns = (f'$odd${ODD_TEXT}$odd$ || "{name}" as "{name}"' if name in odd else f'"{name}"' for name in types)
        rows = f"from demo.{mart}" + (A_DISPUTE if mart == "fct_disputes" else "")
        return f"select {', '.join(columns)} from ({rows})"

    report = write(altered(demo, tmp_path / "workspace", with_odd_text), first_deadline)
    assert {file.name for file in report.glob("[!.]*")} == FILES
    page.goto((report / ONE_FILE).as_uri())
    assert page.locator("#odd").count() == 0
    assert re.search(r"Part credited Credit overdue\s.*12\.50", page.inner_text("#disputes"))
    for name in [*PAGES, "disputes"]:
        assert ODD_TEXT[:-1] in page.text_content(f"#{name}"), name
    assert any(ODD_TEXT[:-1] in label for label in page.locator("svg text").all_text_contents())


def test_years_of_history_make_a_small_report_with_whole_totals(demo, tmp_path, first_deadline):
    def repeated_fortnightly(mart, types):
        if mart.startswith("dim_") or ("row_key" in types and "error_id" not in types):
            return f"from demo.{mart}"
        columns = [
            f'("{name}" - to_days(14 * n::integer))::{kind} as "{name}"'
            if kind in ("DATE", "TIMESTAMP")
            else f"{name} || '-' || n as {name}"
            if name in ("invoice_id", "finding_id", "error_id")
            else f'"{name}"'
            for name, kind in types.items()
        ]
        return f"select {', '.join(columns)} from demo.{mart}, range(80) as copies(n)"

    report = write(altered(demo, tmp_path / "workspace", repeated_fortnightly), date(2100, 1, 1))
    assert (report / ONE_FILE).stat().st_size < 2_000_000
    [(invoices,)] = demo.query("select 80 * count(*) from fct_invoice_reconciliation")
    assert f"30 of {invoices:,} are shown" in (report / "invoices.html").read_text(encoding="utf-8")
    [(late,)] = demo.query(
        "select 80 * sum(unclaimed_amount) from fct_recoveries where is_worth_sending and currency = 'USD'"
    )
    headline = re.search("<h1>(.*)</h1>", (report / "index.html").read_text(encoding="utf-8"))[1]
    assert f"{wording.money(late)}&nbsp;USD" in headline and "deadlines have passed" in headline


def test_an_empty_workspace_has_a_report_even_while_a_build_holds_the_lock(demo, tmp_path):
    workspace = altered(demo, tmp_path / "workspace", lambda mart, _: f"from demo.{mart} limit 0")
    program = "import sys; from reconciler.cli import main; sys.exit(main())"
    with Workspace.open(workspace).locked():
        subprocess.run([sys.executable, "-c", program, "report", workspace, "--out", tmp_path / "out"], check=True)
    assert "are loaded yet" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (wording.money(Decimal("1234.565")), "1,234.57"),
        (wording.money(Decimal("-0.00004321")), "-0.000043"),
        (wording.money(Decimal("0E-8")), "0.00"),
        (wording.exact(Decimal("0.00123400")), "0.001234"),
        (wording.percent(0.99999), ">99.9%"),
        (wording.duration(3604.2), "1 h 4 s"),
        (wording.masked("911"), "••••"),
    ],
)
def test_figures_are_not_rounded_into_something_untrue(written, expected):
    assert written == expected
