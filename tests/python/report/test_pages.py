import csv
import re
import subprocess
import sys
from collections import Counter
from datetime import date, datetime
from decimal import Decimal

import pytest
from published import altered
from reports import FILES, ODD_TEXT, OPEN_ALL, amounts, assert_figures_add_up, listed, text_of, write

from reconciler.cli import main
from reconciler.outputs.proofs import PROOFS
from reconciler.outputs.report import wording
from reconciler.outputs.report.pages import ONE_FILE, PAGES
from reconciler.workspace import Workspace


def test_the_first_page_gives_the_money_in_one_currency_and_the_largest_step_first(demo, report, page, first_deadline):
    page.goto((report / "index.html").as_uri())
    assert not re.search(r"\bNone\b(?! of| found)", (report / ONE_FILE).read_text(encoding="utf-8"))
    converted = "select sum(round(round({}, 2) * if(currency = 'EUR', 1.25, 1), 2)) from {}"
    [(invoiced,)] = demo.query(converted.format("invoiced_amount", "fct_invoice_reconciliation"))
    [(accrued,)] = demo.query(converted.format("accrued_amount", "fct_accruals"))
    [(due,)] = demo.query(converted.format("unclaimed_amount", "fct_recoveries where is_worth_sending"))
    assert text_of(page, "h1") == f"Our vendors cost {invoiced + accrued:,} USD. We can claim {due} USD back."
    assert "1 EUR is counted as 1.25 USD, the rate in our contract with quail" in text_of(page, "#exchange-rates")
    assert page.locator("#next li").first.get_attribute("id") == "step-fraud"
    assert wording.day(first_deadline) in text_of(page, "#step-to_claim")
    assert "Last day" in text_of(page, "#claims tbody")
    [(number, vendor)] = demo.query("select number_to_block, vendors from fct_fraud_signals where signal = 'irsf'")
    assert f"{vendor} {number}" in text_of(page, "#largest-signals tbody")


def test_the_cost_includes_the_accrual_adds_no_currency_without_a_rate_and_warns_if_short(demo, page, tmp_path):
    changes = {
        "dim_currencies": "from demo.dim_currencies where currency = 'USD'",
        "fct_accruals": """select * replace (100 as accrued_amount, 'Some calls have no rate.' as warning)
            from demo.fct_accruals where vendor = 'osprey'""",
        "fct_invoice_reconciliation": """select * replace (vendor = 'wren' as may_lack_lines)
            from demo.fct_invoice_reconciliation""",
    }
    workspace = altered(demo, tmp_path / "workspace", lambda mart, _: changes.get(mart, f"from demo.{mart}"))
    page.goto((write(workspace, date(2026, 12, 10)) / ONE_FILE).as_uri())
    assert re.search("missing from 1 invoice.* uncertain for 2 billing cycles", text_of(page, "#overview .warning"))
    assert "Some calls have no rate." in text_of(page, "#accruals")
    assert re.match("wren.* These totals may be too low", text_of(page, ".invoice:has(.warning)"))
    invoiced = "select currency, sum(round(invoiced_amount, 2)) from fct_invoice_reconciliation group by all"
    assert amounts(page, "#total-accrued b") == {"EUR": 200}
    assert amounts(page, "#total-cost b") == Counter(dict(demo.query(invoiced))) + Counter(EUR=200)
    assert "EUR is shown separately" in text_of(page, "#exchange-rates")


def test_every_invoice_lists_all_its_lines(demo, report, page):
    page.goto((report / "invoices.html").as_uri())
    page.evaluate(OPEN_ALL)
    invoices = "select invoice_id, list(line), sum(round(amount, 2)) from fct_invoice_lines group by all"
    for invoice_id, numbers, amount in demo.query(invoices):
        lines = page.locator(f"section:has(h2:text-matches('invoice {invoice_id}$')) .lines")
        assert sorted(lines.locator("td small").all_inner_texts()) == sorted(f"line {n}" for n in numbers)
        assert amounts(lines, "td:nth-child(4)").total() == amount
        summaries = demo.query("select distinct check_summary from fct_invoice_lines where invoice_id = ?", invoice_id)
        assert all(summary.rstrip(".") in lines.inner_text() for (summary,) in summaries)
    assert re.search("Network access .* 12.00 . Not checked", text_of(page, ".lines tr:has-text('Network access')"))
    assert "Invoiced as 4.65 EUR" in text_of(page, "section:has(h2:has-text('QUAIL-2026-12-04'))")
    assert [(len(listed(report / "invoice-lines.csv")),)] == demo.query("select count(*) from fct_invoice_lines")


def test_every_finding_has_all_its_calls_with_the_times_of_the_vendors_file(demo, report, capsys):
    findings = demo.query("select finding_id, list(error_id) from fct_vendor_errors group by all")
    calls = {finding: listed(report / "calls" / f"{finding}.csv") for finding, _ in findings}
    for finding, errors in findings:
        assert sorted(call["error_id"] for call in calls[finding]) == sorted(errors)
    # This vendor writes Berlin time.
    finding = max(calls, key=lambda each: sum(call["vendor"] == "osprey" for call in calls[each]))
    assert len(calls[finding]) > 3
    for call in calls[finding]:
        line = (demo.folder / "inbox" / call["file"]).read_text().splitlines()[int(call["line"]) - 1]
        assert f"{call['cdr_id']};{datetime.fromisoformat(call['cdr_time']):%d.%m.%Y %H:%M:%S};" in line
        assert call["cdr_time"] != call["cdr_time_utc"] and call["callee"].endswith("••••")
    capsys.readouterr()
    assert main(["explain", str(report.parent / "workspace"), finding, "--calls"]) == 0
    whole = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert [call | {"callee": wording.masked(call["callee"])[1:]} for call in whole] == calls[finding]


def test_each_proved_finding_gives_its_evidence_in_the_report_and_in_explain(demo, report, page, capsys):
    page.goto((report / "invoices.html").as_uri())
    proved = demo.query("select finding_id, proof, evidence from fct_findings where claim_status = 'claimable'")
    for finding, proof, evidence in proved:
        assert f"{PROOFS[proof]} {evidence}" in page.text_content(f"#finding-{finding} .proof")
    for finding, proof, evidence in {each[1]: each for each in proved}.values():
        assert main(["explain", str(report.parent / "workspace"), finding]) == 0
        assert f"Proof {proof}: {PROOFS[proof]} Evidence {evidence}" in " ".join(capsys.readouterr().out.split())


def test_a_new_deck_shows_its_changes_its_short_notice_and_its_cost(demo, report, page):
    deck = "heron/rates_2026-12-01.csv"
    changes = "select prefix, is_short_notice, monthly_cost_change from fct_rate_changes where deck_file = ?"
    prefixes, is_short, costs = zip(*demo.query(changes, deck), strict=True)
    page.goto((report / "rates.html").as_uri())
    section = page.locator(f"section:has(h2:has-text('{deck}'))")
    assert amounts(section, ".effect b") == {"USD": abs(sum(costs))} and sum(costs)
    assert "Too little notice for 1 increase" in text_of(section, ".warning")
    assert re.match(f"{prefixes[is_short.index(True)]} .* Increase Not before ", text_of(section, "tbody"))
    in_file = [row["prefix"] for row in listed(report / "rate-changes.csv") if row["deck_file"] == deck]
    assert sorted(in_file) == sorted(prefixes)


def test_a_day_with_records_is_never_drawn_as_empty(demo, report, page):
    """The log east begins in the middle of its first day."""
    page.goto((report / "feeds.html").as_uri())
    states = page.locator("#coverage tr:has(th:text-is('east')) i").evaluate_all("all => all.map(i => i.className)")
    assert states == ["covered"]


def test_a_logarithmic_scale_is_marked(report, page):
    """One vendor's clock is an hour ahead."""
    page.goto((report / "matching.html").as_uri())
    assert "Logarithmic scale" in page.locator("[aria-label*='clock is ahead']").text_content()


def test_each_invoice_states_its_claim_and_has_its_bridge(demo, report, page):
    page.goto((report / "invoices.html").as_uri())
    invoices = demo.query(
        "select vendor, invoice_id, currency, claimable_amount, expected_amount from fct_invoice_reconciliation"
    )
    assert invoices
    for vendor, invoice_id, currency, claimable, to_pay in invoices:
        heading = page.get_by_role("heading", name=f"{vendor}, invoice {invoice_id}", exact=True)
        invoice = page.locator("section", has=heading)
        assert text_of(invoice, ".owed b") == f"To claim: {wording.money(claimable)} {currency}"
        assert abs(Decimal(text_of(invoice, "tr.end .n").replace(",", "")) - to_pay) < Decimal("0.01")
        steps = "select label from fct_invoice_bridge where vendor = ? and invoice_id = ? and abs({}) >= 0.005"
        for column, rows in (("amount", "tr:not(.memo) th"), ("memo_amount", "tr.memo th")):
            labels = {label for (label,) in demo.query(steps.format(column), vendor, invoice_id)}
            assert labels <= set(invoice.locator(rows).all_inner_texts())


def test_shown_figures_add_up_to_the_cent(report, page):
    assert_figures_add_up(page, report)


def test_each_question_is_asked_once(demo, report, page):
    page.goto((report / ONE_FILE).as_uri())
    doubts = demo.query("select doubt_id, seen, innocent_reason, step from fct_doubts where step is not null")
    assert doubts
    whole = text_of(page, "main")
    for doubt, seen, innocent_reason, step in doubts:
        question = text_of(page, f".question:has(#doubt-{doubt})")
        assert seen in question and innocent_reason in question and step.split("(")[0] in question
        for verb in ("release", "dismiss"):
            assert re.search(f"reconciler {verb} DIR --doubt [0-9a-f ]*{doubt}[0-9a-f ]* --reason WHY", question)
        for (invoice,) in demo.query("select invoice_id from fct_findings where doubt_id = ?", doubt):
            assert invoice in question
        assert whole.count(doubt) == 2
    assert "fct_" not in whole


def test_a_held_finding_gives_its_reason_hours_and_step_and_asserts_nothing(demo, report, page):
    """This vendor's clock is an hour ahead."""
    [(finding, records)] = demo.query(
        """select finding_id, list(vendor_record_id) from fct_vendor_errors
        where vendor = 'plover' and doubt_type = 'log_gap' and row_key is not null
        group by all order by count(*) desc limit 1"""
    )
    held = [each.record for each in demo.world.key.overcharges if each.claim_status == "held" and each.record]
    began = sorted(record.call.connected_at for record in held if record.record_id in records)
    page.goto((report / "invoices.html").as_uri())
    text = text_of(page, f"details:has(#finding-{finding})")
    assert "Held Suspected: " in text and "does not cover" in text and "Next step: Put the missing" in text
    hours = re.search("between (.+?) and (.+?) UTC", text).groups()
    for shown, true in zip(hours, (began[0], began[-1]), strict=True):
        assert abs(datetime.strptime(shown, "%d %b %Y %H:%M") - true.replace(tzinfo=None)).total_seconds() < 90
    assert "Time in the vendor's file" in text and re.search(r"clock was 1 h[^.]* ahead", text)
    assert not re.search("overcharge|claimed|Proved|error", text)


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
    page.get_by_role("link", name=statement.rpartition(", ")[0], exact=True).click()
    examples = page.locator(f"#finding-{finding}")
    examples.wait_for(state="visible")
    assert f"CDR {record}: line {line} of {source}" in examples.inner_text()
    assert callee[:-4] in examples.inner_text() and callee not in examples.inner_text()


def test_a_burst_is_drawn_with_a_mark_for_each_call_and_record(report, page):
    page.goto((report / "matching.html").as_uri())
    labels = page.locator("#burst-1 .wide svg text").all_text_contents()
    rows = [row.split("\t") for row in page.locator("#burst-1 tr").all_inner_texts()[1:]]
    marks = {
        place: (dialled != wording.NOTHING) + (stated != wording.NOTHING) for place, dialled, _, _, stated, *_ in rows
    }
    assert list(marks.values()).count(2) >= 2
    assert marks == {place: labels.count(place) for place in marks}


def test_every_link_arrives(report, page):
    places, links = {file.as_uri() for file in report.rglob("*.csv")}, set()
    for file in FILES:
        page.goto((report / file).as_uri())
        places |= set(page.eval_on_selector_all("[id]", "all => all.map(one => `${location.href}#${one.id}`)"))
        found = page.eval_on_selector_all("a", "all => all.map(one => one.href)")
        assert file != ONE_FILE or all(ONE_FILE in link for link in found)
        links |= set(found)
    assert links and links <= places


def test_text_from_files_stays_text(odd_report, page):
    assert {file.name for file in odd_report.glob("*.html")} == FILES
    page.goto((odd_report / ONE_FILE).as_uri())
    assert page.locator("#odd").count() == 0
    assert re.search(r"Part credited Credit overdue .*12\.50", text_of(page, "#disputes"))
    for name in [*PAGES, "disputes", "questions"]:
        assert ODD_TEXT[:-1] in page.text_content(f"#{name}"), name
    cells = [cell for file in odd_report.rglob("*.csv") for row in listed(file) for cell in row.values()]
    odd = [cell for cell in cells if ODD_TEXT[:-1] in cell]
    assert odd and not any(cell.startswith("=") for cell in odd)


def test_a_memo_of_any_kind_is_noted_and_not_taken_off(odd_report, page):
    page.goto((odd_report / "invoices.html").as_uri())
    assert text_of(page, "#invoice-1 tr.memo:has-text('A new memo') .n") == "2,000,000.00"
    assert amounts(page, "#invoice-1 .bars tr:not(.end, .memo) .n") == amounts(page, "#invoice-1 tr.end .n")


def test_years_of_history_make_a_small_report_with_whole_totals_and_lists(demo, tmp_path):
    def repeated_fortnightly(mart, types):
        if mart.startswith(("dim_", "fct_load_batches")) or ("row_key" in types and "error_id" not in types):
            return f"from demo.{mart}"
        columns = [
            f'("{name}" - to_days(14 * n::integer))::{kind} as "{name}"'
            if kind in ("DATE", "TIMESTAMP")
            else f"{name} || '-' || n as {name}"
            if name in ("invoice_id", "finding_id", "error_id", "doubt_id")
            else f'"{name}"'
            for name, kind in types.items()
        ]
        return f"select {', '.join(columns)} from demo.{mart}, range(80) as copies(n)"

    report = write(altered(demo, tmp_path / "workspace", repeated_fortnightly), date(2100, 1, 1))
    assert (report / ONE_FILE).stat().st_size < 2_000_000
    [(invoices,)] = demo.query("select 80 * count(*) from fct_invoice_reconciliation")
    assert f"30 of {invoices:,} are shown" in (report / "invoices.html").read_text(encoding="utf-8")
    for file, mart in [("invoices", "invoice_reconciliation"), ("findings", "findings"), ("fraud", "fraud_signals")]:
        assert [(len(listed(report / f"{file}.csv")),)] == demo.query(f"select 80 * count(*) from fct_{mart}")
    [(late,)] = demo.query(
        "select 80 * sum(round(unclaimed_amount, 2)) from fct_recoveries where is_worth_sending and currency = 'USD'"
    )
    summary = (report / "index.html").read_text(encoding="utf-8")
    assert re.search(r"Overcharges of [\d,.]+&nbsp;USD were not claimed before their deadlines", summary)
    assert sum(Decimal(row["too_late"]) for row in listed(report / "invoices.csv") if row["currency"] == "USD") == late
    # Only the seven fortnights that are within 92 days count towards the lead.
    [(fraud,)] = demo.query("select 7 * sum(round(exposed_amount, 2)) from fct_fraud_signals")
    assert f"signs of fraud, which cost {fraud:,}&nbsp;USD" in summary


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
        (wording.money(Decimal("-0.00004321")), "0.00"),
        (wording.some_money(Decimal(0)), "<0.01"),
        (wording.money(Decimal("0E-8")), "0.00"),
        (wording.exact(Decimal("0.00123400")), "0.001234"),
        (wording.percent(0.99999), ">99.9%"),
        (wording.duration(3604.2), "1\xa0h 4\xa0s"),
        (wording.masked("911"), "••••"),
    ],
)
def test_figures_are_not_rounded_into_something_untrue(written, expected):
    assert written == expected
