"""Finds the dispute whose denied claims are to be restated, or says why there is none."""

from duckdb import DuckDBPyConnection

from reconciler.errors import UsageError
from reconciler.outputs.marts import Row, rows
from reconciler.settings.types import suggestion
from reconciler.text import money, printable

DISPUTES = """
    select * from fct_disputes
    join (
        select
            vendor, dispute_id, sum(restatable_amount) as restatable_amount, bool_or(answer = 'lump_sum') as is_lump_sum
        from fct_dispute_claims group by all
    ) using (vendor, dispute_id)
    where vendor = ? and invoice_id = ? and currency = coalesce(?, currency)
    order by dispute_id
"""


def dispute_to_escalate(marts: DuckDBPyConnection, invoice: Row, dispute_id: str, currency: str | None) -> Row:
    """Its row of fct_disputes. With no `dispute_id`, the invoice must have just one with such claims."""
    disputes = {each.dispute_id: each for each in rows(marts, DISPUTES, [invoice.vendor, invoice.invoice_id, currency])}
    if not disputes:
        raise UsageError(
            printable(f"{invoice.invoice_id} has no dispute that is sent, so there is nothing to escalate.")
        )
    if dispute_id and dispute_id not in disputes:
        choices = suggestion(dispute_id, disputes)
        raise UsageError(printable(f"{invoice.invoice_id} has no dispute {dispute_id}; {choices}"))
    chosen = [disputes[dispute_id]] if dispute_id else list(disputes.values())
    denied = [each for each in chosen if each.restatable_amount]
    if len(denied) > 1:
        names = " and ".join(each.dispute_id for each in denied)
        raise UsageError(printable(f"{names} each have denied claims. Name one after --escalate."))
    if not denied:
        lines = ["Nothing can be escalated, so no pack was written.", *map(_why_not, chosen)]
        raise UsageError("\n".join(map(printable, lines)))
    return denied[0]


def not_restated(dispute: Row) -> list[str]:
    lapsed = dispute.refused_amount - dispute.restatable_amount
    words = (
        f"{money(lapsed)} {dispute.currency} was denied, and is no longer claimable because of later files or decisions"
    )
    return [words] if lapsed > 0 else []


def _why_not(dispute: Row) -> str:
    if not dispute.refused_amount:
        return f"{dispute.dispute_id} is {dispute.status.replace('_', ' ')}, and has no denied claims."
    if dispute.is_lump_sum:
        return (
            f"{dispute.dispute_id} was accepted for a lump sum, which does not say what was denied. "
            "Ask the vendor to fill in the workbook, then track the dispute as answered."
        )
    return f"Of {dispute.dispute_id}, {not_restated(dispute)[0]}."
