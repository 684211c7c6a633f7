with claims as (
    select
        claims.claim_key,
        claims.cause,
        lines.*,
        -- Whatever calls we missed, no minute can cost more than the deck's highest rate.
        {{ times('lines.charge_units', 'lines.highest_deck_rate') }} - lines.priced_amount as mix_amount
    from {{ ref('int_invoice_claims') }} as claims
    inner join {{ ref('int_line_checks') }} as lines
        on claims.line_key = lines.line_key and claims.charge_key = lines.charge_key
),

higher_counts as (
    select *, 'count_incomplete' as doubt_type, true as holds_its_part from {{ ref('int_count_holes') }}
    union all by name
    select * from {{ ref('int_other_counts') }}
),

weighed as (
    select
        claims.claim_key,
        claims.cause,
        claims.basis,
        claims.mix_amount,
        higher.*,
        greatest(counts.price_of_one_more, list_max(list_transform(counts.tiers, lambda tier: tier.price)))
            as top_price,
        {{ times('higher.more_quantity', 'top_price') }} as more_amount,
        claims.tolerated_amount - claims.counted_amount + claims.charge_cents as leeway_amount,
        coalesce(more_amount + leeway_amount >= claims.charge_excess, true) as explains_all
    from claims
    inner join {{ ref('int_count_costs') }} as counts on claims.charge_key = counts.charge_key
    inner join higher_counts as higher on counts.count_key = higher.count_key
),

-- Lines in other words may bill other things, or the same units again for another fee.
wordings as (
    select
        charge_key,
        min(description) as description,
        least(sum(amount - arithmetic_error - price_error), any_value(tolerated_amount)) as amount,
        any_value(counted_amount) as counted_amount
    from {{ ref('int_line_checks') }}
    where basis <> 'deck' and counted_amount is not null
    group by charge_key, {{ wording_of('description') }}
),

unlike_lines as (
    select
        charge_key,
        'The lines "' || min(description) || '" and "' || max(description) || '" fit the same price' as seen,
        sum(amount) - any_value(counted_amount) as doubted_amount
    from wordings
    group by charge_key
    having count(distinct description) > 1 and doubted_amount > 0
),

quantity_claims as (
    select * from claims
    where cause = 'wrong_quantity'
)

select claim_key, doubt_type, seen, if(explains_all, null, more_amount) as doubted_amount
from weighed
where cause = 'wrong_quantity' and (explains_all or holds_its_part and more_amount > leeway_amount)

union all

select claim_key, doubt_type, seen, mix_amount as doubted_amount
from weighed
where
    cause = 'wrong_unit_price' and basis = 'deck' and doubt_type = 'count_incomplete' and holds_its_part
    and coalesce(mix_amount > 0, true)

union all

select claims.claim_key, 'line_unclear' as doubt_type, unlike_lines.seen, unlike_lines.doubted_amount
from quantity_claims as claims
inner join unlike_lines on claims.charge_key = unlike_lines.charge_key

union all

select
    claims.claim_key,
    'period_edge' as doubt_type,
    'The next period''s invoice bills less than we count' as seen,
    later.amount as doubted_amount
from quantity_claims as claims
inner join {{ ref('int_underbilled_charges') }} as later
    on claims.item_key = later.item_key and claims.period_end + 1 = later.period_start

union all

select
    claims.claim_key,
    if(counts.records_shortfall is null, 'line_unclear', 'missing_records') as doubt_type,
    case
        when counts.records_shortfall is not null then counts.records_shortfall
        when claims.has_rival_count then '"' || claims.description || '" fits prices that count different things'
        when claims.description ilike '%segment%' and claims.per not like '%segment%' and not counts.states_quantity
            then 'The invoice counts segments, and our log gives no quantity for a message'
        when claims.moved_amount > 0 and claims.unbilled_minutes >= claims.charge_units - claims.tolerated_quantity
            then 'The extra minutes on "' || claims.description || '" are missing from other lines'
    end as seen,
    null as doubted_amount
from quantity_claims as claims
inner join {{ ref('int_count_costs') }} as counts on claims.charge_key = counts.charge_key
where seen is not null
