"""Gathers from the marts what one pack says. Only the columns named here can reach the vendor."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from pathlib import PurePosixPath

import pyarrow as pa
from duckdb import DuckDBPyConnection

from reconciler.errors import UsageError
from reconciler.outputs.arithmetic import deck_place, deck_rows
from reconciler.outputs.disputes.pack.privacy import Privacy, only_numbers
from reconciler.outputs.marts import Row, rows
from reconciler.settings.file import Settings
from reconciler.sql import JOIN_REORDERING, literal
from reconciler.text import money

NO_REASON = "No reason was given"
# A file whose name is not shown goes by its kind and its batch id.
FILE_KINDS = {"call_log": "our log", "vendor_cdr": "CDR file", "rate_deck": "rate deck", "invoice": "invoice file"}
# How each kind of proof is put to the vendor, before its figures.
PROOFS = {
    "contradiction": "By your own documents or our contract.",
    "control": "By comparison with similar calls.",
    "confirmed": "By our records.",
    "released": "By our review.",
}
NEW_CLAIMS = """
    select *, error_id as claim_id, 0 as accepted_amount, null::varchar as denial_reason from fct_vendor_errors
    where vendor = $vendor and invoice_id = $invoice and currency = $currency and unclaimed_amount > 0
"""
# A denied claim keeps its id, and is restated with the evidence as it now stands.
DENIED_CLAIMS = """
    select
        errors.* replace (denied.restatable_amount as unclaimed_amount, 0 as claimed_amount),
        denied.claim_id, denied.accepted_amount,
        -- Without a file, the reason is a note of our own.
        if(answer_file is null, 'The claim was rejected as a whole', denial_reason) as denial_reason
    from fct_vendor_errors as errors join fct_dispute_claims as denied on errors.error_id = denied.error_id
    where denied.vendor = $vendor and dispute_id = $dispute and restatable_amount > 0
"""
CLAIMS = """
    create temporary table claims as
    select chosen.*, types.name as cause, types.explanation as meaning,
        sum(unclaimed_amount) over (partition by finding_id) as finding_amount
    from ({chosen}) as chosen join dim_error_types as types using (error_type_id)
"""
REASONS = """
    select min(denial_reason) as reason, count(*) as items, sum(unclaimed_amount) as amount from claims
    group by rtrim(lower(denial_reason), '. ') order by amount desc, reason
"""
CALLS = """
    create temporary table calls as
    select calls.*, code
    from fct_call_reconciliation as calls
    left join (
        select deck_file, deck_line, prefix as rate_prefix,
            max({file: code_file, sheet: code_sheet, line: code_line}) as code
        from fct_rates where vendor = $1 and code_file is not null group by all
    ) using (deck_file, deck_line, rate_prefix)
    where vendor = $1 and call_date between $2 and $3 and row_key in (select row_key from claims)
"""
# The reconciled row fills in from our log whatever the CDR lacks, such as a caller that was withheld.
THEIR_CDRS = """
    create temporary table theirs as
    select row_key, caller, callee, lrn, call_id, record_id from fct_call_records
    where side = 'vendor' and vendor = ? and call_date between ?::date - 2 and ?::date + 2
        and row_key in (select row_key from claims)
"""
FINDINGS = """
    create temporary table findings as
    select
        row_number() over (order by finding_amount desc, finding_id) as finding, finding_id,
        any_value(cause) as cause, any_value(meaning) as meaning, count(*) as items, finding_amount as amount,
        arg_max(claims.evidence, (unclaimed_amount, claim_id)) as evidence,
        arg_max(claims.proof, (unclaimed_amount, claim_id)) as proof,
        any_value(whole.statement) as statement, finding_amount <> any_value(whole.amount) as is_part
    from claims join fct_findings as whole using (finding_id)
    group by finding_id, finding_amount
"""
CALL_DETAIL = """
    select
        finding, cause, unclaimed_amount, claims.amount, claimed_amount, explanation, claim_id, accepted_amount,
        claims.proof, claims.evidence, denial_reason,
        file_time(batch, vendor_connected_at) as cdr_time, file_zone(batch, vendor_connected_at) as cdr_timezone,
        calls.vendor_record_id, vendor_connected_at, theirs.caller, theirs.callee, calls.lrn, billed_seconds,
        theirs.lrn as their_lrn,
        billed_amount - coalesce(reversed_amount, 0) as billed_amount, vendor_file, vendor_line,
        -- A switch can put anything in a call id, such as an account or the vendor that it tried first.
        if(own_call_id in (theirs.call_id, theirs.record_id), own_call_id, null) as own_call_id,
        own_initiated_at, coalesce(own_outcome, 'no matching call') as own_outcome, own_duration_seconds,
        own_file, own_line, rate_prefix, rate_destination, jurisdiction, rate, first_rate, connect_fee, increments,
        price_parts, timed_seconds, unrounded_amount, deck_file, deck_sheet, deck_line, code, expected_seconds,
        coalesce(expected_amount, if(expected_seconds = 0, 0, null)) as expected_amount
    from claims join findings using (finding_id, cause) join calls using (row_key) left join theirs using (row_key)
    left join (select batch_id, timezone, utc_offsets from fct_load_batches) as batch on vendor_batch_id = batch_id
    order by finding, vendor_connected_at, claim_id
"""
LINE_DETAIL = """
    select
        finding, cause, unclaimed_amount, claims.amount, claimed_amount, explanation, claim_id, accepted_amount,
        claims.proof, claims.evidence, denial_reason, file, line
    from claims join findings using (finding_id, cause)
    where row_key is null
    order by finding, file, line, claim_id
"""
PRIVATE_NAMES = """
    select account from calls union select trunk from calls union select vendor from fct_vendor_days
    union select account from fct_number_holdings
    union select account from fct_call_costs where call_date between ? and ?
"""
INVOICED_NUMBERS = "select distinct number from fct_invoice_lines where vendor = ?"
# A feed that holds several vendors' rows is one that we put together, so its files' names are ours.
FILES = """
    select
        file, kind, min(batch_id) as batch_id, list(distinct sha256) as hashes,
        kind in ('vendor_cdr', 'rate_deck', 'destination_codes', 'invoice')
            and bool_and(vendor is not distinct from $vendor) as is_theirs,
        bool_or(coalesce(vendor = $vendor, true)) as may_be_theirs,
        file in (
            select unnest([own_file, vendor_file, deck_file, code.file]) from calls union select file from claims
            union select unnest(part.steps).deck_file from (select unnest(price_parts) as part from calls)
        ) as is_cited
    from fct_load_batches
    where status = 'loaded' and (is_cited or kind not in ('call_log', 'vendor_cdr'))
    group by file, kind
    order by kind, file
"""
EARLIER = """
    from fct_disputes
    where vendor = $vendor and status <> 'withdrawn' and (invoice_id = $invoice or is_credit_missing)
    order by sent_on, dispute_id
"""


def _grounds(proof: str | None, evidence: str) -> str:
    to_the_vendor = evidence.replace("The vendor's", "Your").replace("the vendor's", "your")
    return f"{PROOFS.get(proof or '', '')} {to_the_vendor}".strip()


class Contents:
    def __init__(
        self,
        marts: DuckDBPyConnection,
        settings: Settings,
        invoice: Row,
        currency: str,
        reference: str,
        escalated: Row | None = None,
    ) -> None:
        """`escalated` is the row of fct_disputes whose denied claims the pack restates."""
        self.marts, self.invoice, self.currency = marts, invoice, currency
        self.reference, self.escalated = reference, escalated
        vendor = invoice.vendor
        marts.execute(f"set disabled_optimizers = {literal(JOIN_REORDERING)}")
        if escalated:
            marts.execute(CLAIMS.format(chosen=DENIED_CLAIMS), {"vendor": vendor, "dispute": escalated.dispute_id})
        else:
            which = {"vendor": vendor, "invoice": invoice.invoice_id, "currency": currency}
            marts.execute(CLAIMS.format(chosen=NEW_CLAIMS), which)
        query = "select sum(unclaimed_amount), count(row_key), count(*), min(call_date), max(call_date) from claims"
        [(total, self.call_count, count, *days)] = marts.execute(query).fetchall()
        self.total: Decimal = total
        self.line_count = count - self.call_count
        marts.execute(CALLS, [vendor, *days])
        if marts.execute("select row_key from claims except select row_key from calls except select null").fetchone():
            raise UsageError("Some of the claimed calls are not in the marts. If their cycle is archived, restore it.")
        marts.execute(THEIR_CDRS, [vendor, *days])
        marts.execute(FINDINGS)

        names = [name for (name,) in marts.execute(PRIVATE_NAMES, days).fetchall() if name]
        names += [word for name, terms in settings.vendors.items() for word in (name, *terms.trunks)]
        self.privacy = Privacy(vendor, names)
        self._name_files(list(rows(marts, FILES, {"vendor": vendor})))
        self.invoiced_numbers = {number for (number,) in marts.execute(INVOICED_NUMBERS, [vendor]).fetchall()}
        self._public = lru_cache(4096)(self._made_public)

        self.findings = list(rows(marts, "from findings order by finding"))
        for finding in self.findings:
            # The finding's own words count money that this pack does not claim.
            part = f"The {money(finding.amount)} that you denied" if escalated else "The part not yet claimed"
            finding.statement = f"{part} of: " * finding.is_part + self._about_many(finding.statement)
            finding.evidence = _grounds(finding.proof, self._about_many(finding.evidence or ""))
        disputes = list(rows(marts, EARLIER, {"vendor": vendor, "invoice": invoice.invoice_id}))
        self.earlier = [dispute for dispute in disputes if dispute.invoice_id == invoice.invoice_id and not escalated]
        self.overdue = [dispute for dispute in disputes if dispute.is_credit_missing]
        self.reasons = list(rows(marts, REASONS)) if escalated else []
        for each in self.reasons:
            each.reason = self._public(each.reason or NO_REASON)

    def claim_list(self) -> pa.Table:
        """As the ledger will store it."""
        second = "accepted_amount::varchar" if self.escalated else "charge_id"
        query = f"select claim_id, {second}, unclaimed_amount::varchar from claims order by claim_id"
        return self.marts.sql(query).to_arrow_table()

    def calls(self) -> Iterator[Row]:
        for call in rows(self.marts, CALL_DETAIL):
            # A routing number is public, and the price rests on it.
            self._present(call, {call.caller, call.callee, call.lrn, call.their_lrn})
            parts = [f"{label}: {text}." for label, text in deck_rows(call, self.labels.get)]
            if code := call.code:
                parts.append(f"Code list: {deck_place(self.labels.get(code['file']), code['sheet'], code['line'])}.")
            call.deck_rows = " ".join(parts)
            call.vendor_file, call.own_file, call.deck_file = (
                self.labels.get(file) for file in (call.vendor_file, call.own_file, call.deck_file)
            )
            yield call

    def invoice_lines(self) -> Iterator[Row]:
        for line in rows(self.marts, LINE_DETAIL):
            self._present(line, self.invoiced_numbers)
            line.file = self.labels.get(line.file)
            yield line

    def _present(self, claim: Row, known_numbers: set[str | None]) -> None:
        claim.explanation = only_numbers(self._public(claim.explanation), known_numbers)
        claim.evidence = _grounds(claim.proof, only_numbers(self._public(claim.evidence or ""), known_numbers))
        claim.denial_reason = self._public(claim.denial_reason or NO_REASON)
        claim.reference, claim.unanswered = f"{self.reference}/{claim.claim_id}", None

    def _name_files(self, files: list[Row]) -> None:
        self.labels: dict[str, str] = {}
        taken = set()
        for file in sorted(files, key=lambda file: (not file.is_cited, file.batch_id)):
            name = self.privacy.file_name(file.file) if file.is_theirs else None
            label = name or f"{FILE_KINDS.get(file.kind, 'file')} {file.batch_id}"
            file.label = self.labels[file.file] = f"{label} ({file.batch_id})" if label in taken else label
            taken.add(label)
            if file.may_be_theirs and file.kind == "rate_deck":  # a finding names a deck without its folder
                self.labels.setdefault(PurePosixPath(file.file).name, file.label)
        self.sources = [file for file in files if file.is_cited]
        paths = sorted(self.labels, key=len, reverse=True)
        self._paths = re.compile(f"({'|'.join(map(re.escape, paths)) or '(?!)'})")

    def _about_many(self, text: str) -> str:
        return only_numbers(self._public(text), self.invoiced_numbers)

    def _made_public(self, text: str) -> str:
        """Explanations cite files by their paths in our inbox."""
        parts = self._paths.split(text)
        return "".join(self.labels[part] if n % 2 else self.privacy.scrub(part) for n, part in enumerate(parts))
