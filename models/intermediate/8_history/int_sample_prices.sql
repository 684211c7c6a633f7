with prices as (
    {{ class_prices(ref('int_sample_calls'), ref('int_rates')) }}
),

numbers as (
    select distinct call_number, callee_e164 from {{ ref('int_sample_calls') }}
),

ranges as (
    {{ number_ranges('numbers', 'call_number', 'callee_e164::varchar') }}
),

timed as (
    select
        calls.* exclude (class, class_key),
        prices.* exclude (destination),
        {{ own_seconds('talk_ms') }} as seconds,
        {{ whole_seconds('talk_ms', 'null') }} as timed_seconds,
        -- A row for a whole country is no offer for its premium numbers, nor the row for 1 for Jamaica.
        length(prices.prefix) < length(ranges.number_range.prefix)
        and ({{ is_priced_apart('ranges.number_range') }} or ranges.number_range.number_type = 'mobile')
            as is_on_general_row
    from {{ ref('int_sample_calls') }} as calls
    inner join prices on calls.class_key = prices.class_key
    left join ranges on calls.call_number = ranges.call_number
),

charged as (
    select *, {{ charge_ticks('seconds') }} as ticks from timed
)

select
    call_number,
    vendor,
    day,
    destination,
    weight,
    tariff as deck_vendor,
    has_increments and has_decimals as has_terms,
    -- It does compare with the same general row of the vendor that carried the call.
    case
        when
            not coalesce(is_on_general_row, false)
            or prefix = max(prefix) filter (where tariff = vendor) over (partition by call_number)
            then {{ rounded_charge('ticks') }}
    end as amount
from charged
