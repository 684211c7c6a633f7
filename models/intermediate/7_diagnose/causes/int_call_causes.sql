with overcharges as not materialized (
    select * from {{ ref('int_overcharges_to_diagnose') }}
),

priced as (
    select
        causes.*,
        overcharges.* exclude (record_key),
        {{ deck_place('overcharges.deck_file', 'overcharges.deck_sheet', 'overcharges.deck_line') }} as deck_row
    from {{ ref('int_pricing_causes') }} as causes
    inner join overcharges on causes.record_key = overcharges.record_key
),

by_pricing as (
    select
        record_key,
        error_type,
        error_subtype,
        amount,
        practice,
        'price' as layer,
        case
            when error_subtype = 'repeated'
                then
                    'The connect fee of ' || {{ as_text(rate_of('fee_units')) }} || ' (' || deck_row
                    || ') is charged twice.'
            when error_subtype = 'uncontracted'
                then
                    'The charge includes a fee of ' || {{ as_text('amount') }} || ' a call that is not on '
                    || deck_row || '.'
            when error_type = 'wrong_rounding'
                then
                    'The charge is ' || practice || '. The contract rounds '
                    || concat_ws(
                        ' ', if(has_rounding, replace(rounding, '_', ' '), null),
                        if(has_decimals, 'to ' || decimals || ' decimals', null)
                    )
                    || ', which gives ' || {{ as_text('net_amount - pricing_amount') }} || ' for '
                    || priced_seconds || ' s.'
            when error_type = 'wrong_increment' then 'The charge is what ' || rate_explanation || '.'
            when price_sources is not null or error_type = 'wrong_surcharge' and used_units = rate_units
                then
                    'The charge follows ' || rate_explanation || '. The contract gives '
                    || {{ as_text('net_amount - pricing_amount') }} || ' for ' || priced_seconds || ' s ('
                    || coalesce(price_sources, deck_row) || ').'
            else
                'Charged ' || {{ as_text(rate_of('used_units')) }} || ' a minute, ' || rate_explanation
                || '. The contract gives ' || {{ as_text(rate_of('rate_units')) }} || ' a minute'
                || coalesce(
                    ', but ' || {{ as_text(rate_of('nullif(first_rate_units, rate_units)')) }} || ' for the first '
                    || first_increment_s || ' s,',
                    ''
                )
                || if(fee_units > 0, ' and a fee of ' || {{ as_text(rate_of('fee_units')) }}, '')
                || ' for prefix ' || prefix || if(error_type = 'wrong_jurisdiction', ', ' || jurisdiction, '')
                || ' (' || deck_row || ').'
                || if(coalesce(billed_seconds, 0) = 0, ' The CDR gives no seconds, so ours are used.', '')
        end as explanation
    from priced
),

by_unstated_increments as (
    select
        record_key,
        'wrong_increment' as error_type,
        'unstated' as error_subtype,
        unstated_increment_amount as amount,
        'increments' as layer,
        'Billed more than the ' || expected_seconds || ' s of the call, by no more than increments could explain.'
            as explanation
    from overcharges
    where unstated_increment_amount > 0
),

by_unstated_rounding as (
    select
        record_key,
        'wrong_rounding' as error_type,
        'unstated' as error_subtype,
        unstated_rounding_amount as amount,
        'rounding' as layer,
        'Billed more than the exact ' || {{ as_text('expected_amount') }} || ', by no more than rounding could explain.'
            as explanation
    from overcharges
    where unstated_rounding_amount > 0
),

errors as (
    select * exclude (needs_no_log), 'seconds' as layer from {{ ref('int_seconds_causes') }}
    union all by name
    select * from by_pricing
    union all by name
    select * from by_unstated_increments
    union all by name
    select * from by_unstated_rounding
)

select
    errors.*,
    hash(errors.record_key, errors.layer, errors.error_type) as claim_key,
    if(errors.layer = 'seconds', overcharges.seconds_cause, 'price') as kind,
    overcharges.is_charge_implied,
    overcharges.vendor,
    overcharges.invoice_id,
    overcharges.vendor_record_id,
    overcharges.day as call_date,
    overcharges.billing_cycle,
    overcharges.currency,
    overcharges.vendor_date,
    overcharges.direction,
    overcharges.account,
    overcharges.callee_e164,
    -- Where the calls went, as a finding names it. A North American deck is too fine for that.
    coalesce(
        if(overcharges.callee_e164::varchar like '1%', left(overcharges.callee_e164::varchar, 4), null),
        overcharges.prefix
    ) as destination_code,
    overcharges.vendor_file as file,
    overcharges.vendor_line as line,
    overcharges.first_twin,
    -- What the record says, not where it was delivered, so that an error keeps its id when a file is resent.
    concat_ws(
        ' ', overcharges.vendor_record_id, overcharges.stated_invoice_id, overcharges.vendor_connected_at,
        overcharges.callee_e164, overcharges.callee_text,
        if(overcharges.is_charge_implied, null, overcharges.billed_amount)
    ) as subject
from errors
inner join overcharges on errors.record_key = overcharges.record_key
