"""Findings and doubts, which stand for many errors."""

from duckdb import DuckDBPyConnection

from reconciler.outputs.explain.claim import add_next_pack, add_rule, add_status, find_errors
from reconciler.outputs.explain.page import Page, place, stop
from reconciler.outputs.marts import Row, rows
from reconciler.sql import literal
from reconciler.text import counted, exact

MOST_LISTED = 8
TOTALS = """
    select
        claim_status, currency, count(*) as errors, sum(amount + overdue_amount) as amount,
        sum(unclaimed_amount) as unclaimed_amount
    from fct_vendor_errors where {column} = ? group by claim_status, currency
    order by claim_status <> 'held', claim_status, currency
"""
ANSWERS = """
    select
        dispute_id, sum(claimed_amount) as claimed, sum(accepted_amount) as accepted, sum(denied_amount) as denied,
        sum(escalated_amount) as escalated
    from fct_dispute_claims where error_id in (select error_id from fct_vendor_errors where finding_id = ?)
    group by all order by dispute_id
"""


def add_finding(page: Page, marts: DuckDBPyConnection, errors: list[Row]) -> None:
    """`errors` are its largest."""
    first = errors[0]
    [finding] = rows(marts, "from fct_findings where finding_id = ?", [first.finding_id])
    [total] = rows(marts, TOTALS.format(column="finding_id"), [first.finding_id])
    page.section(f"Finding {finding.finding_id}: {first.name}, {finding.vendor}, {finding.claim_status}")
    page.add("What", stop(finding.statement))
    add_rule(page, first)
    page.add("Invoice", finding.invoice_id or "Not invoiced yet.")
    page.add("Sum", f"{exact(total.amount)} {total.currency}, of {counted(total.errors, 'error')}")
    if total.errors == 1:  # the error itself follows
        return
    if first.decision:
        page.add(
            finding.claim_status.capitalize(),
            f"A person {first.decision} these claims. Explain one to see who, and why.",
        )
    else:
        add_status(page, first, "--finding", finding.finding_id)
    for sent in rows(marts, ANSWERS, [finding.finding_id]):
        answers = [
            f"{exact(vars(sent)[each])} {each}" for each in ("accepted", "denied", "escalated") if vars(sent)[each]
        ]
        page.add("Sent", f"{exact(sent.claimed)} is claimed in {sent.dispute_id}.", stop(", ".join(answers)))
    add_next_pack(page, first, total.unclaimed_amount)
    _list(page, errors, total.errors)


def add_doubt(page: Page, marts: DuckDBPyConnection, errors: list[Row]) -> None:
    """A doubt that was answered has left fct_doubts, and its errors still name it."""
    first = errors[0]
    totals = list(rows(marts, TOTALS.format(column="doubt_id"), [first.doubt_id]))
    held = find_errors(marts, f"doubt_id = {literal(first.doubt_id)} and claim_status = 'held'", 1)
    query = "select distinct vendor from fct_vendor_errors where doubt_id = ? order by 1"
    vendors = ", ".join(row.vendor for row in rows(marts, query, [first.doubt_id]))
    page.section(f"Doubt {first.doubt_id}: {first.doubt_name}, {vendors}, {'open' if held else 'settled'}")
    for total in totals:
        page.add("Claims", f"{total.errors:,} {total.claim_status}, {exact(total.amount)} {total.currency}")
    add_status(page, held[0] if held else first, "--doubt", first.doubt_id)
    if held and first.answer_lasts:
        page.add("Later", "Your decision also applies to later claims of the same kind.")
    _list(page, errors, sum(total.errors for total in totals))


def _list(page: Page, errors: list[Row], count: int) -> None:
    if count == 1:
        return
    page.section("Its errors" if count == len(errors) else f"The largest {len(errors)} of its errors")
    for error in errors:
        where = error.vendor_record_id or place(error.file, error.line)
        page.add(
            str(error.call_date or ""), f"{error.error_id}  {exact(error.amount or error.overdue_amount)}  {where}"
        )
    page.section("The largest in full")
