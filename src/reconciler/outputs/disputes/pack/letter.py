"""The covering letter. It has no date, so the same claims always give the same letter."""

from datetime import date
from textwrap import fill

from reconciler.outputs.disputes.pack.contents import Contents
from reconciler.outputs.marts import Row
from reconciler.outputs.tables import plain
from reconciler.text import counted, exact, money

FINDINGS_LISTED = 8
REASONS_LISTED = 5


def day(value: date) -> str:
    return f"{value.day} {value:%B %Y}"


def period(invoice: Row) -> str | None:
    return invoice.period_start and invoice.period_end and f"{day(invoice.period_start)} to {day(invoice.period_end)}"


def reminders(contents: Contents) -> list[str]:
    """Money that was claimed before, and is no part of this pack's total."""
    earlier = [
        f"This claim is in addition to our dispute {each.dispute_id} ({money(each.claimed_amount)} {each.currency}). "
        "No item is claimed twice."
        for each in contents.earlier
    ]
    overdue = [
        f"We have not yet received {money(each.overdue_amount)} {each.currency} of the credit that you agreed for "
        f"{each.dispute_id}. That amount is still due, and is not included in this claim."
        for each in contents.overdue
    ]
    if denied := contents.escalated:
        earlier.append(f"All of these items were already in {denied.dispute_id}. None of them is a new claim.")
    return earlier + overdue


def letter(contents: Contents, files: list[str], sender: str | None) -> str:
    invoice, total = contents.invoice, f"{money(contents.total)} {contents.currency}"
    unrounded = "" if money(contents.total).replace(",", "") == exact(contents.total) else exact(contents.total)
    listed, others = contents.findings[:FINDINGS_LISTED], contents.findings[FINDINGS_LISTED:]
    findings = list(map(_finding, listed))
    if others:
        rest = money(sum(each.amount for each in others))
        findings.append(f"The workbook lists {counted(len(others), 'smaller finding')}: {rest} {contents.currency}.")
    if unrounded and len(findings) > 1:
        findings.append("Each amount is rounded separately, so their sum may differ from the total by a few cents.")
    subject = "Escalation of our dispute" if contents.escalated else "Dispute"
    paragraphs = [
        _paragraph(f"To: {invoice.vendor}, billing disputes")
        + "\n"
        + _paragraph(f"Subject: {subject} of invoice {invoice.invoice_id}, our reference {contents.reference}"),
        "Dear billing team,",
        _paragraph(f"{_opening(contents)} {total}" + (f" ({unrounded} before rounding):" if unrounded else ":")),
        "\n\n".join(findings),
        *_reasons(contents),
        *map(_paragraph, reminders(contents)),
        _paragraph(
            f"Please credit {total} and quote {contents.reference} on the credit note. The enclosed workbook gives the "
            "evidence and the calculation for each item. Please fill in your decision beside each item, give your "
            "reason for any that you deny, and return the workbook to us. We reserve the right "
            "to dispute other charges on this invoice."
        ),
        "Yours faithfully," + (f"\n{_paragraph(sender)}" if sender else ""),
        "Enclosed:\n" + "\n".join(f"  {name}" for name in files),
    ]
    return "\n\n".join(paragraphs) + "\n"


def _finding(finding: Row) -> str:
    evidence = f"Evidence{' for the largest item' * (finding.items > 1)}: {finding.evidence}"
    return _paragraph(f"{finding.finding}. {finding.statement}.", "   ") + "\n" + _paragraph(f"   {evidence}", "   ")


def _opening(contents: Contents) -> str:
    invoice = contents.invoice
    named = f"invoice {invoice.invoice_id}" + (f" ({period(invoice)})" if period(invoice) else "")
    if contents.escalated:
        return (
            f"You denied items of our dispute {contents.escalated.dispute_id} of {named}. Our records and our contract "
            "still support the items below, so please review them again. We continue to dispute"
        )
    return f"We have checked {named} against our call logs and our contract. We dispute"


def _reasons(contents: Contents) -> list[str]:
    lines = [
        _paragraph(f"- {plain(each.reason, 200)} ({counted(each.items, 'item')}, {money(each.amount)})", "  ")
        for each in contents.reasons[:REASONS_LISTED]
    ]
    if others := contents.reasons[REASONS_LISTED:]:
        lines.append(f"The workbook has {counted(len(others), 'more reason')}, each beside its item.")
    return ["\n".join(["Your reasons were:", *lines])] if lines else []


def _paragraph(text: str, indent: str = "") -> str:
    return fill(plain(text), 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
