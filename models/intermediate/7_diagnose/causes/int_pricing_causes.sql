with mispriced as (
    select
        overcharges.*,
        coalesce(fees.extra_fee, 0) as suspected_fee,
        fees.is_repeated
    from {{ ref('int_overcharges_to_diagnose') }} as overcharges
    left join {{ ref('int_fees_used') }} as fees on overcharges.record_key = fees.record_key
    where overcharges.pricing_amount > 0
),

-- One fault is likelier than two, so a way that gives the whole charge comes before one that needs a fee too.
reproduced as (
    select
        ways.*,
        mispriced.billed_amount between ways.least_charge and ways.most_charge as is_whole
    from {{ ref('int_pricing_ways') }} as ways
    inner join mispriced on ways.record_key = mispriced.record_key
    where
        ways.error_type is not null
        and (
            is_whole or mispriced.billed_amount - mispriced.suspected_fee between ways.least_charge and ways.most_charge
        )
    qualify row_number() over (
        partition by ways.record_key order by is_whole desc, ways.precedence asc, ways.rate_explanation asc
    ) = 1
),

split as (
    select
        mispriced.*,
        contract.ticks as contract_ticks,
        reproduced.record_key is not null as is_reproduced,
        if(reproduced.is_whole, 0, mispriced.suspected_fee) as fee_amount,
        mispriced.pricing_amount - fee_amount as rate_amount
    from mispriced
    left join reproduced on mispriced.record_key = reproduced.record_key
    left join
        {{ ref('int_pricing_ways') }} as contract
        on mispriced.record_key = contract.record_key and contract.error_type is null
),

unexplained as (
    select
        *,
        billed_amount - fee_amount as charge,
        {{ decimals_shown('charge') }} as places,
        charge = {{ rounded_charge('contract_ticks', 'places', "'up'") }} as is_rounded_up,
        (({{ rate_units('charge') }}::hugeint - fee_units) * 60 // priced_seconds)::bigint as implied_units
    from split
    where not is_reproduced and rate_amount > 0
),

-- A charge in whole cents can be rounding or a round rate. It is rounding if the vendor's other charges
-- are no finer, or if no round rate gives this charge or others like it.
judged as (
    select
        *,
        is_rounded_up and (
            places >= least(decimals_shown, 4)
            or bool_or(is_rounded_up and implied_units % 1000000 <> 0) over (partition by vendor, pool, prefix, places)
        ) as is_rounding
    from unexplained
),

-- A charge that was rounded to cents can happen to end in a zero. The others on its prefix show the places.
roundings as (
    select
        record_key,
        rate_amount,
        max(places) over (partition by vendor, pool, prefix, places >= kind_decimals - 1) as used_places
    from judged
    where is_rounding
)

select -- noqa: AM07
    split.record_key,
    reproduced.error_type,
    reproduced.error_subtype,
    split.rate_amount as amount,
    reproduced.practice,
    reproduced.rate_explanation,
    reproduced.used_units,
    reproduced.used_from,
    reproduced.used_until,
    reproduced.used_row_is_undated
from split
inner join reproduced on split.record_key = reproduced.record_key
where split.rate_amount > 0

union all by name

select
    record_key,
    'wrong_connect_fee' as error_type,
    if(is_repeated, 'repeated', 'uncontracted') as error_subtype,
    fee_amount as amount
from split
where fee_amount > 0

union all by name

select
    record_key,
    'wrong_rounding' as error_type,
    rate_amount as amount,
    'rounded up to ' || used_places || ' decimals' as practice
from roundings

union all by name

select
    record_key,
    'wrong_rate' as error_type,
    rate_amount as amount,
    'a rate that no deck gives for this number' as rate_explanation,
    (implied_units + 5000) // 10000 * 10000 as used_units
from judged
where not is_rounding
