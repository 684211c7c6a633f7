-- A charge can follow another rate of the deck because of a term that the settings leave out. That is no evidence
-- against the vendor, until the term is stated or the prices are confirmed.
with mispriced as (
    select
        overcharges.*,
        causes.error_type,
        causes.error_subtype,
        coalesce(causes.used_from, causes.used_until) as deck_changed_at,
        rates.is_zone_stated,
        vendors.states_timezone
    from {{ ref('int_overcharges_to_diagnose') }} as overcharges
    inner join {{ ref('int_pricing_causes') }} as causes on overcharges.record_key = causes.record_key
    inner join {{ ref('stg_billing_calendars') }} as vendors on overcharges.vendor = vendors.vendor
    left join {{ ref('int_rate_facts') }} as rates on overcharges.record_key = rates.record_key
),

deck_rates as (
    select distinct
        pools.vendor,
        pools.pool,
        unnest([international_units, interstate_units, intrastate_units, indeterminate_units]) as units
    from {{ ref('int_rates') }} as rates
    inner join (
        select vendor, pool, min(day) as first_day, max(day) as last_day from mispriced
        where rates_on_lrn is null
        group by all
    ) as pools
        on
            rates.vendor = pools.vendor and rates.effective_from <= pools.last_day + 1
            and rates.effective_to > pools.first_day
    where starts_with(prefix, '1')
),

-- A ported North American number can take the rate of any other prefix.
at_another_rate as (
    select mispriced.record_key
    from (
        select
            *,
            ({{ rate_units('net_amount') }}::hugeint - fee_units) * 60 // priced_seconds as charged_units,
            {{ last_place_units('kind_decimals') }}::hugeint * 60 // priced_seconds as rounding_units
        from mispriced
        where
            error_type = 'wrong_rate' and error_subtype is null and rates_on_lrn is null and not day_shows_lrns
            and starts_with(prefix, '1')
    ) as mispriced
    asof inner join deck_rates
        on
            mispriced.vendor = deck_rates.vendor and mispriced.pool = deck_rates.pool
            and mispriced.charged_units + mispriced.rounding_units > deck_rates.units
    where deck_rates.units > greatest(mispriced.charged_units - mispriced.rounding_units, mispriced.rate_units)
),

terms as (
    select
        record_key,
        case
            when
                splits_at_bands is null and record_key in (
                    select record_key from {{ ref('int_pricing_ways') }} as ways
                    where ways.is_split_at_bands and ways.used_units > mispriced.rate_units
                )
                then 'The calls ran on into a time band with a higher rate. State split_at_bands for the vendor.'
            when error_subtype = 'early_deck' and deck_changed_at <= vendor_began_at + to_seconds(priced_seconds)
                then
                    'A higher rate came into force during the call. The contract may rate a call at its end.'
            when
                not is_zone_stated
                and abs(epoch_ms(vendor_connected_at - deck_changed_at)) <= {{ var('widest_gap_ms') }}
                or error_subtype = 'time_band' and not states_timezone
                then 'The charges fit the deck in another time zone. State timezone for the vendor.'
            when
                rates_on_lrn is null
                and (
                    error_subtype in ('lrn', 'wrong_destination')
                    or record_key in (select record_key from at_another_rate)
                )
                then 'The charges fit the rates of other prefixes, as ported numbers do. State rate_on for the vendor.'
            when error_subtype = 'uncontracted' and not is_fee_stated
                then 'The contract may have a connect fee, or a surcharge on some calls. State it in reconciler.yml.'
        end as hint
    from mispriced
)

select record_key, min(hint) as hint
from terms
where hint is not null
group by record_key
