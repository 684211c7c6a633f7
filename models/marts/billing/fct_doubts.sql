with held as (
    select
        doubt_id,
        vendor,
        currency,
        -- Tax on held claims shares their question, but the question's text comes from a claim that is not tax.
        coalesce(max(largest) filter (where hold_reason <> 'other_claims_held'), max(largest)) as largest,
        list_reverse_sort(flatten(list(examples)))[:{{ var('example_calls') }}] as calls,
        min(coalesce(vendor_date, billing_cycle)) as first_date,
        max(coalesce(vendor_date, billing_cycle)) as last_date,
        sum(errors)::bigint as claims,
        sum(amount)::decimal(38, 8) as amount
    from {{ ref('int_error_totals') }}
    where claim_status = 'held'
    group by all
)

select
    held.* exclude (largest, calls),
    types.doubt_type,
    held.largest.hold_detail as seen,
    nullif(array_to_string(list_transform(held.calls, lambda call: concat_ws(
        ' ', strftime(call.began_at, '%Y-%m-%d %H:%M:%S UTC'), 'from +' || call.caller, 'to ' || call.callee,
        '(' || call.file || ', line ' || call.line || ')'
    )), '; '), '') as examples,
    types.hold_reason,
    types.innocent_reason,
    replace(types.step, 'YYYY-MM-DD', held.last_date::varchar) as step,
    types.answer_lasts
from held
inner join {{ ref('doubt_types') }} as types on held.largest.doubt_type = types.doubt_type
