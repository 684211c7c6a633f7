with findings as (
    select
        finding_id,
        vendor,
        invoice_id,
        error_type,
        error_subtype,
        claim_status,
        if(claim_status = 'held', doubt_id, null) as doubt_id,
        currency,
        practice,
        min(coalesce(vendor_date, billing_cycle)) as first_date,
        max(coalesce(vendor_date, billing_cycle)) as last_date,
        sum(calls)::bigint as calls,
        sum(errors)::bigint as errors,
        sum(amount) as amount,
        sum(amount) + coalesce(sum(overdue_amount), 0) as stated_amount,
        list_sort(list_distinct(flatten(list(destination_codes)))) as codes,
        bool_and(has_all_codes) as has_all_codes,
        max(largest) as largest
    from {{ ref('int_error_totals') }}
    group by all
),

worded as (
    select
        findings.*,
        coalesce(subtypes.name, types.name, findings.error_type) as name,
        coalesce(findings.practice, subtypes.practice, types.practice, findings.error_type) as what,
        case
            when not findings.has_all_codes then ''
            when len(findings.codes) > 3 then ' to ' || format('{:,}', len(findings.codes)) || ' destinations'
            else ' to +' || regexp_replace(array_to_string(findings.codes, ', +'), ', ([^,]*)$', ' and \1')
        end as to_where,
        case
            when first_date = last_date then 'on ' || strftime(first_date, '%-d %B')
            else 'from ' || strftime(first_date, '%-d %B') || ' to ' || strftime(last_date, '%-d %B')
        end as on_days,
        -- An amount under a cent is not rounded to nothing.
        if(
            findings.stated_amount < 0.01, {{ as_text('findings.stated_amount') }},
            format('{:,}', floor(round(findings.stated_amount, 2))::bigint)
            || right(findings.stated_amount::decimal(38, 2)::varchar, 3)
        ) as figure,
        case findings.currency
            when 'USD' then '$' || figure
            when 'EUR' then '€' || figure
            when 'GBP' then '£' || figure
            else figure || ' ' || findings.currency
        end as money
    from findings
    left join {{ ref('error_types') }} as types
        on findings.error_type = types.error_type and types.error_subtype is null
    left join {{ ref('error_types') }} as subtypes
        on findings.error_type = subtypes.error_type and findings.error_subtype = subtypes.error_subtype
)

select
    finding_id,
    vendor,
    invoice_id,
    error_type,
    error_subtype,
    {{ error_type_id() }} as error_type_id,
    claim_status,
    largest.proof,
    largest.evidence,
    largest.pattern,
    doubt_id,
    currency,
    first_date,
    last_date,
    calls,
    amount::decimal(38, 8) as amount,
    if(
        calls > 0,
        'Calls' || to_where || ' ' || what || if(contains(what, ','), ', ', ' ') || on_days || ': '
        || {{ counted('calls', 'call') }},
        name || ': ' || {{ counted('errors', 'invoice line') }}
    ) || ', ' || money as statement
from worded
