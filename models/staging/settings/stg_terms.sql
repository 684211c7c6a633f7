{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'starts_on - 1', 'until': 'ends_before'}}) }}

with terms as (
    select
        vendor,
        starts_on,
        settings,
        (settings ->> '$.increments[0]')::integer as first_s,
        (settings ->> '$.increments[1]')::integer as next_s,
        (settings ->> 'minimum_duration_s')::integer as minimum_s
    from {{ source('settings', 'terms') }}
)

select
    vendor,
    starts_on,
    lead(starts_on, 1, date '9999-12-31') over (partition by vendor order by starts_on) as ends_before,
    {{ first_increment('first_s', 'next_s', 'minimum_s') }} as first_increment_s,
    next_s as next_increment_s,
    minimum_s,
    (settings ->> 'decimals')::integer as decimals,
    settings ->> 'rounding' as rounding,
    ((settings ->> 'duration_tolerance_s')::decimal(9, 3) * 1000)::integer as tolerance_ms,
    -- The longest fraction of a second that is dropped. Anything longer counts as a whole second.
    case settings ->> 'duration_rounding' when 'down' then 999 when 'half_up' then 499 else 0 end as fraction_ms,
    ((settings ->> 'free_under_s')::decimal(9, 3) * 1000)::integer as free_under_ms,
    {{ rate_units("(settings ->> 'attempt_fee')") }} as attempt_fee_units,
    {{ rate_units("(settings ->> 'connect_fee')") }} as agreed_fee_units,
    {{ rate_units("(settings ->> 'minimum_charge')") }} as minimum_units,
    {{ rate_units("(settings ->> 'maximum_charge')") }} as maximum_units,
    (settings ->> 'split_at_bands')::boolean as splits_at_bands,
    (settings ->> 'rate_on') = 'lrn' as rates_on_lrn,
    (settings ->> 'notice_days')::integer as notice_days,
    {{ band_name("settings ->> '$.holidays.band'") }} as holiday_band,
    (settings -> '$.holidays.all_dates')::date[] as holidays,
    list_transform(settings ->> '$.time_bands[*][0]', lambda band: {{ band_name('band') }})
    || if(holiday_band is null, [], [holiday_band]) as stated_bands,
    (settings -> '$.time_bands[*][1]')::integer[][] as band_quarters,
    list_sort(
        list_distinct(
            list_transform(json_extract(settings, '$.marked_prices[*].when'), lambda term: json_keys(term)[1])
        )
    )
        as marked_columns,
    list_transform(
        list_filter(json_extract(settings, '$.marked_prices[*]'), lambda item: (item ->> 'in_records') = 'charge'),
        lambda item: {
            'marks': {{ marks_of('item') }},
            'direction': if((item ->> 'per') = 'inbound_call', 'inbound', 'outbound'),
            'fee_units': {{ rate_units("(item ->> 'price')") }}
        }
    ) as marked_fees,
    settings
from terms
