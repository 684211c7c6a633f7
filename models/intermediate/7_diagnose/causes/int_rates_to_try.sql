{% set finest_share_of_charge = 0.02 %}

with mispriced as not materialized (
    select * from {{ ref('int_mispriced_calls') }}
),

numbers as (
    select record_key, vendor, 'rated' as fits, coalesce(rated_e164::varchar, callee_text) as digits from mispriced
    union all
    select record_key, vendor, 'other_number' as fits, other_e164::varchar as digits from mispriced
    where other_e164 <> rated_e164
),

prefixes as materialized (
    select record_key, vendor, fits, left(digits, unnest(range(1, length(digits) + 1))) as prefix from numbers
    union all
    select distinct mispriced.record_key, mispriced.vendor, 'country' as fits, country.prefix
    from mispriced
    inner join {{ ref('int_country_rates') }} as country
        on
            mispriced.vendor = country.vendor
            and mispriced.day = country.day
            and starts_with(mispriced.prefix, country.code)
    -- A charge of only a few units of the last decimal fits many rates.
    where
        not starts_with(rated_e164::varchar, country.prefix)
        and 10 ** -kind_decimals <= {{ finest_share_of_charge }} * net_amount::double
),

-- Every version of every row for these prefixes. The steps of a rate go together.
rates as (
    select
        rates.*,
        list({{ whole_call('rates.rate_key') }}) over version as all_steps,
        rates.from_s = min(rates.from_s) over version as is_first_step,
        'the rate for ' || rates.prefix || ' on ' || {{ deck_place('deck_file', 'deck_sheet', 'deck_line') }} as source
    from {{ ref('int_rates', days='all') }} as rates
    semi join (select distinct vendor, prefix from prefixes) as wanted
        on rates.vendor = wanted.vendor and rates.prefix = wanted.prefix
    window version as (
        partition by
            rates.vendor, layer, priority, only_when, direction, rates.prefix, origin_prefix, time_band, effective_from,
            awaited_rate_key is null
    )
),

tried as (
    select
        prefixes.record_key,
        prefixes.fits,
        rates.*,
        mispriced.vendor_connected_at >= rates.effective_from
        and mispriced.vendor_connected_at < rates.effective_to as is_in_force,
        rates.effective_from > mispriced.vendor_connected_at as is_early,
        rates.direction not in (mispriced.direction, 'short_code') as is_other_direction,
        -- The stretches of the call that the contract prices by this row.
        list_filter(
            if(prefixes.fits = 'rated', coalesce(mispriced.chosen_rates, [{{ whole_call('mispriced.rate_key') }}]), []),
            lambda chosen: chosen.rate_key = rates.rate_key
            -- A day that was archived before prices had keys may cite a later deck's copy of this row.
            or mispriced.price_key is null
            and is_in_force
            and not is_other_direction
            and rates.prefix = mispriced.prefix
            and {{ rate_for('mispriced.jurisdiction', 'rates') }} = mispriced.rate_units
        ) as uses
    from prefixes
    inner join rates on prefixes.vendor = rates.vendor and prefixes.prefix = rates.prefix
    inner join mispriced on prefixes.record_key = mispriced.record_key
    where rates.direction <> 'short_code' or mispriced.rated_e164 is null
),

layers as (
    select
        record_key,
        layer,
        arg_min(rate_key, uses[1].band_from_ms * 1000 + from_s) as start_key,
        sum(len(uses)) > 1 as has_later_rows
    from tried
    where len(uses) > 0
    group by all
)

select tried.*, tried.fits = 'rated' and tried.rate_key = layers.start_key as is_own_start, layers.has_later_rows
from tried
left join layers on tried.record_key = layers.record_key and tried.layer = layers.layer
