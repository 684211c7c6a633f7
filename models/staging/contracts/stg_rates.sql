-- A deck's dates begin at midnight in the vendor's time zone.
with rates as (
    select
        rates.*,
        if(rates.is_utc, 'UTC', vendors.timezone) as timezone,
        {{ band_name('rates.time_band') }} as band_name
    from {{ source('raw', 'rate_deck') }} as rates
    inner join {{ ref('stg_vendors') }} as vendors on rates.vendor = vendors.vendor
)

select
    {{ row_key('rates') }} as rate_key,
    batch_id,
    line,
    vendor,
    prefix,
    coalesce(direction, 'outbound') as direction,
    -- Empty where the row is for every caller, or every hour.
    coalesce(origin_prefix, '') as origin_prefix,
    if(band_name is null or band_name in ('all', 'any'), '', band_name) as time_band,
    destination,
    notified_on,
    coalesce(rate, interstate_rate, indeterminate_rate, intrastate_rate) as international_rate,
    coalesce(interstate_rate, rate, indeterminate_rate, intrastate_rate) as interstate_rate,
    -- Where a deck gives no rate for a jurisdiction, the dearest that could apply accuses nobody wrongly.
    coalesce(intrastate_rate, rate, greatest(interstate_rate, indeterminate_rate)) as intrastate_rate,
    coalesce(indeterminate_rate, greatest(rate, interstate_rate, intrastate_rate)) as indeterminate_rate,
    first_rate,
    coalesce(connect_fee, 0) as connect_fee,
    coalesce(first_increment, next_increment) as first_increment_s,
    coalesce(next_increment, first_increment) as next_increment_s,
    effective_from is not null as is_dated,
    coalesce({{ to_utc('effective_from', 'timezone') }}, timestamp '1900-01-01') as effective_from,
    coalesce({{ to_utc('effective_to', 'timezone') }}, timestamp '9999-12-31') as effective_to
from rates
