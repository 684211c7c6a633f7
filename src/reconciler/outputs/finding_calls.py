"""Every call behind a finding, for the report and for `explain --calls`."""

from duckdb import DuckDBPyConnection

from reconciler.sql import JOIN_REORDERING, literal

# The marts hold UTC. A reader compares with the vendor's file, and with time bands in the vendor's own zone.
_CALLS = """
    create temporary table finding_calls as
    with calls as (
        from fct_call_reconciliation
        where call_date between $first and $last and row_key in (select row_key from chosen_errors)
    )
    select
        errors.finding_id,
        errors.vendor,
        errors.vendor_record_id as cdr_id,
        file_time(batches, vendor_connected_at) as cdr_time,
        file_zone(batches, vendor_connected_at) as cdr_timezone,
        timezone(vendors.timezone, timezone('UTC', vendor_connected_at)) as contract_time,
        vendors.timezone as contract_timezone,
        vendor_connected_at as cdr_time_utc,
        own_initiated_at as dialled_utc,
        callee, own_outcome, own_duration_seconds, billed_seconds, billed_amount, expected_amount,
        errors.amount + errors.overdue_amount as amount,
        errors.currency, errors.explanation, errors.proof, errors.evidence, errors.file, errors.line, own_file,
        own_line, errors.call_date, errors.error_id
    from calls
    right join chosen_errors as errors using (row_key)
    left join fct_load_batches as batches on calls.vendor_batch_id = batches.batch_id
    left join dim_vendors as vendors on errors.vendor = vendors.vendor
"""
IN_ORDER = "from finding_calls order by finding_id, cdr_time_utc, file, line, error_id"


def find_calls(marts: DuckDBPyConnection, finding_ids: list[str]) -> None:
    """Makes the temporary table finding_calls. An error on an invoice line, or on an archived call, has a row too."""
    marts.execute(
        """create temporary table chosen_errors as
        select
            finding_id, error_id, vendor, vendor_record_id, row_key, call_date, amount, overdue_amount, currency,
            explanation, proof, evidence, file, line
        from fct_vendor_errors where finding_id in (select unnest(?::varchar[]))""",
        [finding_ids],
    )
    [(first, last)] = marts.sql("select min(call_date), max(call_date) from chosen_errors").fetchall()
    marts.execute(f"set disabled_optimizers = {literal(JOIN_REORDERING)}")
    marts.execute(_CALLS, {"first": first, "last": last})
    marts.execute("reset disabled_optimizers")
