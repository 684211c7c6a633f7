-- A deck's dates begin at midnight in its feed's time zone, or else in the vendor's.
with rates as (
    select
        rates.*,
        case when rates.is_utc then 'UTC' when batches.states_timezone then batches.timezone else vendors.timezone end
            as timezone,
        rates.is_utc or batches.states_timezone or vendors.states_timezone as is_zone_stated,
        {{ band_name('rates.time_band') }} as band_name,
        codes.code is not null as is_short_code
    from {{ source('raw', 'rate_deck') }} as rates
    inner join {{ ref('stg_vendors') }} as vendors on rates.vendor = vendors.vendor
    inner join {{ ref('stg_batches') }} as batches on rates.batch_id = batches.batch_id
    left join {{ ref('dialling_plans') }} as plans on batches.country = plans.country
    left join {{ ref('short_codes') }} as codes
        on rates.prefix = codes.code and plans.dialling_code = coalesce(codes.dialling_code, plans.dialling_code)
    where rates.prefix is not null
)

select
    {{ row_key('rates') }} as rate_key,
    batch_id,
    line,
    vendor,
    prefix,
    -- A row for 911 prices that code, and not India's numbers that begin 91 1.
    if(is_short_code, 'short_code', coalesce(direction, 'outbound')) as direction,
    -- Empty where the row is for every caller, or every hour.
    coalesce(origin_prefix, '') as origin_prefix,
    if(band_name is null or band_name in ('all', 'any'), '', band_name) as time_band,
    destination,
    notified_on,
    coalesce(rate, interstate_rate, indeterminate_rate, intrastate_rate) as international_rate,
    coalesce(interstate_rate, rate, indeterminate_rate, intrastate_rate) as interstate_rate,
    -- Where a deck gives no rate for a jurisdiction, use the highest that could apply, so as never to overclaim.
    coalesce(intrastate_rate, rate, greatest(interstate_rate, indeterminate_rate)) as intrastate_rate,
    coalesce(indeterminate_rate, greatest(rate, interstate_rate, intrastate_rate)) as indeterminate_rate,
    first_rate,
    coalesce(connect_fee, 0) as connect_fee,
    rates.connect_fee is not null as states_fee,
    coalesce(first_increment, next_increment) as first_increment_s,
    coalesce(nullif(next_increment, 0), first_increment) as next_increment_s,
    coalesce(is_deleted, false) as is_deleted,
    effective_from is not null as is_dated,
    is_zone_stated,
    coalesce({{ to_utc('effective_from', 'timezone') }}, timestamp '1900-01-01') as effective_from,
    coalesce({{ to_utc('effective_to', 'timezone') }}, timestamp '9999-12-31') as effective_to
from rates
