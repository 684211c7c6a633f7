-- A held finding's hours are to be compared with our logs, so the vendor's times are corrected for its clock.
with calls as (
    select finding_id, coalesce(dialled_utc, cdr_time_utc - to_seconds(coalesce(offset_seconds, 0))) as began_at
    from finding_calls
    left join clocks using (vendor, call_date)
),
hours as (
    select finding_id, count(*) as items, min(began_at) as first_at, max(began_at) as last_at from calls group by all
)
select
    findings.*, hours.* exclude (finding_id), types.explanation as meaning, doubts.step, vendors.timezone
from shown_findings as findings
left join hours using (finding_id)
left join dim_error_types as types using (error_type_id)
left join fct_doubts as doubts using (doubt_id, vendor, currency)
left join dim_vendors as vendors using (vendor)
order by place, list_position(['claimable', 'held'], claim_status), rank
