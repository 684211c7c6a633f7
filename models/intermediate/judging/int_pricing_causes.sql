-- Not kept by day, because a deck that arrives later can explain an older overcharge.
-- Each step below is another way in which the vendor may have priced the call.
with mispriced as (
    select * from {{ ref('int_overcharges') }}
    where pricing_amount > 0
),

other_jurisdictions as (
    select
        mispriced.record_key,
        if(other.jurisdiction = 'indeterminate', 2, 1) as precedence,
        'wrong_jurisdiction' as error_type,
        'the ' || other.jurisdiction || ' rate' as basis,
        {{ rate_for('other.jurisdiction', 'rates') }} as used_units
    from mispriced
    inner join {{ ref('int_rates') }} as rates on mispriced.rate_key = rates.rate_key
    cross join (select unnest(['interstate', 'intrastate', 'indeterminate']) as jurisdiction) as other
    where used_units <> mispriced.rate_units
),

other_deck_rows as (
    select
        mispriced.record_key,
        mispriced.vendor_connected_at >= rates.effective_from and mispriced.vendor_connected_at < rates.effective_to
        and length(rates.prefix) < length(mispriced.prefix) as is_shorter_prefix,
        case when rates.prefix = mispriced.prefix then 3 when is_shorter_prefix then 5 else 4 end as precedence,
        if(is_shorter_prefix, 'wrong_rate', 'wrong_deck') as error_type,
        if(is_shorter_prefix, 'wrong_destination', null) as error_subtype,
        'the rate for ' || rates.prefix || ' on line ' || rates.deck_line || ' of ' || rates.deck_file as basis,
        {{ rate_for('mispriced.jurisdiction', 'rates') }} as used_units,
        rates.first_rate_units as used_first_units,
        rates.fee_units as used_fee_units
    from (
        select *, left(callee_e164::varchar, unnest(range(1, length(callee_e164::varchar) + 1))) as leading_digits
        from mispriced
    ) as mispriced
    inner join {{ ref('int_rates') }} as rates
        on
            mispriced.vendor = rates.vendor and mispriced.direction = rates.direction
            and mispriced.leading_digits = rates.prefix
    where rates.rate_key <> mispriced.rate_key and used_units <> mispriced.rate_units
),

-- Where a record gives no billed seconds, a wrong increment shows only in the charge.
other_increments as (
    select
        mispriced.record_key,
        6 + if(increments.first_s = increments.next_s, 0, 1) as precedence,
        'wrong_increment' as error_type,
        'increments of ' || increments.first_s || '/' || increments.next_s as basis,
        {{ billable_seconds('vendor_duration_ms', 'first_s', 'next_s') }} as used_seconds
    from mispriced
    cross join {{ ref('common_increments') }} as increments
    where mispriced.stated_seconds is null and increments.first_s <= 60 and used_seconds > mispriced.billed_seconds
),

ways as (
    select * from other_jurisdictions
    union all by name
    select * exclude (is_shorter_prefix) from other_deck_rows
    union all by name
    select * from other_increments
),

repriced as (
    select
        ways.*,
        mispriced.billed_amount,
        mispriced.kind_decimals,
        mispriced.kind_rounding,
        if(mispriced.has_rounding, mispriced.rounding, 'down') as lowest_rounding,
        {{ charge_ticks(
            'coalesce(used_seconds, billed_seconds)', 'coalesce(used_units, rate_units)',
            'if(used_fee_units is null, first_rate_units, used_first_units)', 'coalesce(used_fee_units, fee_units)'
        ) }} as ticks
    from ways
    inner join mispriced on ways.record_key = mispriced.record_key
),

reproduced as (
    select *
    from repriced
    where
        billed_amount >= {{ rounded_charge('ticks', 'kind_decimals', 'lowest_rounding') }}
        and billed_amount <= {{ rounded_charge('ticks', 'kind_decimals', 'kind_rounding') }}
    qualify row_number() over (partition by record_key order by precedence, basis) = 1
),

unexplained as (
    select
        *,
        {{ decimals_shown('billed_amount') }} as places,
        billed_amount = {{ rounded_charge(charge_ticks('billed_seconds'), 'places', "'up'") }} as is_rounded_up,
        (
            ({{ rate_units('billed_amount') }}::hugeint - fee_units) * 60 // nullif(billed_seconds, 0)
        )::bigint as implied_units
    from mispriced
    where record_key not in (select record_key from reproduced)
),

-- A charge in whole cents can be rounding or a round rate. It is rounding if the vendor's other charges
-- are no finer, or if no round rate gives this charge or others like it.
judged as (
    select
        *,
        is_rounded_up and (
            places >= least(decimals_shown, 4)
            or bool_or(is_rounded_up and implied_units % 1000000 <> 0) over (partition by vendor, prefix, places)
        ) as is_rounding
    from unexplained
)

select record_key, error_type, error_subtype, basis, used_units
from reproduced

union all

select
    record_key,
    if(is_rounding, 'wrong_rounding', 'wrong_rate') as error_type,
    null as error_subtype,
    if(is_rounding, 'rounding up to ' || places || ' decimals', 'a rate that is in no deck') as basis,
    if(is_rounding, null, (implied_units + 5000) // 10000 * 10000) as used_units
from judged
