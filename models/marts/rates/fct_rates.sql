{{ config(materialized='view') }}

select
    rates.rate_key,
    rates.vendor,
    rates.direction,
    rates.prefix,
    rates.destination,
    rates.origin,
    nullif(rates.origin_prefix, '') as origin_prefix,
    nullif(rates.time_band, '') as time_band,
    rates.from_s as from_second,
    nullif(rates.layer, '') as added_by,
    nullif(rates.only_when, '') as only_when,
    rates.priority,
    nullif(rates.effective_from, timestamp '1900-01-01') as effective_from,
    nullif(rates.effective_to, timestamp '9999-12-31') as effective_to,
    rates.notified_on,
    vendors.currency,
    {{ rate_of('rates.international_units') }} as rate,
    {{ rate_of('rates.interstate_units') }} as interstate_rate,
    {{ rate_of('rates.intrastate_units') }} as intrastate_rate,
    {{ rate_of('rates.indeterminate_units') }} as indeterminate_rate,
    {{ rate_of('rates.first_rate_units') }} as first_rate,
    {{ rate_of('rates.fee_units') }} as connect_fee,
    {{ rate_of('rates.minimum_units') }} as minimum_charge,
    {{ rate_of('rates.maximum_units') }} as maximum_charge,
    rates.first_increment_s || '/' || rates.next_increment_s as increments,
    rates.percent,
    rates.deck_file,
    rates.deck_sheet,
    rates.deck_line,
    codes.code_file,
    codes.code_sheet,
    codes.code_line
from {{ ref('int_rates') }} as rates
inner join {{ ref('stg_billing_calendars') }} as vendors on rates.vendor = vendors.vendor
left join {{ ref('int_destination_codes') }} as codes on rates.code_key = codes.code_key
where rates.awaited_rate_key is null
