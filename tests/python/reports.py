"""Writing reports, and reading them as a person would."""

import csv
import re
import shutil
import subprocess
from collections import Counter
from decimal import Decimal

import pytest

from reconciler.cli import main
from reconciler.outputs.report.pages import ONE_FILE, PAGES

FILES = {ONE_FILE, *(f"{page}.html" for page in PAGES)}
DOLLARS_A_EURO = Decimal("1.25")  # in the demo's contract with quail
ODD_TEXT = '=</text></svg><b id="odd">$x^{$ & {{ 7 * 7 }} %s ' + "W" * 40 + "電話\x07"
# The product's own codes. Any other text could come from a file or the settings.
CODES = re.compile(
    r"status|kind|outcome|method|finding_id|doubt_id|step$|^decision$|currency$|^error_type$|timezone|^answer$|^proof$|^change$"
)
# Rows of kinds that the demo lacks.
MORE_ROWS = {
    "fct_disputes": """select
        'heron' as vendor, 'H-1' as invoice_id, 'H-1-D1' as dispute_id, 'part_credited' as status,
        date '2026-12-11' as sent_on,
        3.5 as claimed_amount, 1.25 as recovered_amount, 0.0000125 as outstanding_amount, 'USD' as currency,
        true as is_credit_missing""",
    "fct_invoice_bridge": """select
        vendor, invoice_id, currency, 99 as step_number, 'of_a_new_kind' as step_kind, 'A new memo' as label,
        0 as amount, 2 as memo_amount
        from demo.fct_invoice_reconciliation""",
}
# Whatever sticks out of the window or its own box, would need scrolling, or is drawn too small to read.
CUT_OFF = """smallest => {
    const isOutside = (box, frame) => box.left < frame.left - 1 || box.right > frame.right + 1
    const view = {left: 0, right: innerWidth}
    return [...document.querySelectorAll('body *:not(svg *), svg text')].filter(one => {
        const box = one.getBoundingClientRect()
        if (!box.width) return false
        const overflows = one.clientWidth && one.scrollWidth > one.clientWidth + 1
        if (!one.ownerSVGElement) return isOutside(box, view) || overflows
        const size = parseFloat(getComputedStyle(one).fontSize) * one.getScreenCTM().a
        return isOutside(box, one.ownerSVGElement.getBoundingClientRect()) || size < smallest
    }).map(one => one.outerHTML.slice(0, 200))
}"""
OPEN_ALL = "document.querySelectorAll('details').forEach(one => one.open = true)"


def with_odd_text(mart, types):
    def odd(name, kind):
        if kind == "VARCHAR" and not CODES.search(name):
            return f'$odd${ODD_TEXT}$odd$ || "{name}" as "{name}"'
        return f'"{name}" * 1000000 as "{name}"' if name.endswith("amount") else f'"{name}"'

    rows = f"from demo.{mart}" + (f" union all by name {MORE_ROWS[mart]}" if mart in MORE_ROWS else "")
    return f"select {', '.join(map(odd, types, types.values()))} from ({rows})"


def write(workspace, today, name="report"):
    assert main(["report", str(workspace), "--out", str(workspace.parent / name), "--today", str(today)]) == 0
    return workspace.parent / name


def listed(file):
    with file.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.DictReader(text))


def text_of(within, selector):
    return " ".join(within.locator(selector).first.inner_text().split())


def amounts(within, selector):
    """The sum of the figures shown there, by currency. A figure with none counts under ''."""
    sums = Counter()
    for text in within.locator(selector).all_text_contents():
        for figure, currency in re.findall(r"(?<![<\d,.])(-?[\d,]+\.\d\d)(?:\s([A-Z]{3}))?", text):
            sums[currency] += Decimal(figure.replace(",", ""))
    return sums


def assert_figures_add_up(page, report):
    page.goto((report / ONE_FILE).as_uri())
    claimable = Counter()
    for invoice in page.locator("#invoices section").all():
        steps = -amounts(invoice, "tr.claimable .n")[""]
        assert amounts(invoice, ".bars tr:not(.end, .memo) .n") == amounts(invoice, "tr.end .n")
        findings = amounts(invoice, "summary:has(.proved, .released) .n")
        assert findings.total() == steps == amounts(invoice, ".owed b, .owed span:has-text('sent')").total()
        for status in ("held", "dismissed"):
            stated = amounts(invoice, f".owed span:has-text('{status}')").total()
            assert stated == amounts(invoice, f"summary:has(.{status}) .n").total()
            assert stated == -amounts(invoice, f"tr.memo:has-text('({status})') .n").total()
        claimable += findings

    # The first page is in one currency. The pages behind it keep each invoice's own.
    to_claim, held = amounts(page, "#claims td:nth-child(4)"), amounts(page, "#claims td:nth-child(5)")
    assert to_claim.total() and held.total() and amounts(page, ".owed b") == to_claim
    for parts in (".question td.n, #held-tax", "summary:has(.held) .n"):
        assert amounts(page, parts) == held, parts
    for topic, column, parts in (("to_claim", 4, to_claim), ("held", 5, held)):
        total = amounts(page, f"#total-{topic} b")
        assert total == amounts(page, f"#vendors td:nth-child({column})")
        assert total == amounts(page, f"#months td:nth-child({column})")
        assert abs(total.total() - parts["USD"] - parts["EUR"] * DOLLARS_A_EURO) <= Decimal("0.01")
    assert amounts(page, "#total-cost b") == amounts(page, "#vendors td:is(:nth-child(2), :nth-child(3))")
    for currency in claimable:
        splits = page.locator(f"#errors section:has(h2:has-text('In {currency}')) table").all()
        for status, found in (("claimable", claimable), ("held", held)):
            assert [amounts(split, f"tr.{status} .n").total() for split in splits] == [found[currency]] * 2
    assert amounts(page, "#signals td.n") == amounts(page, "#step-fraud")
    assert amounts(page, "#numbers .cards td.n") == amounts(page, "#step-rent")


def pages_of(pdf):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on PATH")
    return (
        subprocess.run(["pdftotext", "-layout", pdf, "-"], capture_output=True, check=True).stdout.decode().split("\f")
    )


def assert_it_prints_well(demo, pages, on_screen):
    def figures(text):
        return Counter(re.findall(r"\d[\d,]*\.\d\d+|\b[A-Z]7\d{5}\b", text))

    shown = figures(on_screen)
    assert len(shown) > 300 and any(figure.startswith("H7") for figure in shown)
    assert shown - figures("\n".join(pages)) == Counter()
    # The finance director's page is whole, and alone on its sheet.
    assert all(words in pages[0] for words in ("Our vendors cost", "Accrual", "Denied", "Recovered", "vendors.csv"))
    assert "The largest signs of fraud" not in pages[0]
    invoices = [f"invoice {name}" for (name,) in demo.query("select invoice_id from fct_invoice_reconciliation")]
    first, last = (next(n for n, text in enumerate(pages) if title in text) for title in ("From each", "come from"))
    assert last - first > len(invoices)
    for text in pages[first + 1 : last]:
        assert any(invoice in text.strip().partition("\n")[0] for invoice in invoices), text
