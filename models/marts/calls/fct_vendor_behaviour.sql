with observed as (
    select * from {{ ref('int_observed_terms') }}
),

-- A deck that arrives later can be the one in use, so this part is not kept by day.
doubtful as (
    select samples.*
    from {{ ref('int_record_samples') }} as samples
    semi join observed
        on
            samples.vendor = observed.vendor and samples.day = observed.day
            and observed.records_at_contract_rate < observed.priced_records * 0.9
),

-- Each version of a sample's base rate, as if it were the whole price.
versions as materialized (
    select
        rates.*,
        doubtful.* exclude (vendor, day, direction, prefix, deck_file, first_increment_s, next_increment_s),
        doubtful.day as call_date,
        hash(doubtful.record_key, rates.rate_key) as class_key,
        doubtful.vendor as tariff,
        terms.starts_on as terms_from,
        0 as marked_fee_units,
        0 as band_from_ms,
        null::bigint as band_until_ms
    from {{ ref('int_rates') }} as rates
    inner join doubtful
        on rates.vendor = doubtful.vendor and rates.direction = doubtful.direction and rates.prefix = doubtful.prefix
    inner join {{ ref('stg_terms') }} as terms
        on doubtful.vendor = terms.vendor and doubtful.day >= terms.starts_on and doubtful.day < terms.ends_before
    where rates.layer = '' and rates.from_s = 0 and rates.awaited_rate_key is null
),

repriced as (
    select prices.*, versions.vendor, call_date, record_key, billed_seconds, billed_amount, decimals_shown
    from ({{ prices('versions', 'versions') }}) as prices
    inner join versions on prices.class_key = versions.class_key
),

other_decks as (
    select vendor, call_date as day, deck_file, count(distinct record_key) as records
    from repriced
    where {{ is_rounding_of('billed_amount', charge_ticks('billed_seconds', 'billed_seconds'), 'decimals_shown') }}
    group by vendor, call_date, deck_file
    qualify row_number() over (partition by vendor, call_date order by records desc, deck_file asc) = 1
),

clocks as (
    select vendor, day, arg_max(offset_s, (sample_count, feed)) as offset_s
    from {{ ref('int_daily_clocks') }}
    group by vendor, day
),

compared as (
    select
        observed.*,
        greatest(observed.records_at_contract_rate, other_decks.records) as records_at_deck,
        case
            when records_at_deck * 2 <= greatest(observed.priced_records, 4) then null
            when other_decks.records > observed.records_at_contract_rate then other_decks.deck_file
            else observed.contract_deck
        end as observed_deck
    from observed
    left join other_decks on observed.vendor = other_decks.vendor and observed.day = other_decks.day
)

select
    compared.vendor,
    compared.day as call_date,
    compared.sampled_records,
    compared.contract_increments,
    compared.observed_increments,
    (compared.records_at_increments / nullif(compared.timed_records, 0))::decimal(4, 3) as increments_share,
    compared.contract_decimals,
    compared.observed_decimals,
    compared.contract_rounding,
    compared.observed_rounding,
    (compared.records_at_rounding / nullif(compared.priced_records, 0))::decimal(4, 3) as rounding_share,
    compared.contract_deck,
    compared.observed_deck,
    (compared.records_at_deck / nullif(compared.priced_records, 0))::decimal(4, 3) as deck_share,
    clocks.offset_s::double as clock_offset_seconds,
    coalesce(
        compared.observed_increments <> compared.contract_increments
        or compared.observed_decimals <> compared.contract_decimals
        or compared.observed_rounding <> compared.contract_rounding
        or compared.priced_records >= 3 and compared.observed_deck is distinct from compared.contract_deck,
        false
    ) as departs_from_contract
from compared
left join clocks on compared.vendor = clocks.vendor and compared.day = clocks.day
