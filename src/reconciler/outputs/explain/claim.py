"""Why a claim stands, is held or was dismissed, what became of it, and what to do next."""

from decimal import Decimal

from duckdb import DuckDBPyConnection

from reconciler.outputs.explain.page import Page, moment, place, stop
from reconciler.outputs.explain.subjects import LARGEST_FIRST
from reconciler.outputs.marts import Row, rows
from reconciler.outputs.proofs import PROOFS
from reconciler.text import exact

ERRORS = f"""
    select
        errors.*, coalesce(types.name, errors.error_type) as name, types.explanation as meaning,
        doubts.name as doubt_name, doubts.premise, doubts.innocent_reason, doubts.step, doubts.answer_lasts,
        invoices.dispute_by
    from (from fct_vendor_errors where {{condition}} order by {LARGEST_FIRST} limit {{most}}) as errors
    left join dim_error_types as types using (error_type_id)
    left join dim_doubt_types as doubts using (doubt_type)
    left join fct_invoice_reconciliation as invoices
        on errors.vendor = invoices.vendor and errors.invoice_id = invoices.invoice_id
    order by errors.amount desc, errors.error_id
"""
ANSWERS = {
    "unanswered": "The vendor has not answered.",
    "accepted": "The vendor accepted it.",
    "part_accepted": "The vendor accepted {accepted} and denied {denied}.",
    "denied": "The vendor denied it.",
    "escalated": "The vendor denied {escalated} of it. That is restated in {escalation}, which awaits an answer.",
    "lump_sum": "The vendor agreed a lump sum for the dispute, and named no claims.",
    "credited": "The vendor has credited it.",
}


def find_errors(marts: DuckDBPyConnection, condition: str, most: int = 100) -> list[Row]:
    """The largest first."""
    return list(rows(marts, ERRORS.format(condition=condition, most=most)))


def status_of(error: Row) -> str:
    """Money that is in a dispute is no longer there to be claimed."""
    is_sent = error.claim_status == "claimable" and error.claimed_amount and not error.unclaimed_amount
    return "sent in a dispute" if is_sent else str(error.claim_status)


def add_claim(page: Page, marts: DuckDBPyConnection, error: Row) -> None:
    amount = error.amount or error.overdue_amount
    page.section(f"Error {error.error_id}: {error.name}, {exact(amount)} {error.currency}, {status_of(error)}")
    page.add("What", error.explanation)
    add_rule(page, error)
    page.add("Invoice", error.invoice_id or "Not invoiced yet.")
    page.add("Finding", error.finding_id)
    add_status(page, error, "--error", error.error_id)
    sent = list(rows(marts, "from fct_dispute_claims where error_id = ? order by dispute_id", [error.error_id]))
    for claim in sent:
        add_sent(page, claim)
    if error.claimed_amount and not sent:
        page.add("Sent", f"{exact(error.claimed_amount)} is covered by what an earlier pack claimed on this invoice.")
    if error.overdue_amount and error.claim_status == "claimable":
        page.add("Next", "Chase the credit under its dispute's reference. No pack claims this money again.")
    add_next_pack(page, error, error.unclaimed_amount)


def add_rule(page: Page, error: Row) -> None:
    page.add("Rule" if error.claim_status == "claimable" else "If proved", error.meaning)


def add_line(page: Page, error: Row) -> None:
    """For an error whose call cannot be shown, or that is on no call."""
    page.section("The vendor's CDR" if error.row_key else "The vendor's invoice")
    page.add("File", place(error.file, error.line))
    page.add("Id", error.vendor_record_id if error.row_key else error.invoice_id)


def add_status(page: Page, error: Row, *choice: str) -> None:
    """`choice` names it, or its group, to the commands that decide."""
    if error.decision:
        decided = f"{error.decided_by} {error.decision} it on {moment(error.decided_at.replace(microsecond=0))}"
        page.add(error.claim_status.capitalize(), f"{decided}:", stop(error.decision_reason))
        page.add("Evidence", error.evidence)
        page.add("Doubt", error.doubt_id and f"{error.doubt_id}: {error.doubt_name}. {error.innocent_reason}")
    elif error.claim_status == "claimable":
        page.add("Proof", f"{error.proof}:", PROOFS.get(error.proof))
        page.add("Evidence", error.evidence)
    elif error.claim_status == "dismissed":
        page.add("Dismissed", f"{error.doubt_name}.", error.innocent_reason)
    else:
        page.add("Held", f"{error.doubt_name} ({error.hold_reason}).", stop(error.hold_detail), error.innocent_reason)
        page.add("Doubt", error.doubt_id, error.step and f"asks whether this is so: {stop(error.premise)}")
        page.add("Pattern", stop(error.pattern))
        page.add("To settle", error.step or "Decide on the other held claims of this invoice. This one follows them.")
        if error.step:
            page.command("To claim it", "release", *choice, "--reason", "WHY")
            page.command("To drop it", "dismiss", *choice, "--reason", "WHY")


def add_next_pack(page: Page, error: Row, unclaimed: Decimal) -> None:
    if not unclaimed:
        return
    if error.invoice_id is None:
        page.add("Next", "Load the invoice. Then you can dispute this.")
    else:
        page.add(
            "Next",
            f"{exact(unclaimed)} is not claimed yet.",
            error.dispute_by and f"The deadline is {error.dispute_by}.",
        )
        page.command("", "dispute", error.vendor, error.invoice_id, "--out", "FOLDER")


def add_sent(page: Page, claim: Row) -> None:
    amounts = {name: exact(getattr(claim, f"{name}_amount")) for name in ("accepted", "denied", "escalated")}
    answer = ANSWERS[claim.answer].format(escalation=claim.escalation_id, **amounts)
    page.add("Sent", f"{exact(claim.claimed_amount)} is claimed in {claim.dispute_id}.", answer)
    if claim.denied_amount or claim.escalated_amount:
        page.add("Reason", claim.denial_reason)
    page.add("Answer", claim.answer_file and f"{claim.answer_file}, {claim.answer_place}")
    if claim.restatable_amount:
        page.command(
            "To escalate", "dispute", claim.vendor, claim.invoice_id, "--escalate", claim.dispute_id, "--out", "FOLDER"
        )


def add_lapsed(page: Page, marts: DuckDBPyConnection, claim_id: object) -> None:
    page.section(f"Claim {claim_id}")
    page.add("Lapsed", "Later files or settings have changed the errors, and this error no longer exists.")
    for claim in rows(marts, "from fct_dispute_claims where claim_id = ? order by dispute_id", [claim_id]):
        add_sent(page, claim)
