with checks as (
    select
        *,
        row_number() over (partition by charge_key order by issue_order, line_key) = 1 as is_first_of_charge
    from {{ ref('int_line_checks') }}
    where basis is distinct from 'listed_fees'
),

-- Errors on calls, on a tax or on a number's rent belong to all the lines that bill it.
lines as (
    select
        lines.*,
        invoices.is_replaced,
        charges.charge_key,
        charges.basis,
        charges.rental_key,
        charges.bills_records,
        if(charges.bills_calls, cycles.problem, null) as cycle_problem,
        case
            when charges.bills_calls and charges.basis is not null then 'calls'
            when charges.basis = 'tax' then 'tax ' || lines.tax_name
            else charges.rental_key::varchar
        end as pool
    from {{ ref('int_invoice_lines') }} as lines
    inner join {{ ref('int_invoices') }} as invoices
        on lines.vendor = invoices.vendor and lines.invoice_id = invoices.invoice_id
    left join {{ ref('int_line_charges') }} as charges
        on lines.line_key = charges.line_key and charges.basis is distinct from 'listed_fees'
    left join {{ ref('int_cycle_costs') }} as cycles
        on lines.vendor = cycles.vendor and lines.period_start between cycles.period_start and cycles.period_end
),

errors as (
    select
        vendor,
        invoice_id,
        case
            when tax_name is not null then 'tax ' || tax_name
            when rental_key is not null then rental_key::varchar
            when line_key is null or error_subtype = 'listed_fees' then 'calls'
        end as pool,
        line_key,
        claim_status,
        amount
    from {{ ref('int_line_errors') }}
    where amount > 0
    union all by name
    select vendor, invoice_id, 'calls' as pool, claim_status, amount from {{ ref('int_daily_errors') }}
),

own_errors as (
    select line_key, sum(amount) as amount, bool_or(claim_status = 'held') as has_held_claim
    from errors
    where pool is null
    group by line_key
),

pooled_errors as (
    select vendor, invoice_id, pool, sum(amount) as amount from errors
    group by all
),

shares as (
    select
        lines.*,
        own_errors.has_held_claim,
        lines.amount - coalesce(own_errors.amount, 0) as own_amount,
        sum(greatest(own_amount, 0)) over same_pool as pool_amount,
        sum(greatest(own_amount, 0)) over (same_pool order by lines.line_key) as amount_so_far,
        least(coalesce(pooled_errors.amount, 0), pool_amount) as pool_error,
        if(lines.bills_records, least(greatest(detail.unrated_amount, 0), pool_amount - pool_error), 0) as pool_unrated,
        detail.shortfall,
        usage.own_calls_amount
    from lines
    left join own_errors on lines.line_key = own_errors.line_key
    left join pooled_errors
        on
            lines.vendor = pooled_errors.vendor and lines.invoice_id = pooled_errors.invoice_id
            and lines.pool = pooled_errors.pool
    left join {{ ref('int_invoice_detail') }} as detail
        on lines.vendor = detail.vendor and lines.invoice_id = detail.invoice_id
    left join {{ ref('int_invoice_usage') }} as usage
        on lines.vendor = usage.vendor and lines.invoice_id = usage.invoice_id
    window same_pool as (partition by lines.vendor, lines.invoice_id, lines.pool)
),

judged as (
    select
        shares.*,
        checks.per,
        checks.source,
        checks.price_name,
        checks.has_rival_price,
        checks.is_unknown_name,
        if(checks.is_first_of_charge, checks.counted_quantity, null) as counted_quantity,
        if(checks.is_first_of_charge, checks.counted_amount, null) as counted_amount,
        coalesce(
            if(checks.tiers = [], checks.contract_price, null),
            if(checks.unpriced_quantity > 0, null, {{ divided('checks.counted_amount', 'checks.counted_quantity') }}),
            checks.highest_deck_rate
        ) as contract_price,
        shares.own_amount - {{ pro_rata('pool_error') }} as due_amount,
        case
            when shares.is_replaced or shares.amount <= 0 then 0
            when shares.basis in ('holding', 'tax') then 0
            when shares.bills_records and checks.priced_amount is null
                then least({{ pro_rata('pool_unrated') }}, due_amount)
            when checks.counted_amount is null and checks.priced_amount is null then due_amount
            when not checks.has_many_prices then 0
            when checks.counted_quantity = 0 and checks.highest_deck_rate is null then due_amount
            else coalesce(
                {{ share_of(
                    'due_amount', 'checks.unpriced_quantity * 100', 'nullif(checks.counted_quantity * 100, 0)::hugeint'
                ) }}, 0
            )
        end as unpriced_amount,
        case
            when shares.basis in ('holding', 'tax') then true
            when shares.bills_records then shares.shortfall is null and shares.own_calls_amount = 0
            when shares.rental_key is not null then rentals.holding = 'held'
            else checks.counted_amount is not null
        end is true as is_counted
    from shares
    left join checks on shares.line_key = checks.line_key
    left join {{ ref('int_rentals') }} as rentals on shares.rental_key = rentals.rental_key
),

graded as (
    select
        *,
        case
            when amount <= 0 and bills_records is not true and (basis = 'tax') is not true or is_replaced
                then 'unchecked'
            when unpriced_amount = amount and amount > 0 and not is_counted then 'unchecked'
            when unpriced_amount > 0 or not is_counted or has_held_claim or has_rival_price then 'partly_checked'
            when cycle_problem is not null then 'partly_checked'
            else 'checked'
        end as check_status
    from judged
)

select
    line_key,
    (coalesce(charge_key, hash(line_key)) >> 1)::bigint as charge_key,
    vendor,
    invoice_id,
    if(has_period, period_start, null) as period_start,
    if(has_period, period_end, null) as period_end,
    line_type,
    description,
    destination,
    number,
    quantity,
    unit_price,
    amount::decimal(38, 8) as amount,
    currency,
    stated_amount::decimal(38, 8) as stated_amount,
    stated_currency,
    case basis when 'rent' then 'inventory' when 'holding' then 'inventory' else basis end as checked_against,
    case
        when not is_counted or basis = 'tax' then null
        when bills_records then 'records'
        when rental_key is not null then 'inventory'
        else source
    end as counted_against,
    case
        when is_replaced then 'Not checked, because the invoice was credited in full and issued again.'
        when check_status = 'unchecked' then 'Not checked.'
        when basis = 'tax' then 'Checked against the stated tax rate and the lines that are taxed.'
        when basis = 'holding' then 'Checked against our inventory and the number''s other rent.'
        else
            'Price ' || case
                when unpriced_amount >= due_amount and due_amount > 0 or basis is null then 'not checked'
                else
                    if(unpriced_amount > 0, 'partly ', '') || 'checked against ' || case checked_against
                        when 'price_list' then 'the price list'
                        when 'inventory' then 'our inventory'
                        when 'records' then 'the deck, call by call'
                        else 'the deck'
                    end
            end || '. Quantity ' || coalesce('checked against ' || case counted_against
                when 'records' then 'the CDRs'
                when 'invoices' then 'the period''s invoices'
                else 'our ' || replace(counted_against, '_', ' ')
            end, 'not checked') || '.' || if(cycle_problem is null, '', ' A bundle or tier could not be applied.')
    end as check_summary,
    per as counted_unit,
    counted_quantity::decimal(18, 6) as counted_quantity,
    contract_price::decimal(22, 10) as contract_price,
    counted_amount::decimal(38, 8) as counted_amount,
    if(check_status = 'unchecked', null, due_amount)::decimal(38, 8) as expected_amount,
    unpriced_amount::decimal(38, 8) as unchecked_amount,
    check_status,
    case
        when check_status = 'checked' or amount <= 0 or is_replaced then null
        when cycle_problem is not null then cycle_problem
        when currency <> contract_currency then 'State exchange_rates for the vendor.'
        when not has_period and line_type in ('usage', 'rental')
            then 'The line states no period. Set default_period on the invoice''s feed.'
        when bills_records and unpriced_amount > 0 then 'Load the deck that prices all these calls.'
        when bills_records then 'Load the vendor''s CDRs that are missing.'
        when basis = 'deck' and not is_counted and unpriced_amount > 0
            then 'Load our call log and the vendor''s deck for this period, or its CDRs.'
        when basis = 'deck' and unpriced_amount > 0
            then 'Load the deck that prices these calls, or add the line to the vendor''s prices in reconciler.yml.'
        when
            basis = 'inventory'
            or rental_key is not null and (basis is not null or 'numbers' in meanings or 'rent' in meanings)
            then if(
                has_held_claim, null,
                'List the numbers in the inventory with their monthly_rent, '
                || 'or add the line to the vendor''s prices in reconciler.yml.'
            )
        when basis is null and (line_type = 'tax' or regexp_matches(lower(description), '%|usf|universal service|levy'))
            then 'State the rate and base under the vendor''s taxes.'
        when basis is null then 'Add the line to the vendor''s prices in reconciler.yml.'
        when has_rival_price then 'Narrow the patterns under prices, so that only one fits the line.'
        when is_counted or per is null then null
        when per = 'number' then 'Add an inventory feed that lists this vendor''s numbers.'
        when per = 'shortfall' then 'Load the invoices for the period of the commitment.'
        when regexp_full_match(per, '(inbound_|unanswered_|short_)?(attempt|call|minute)')
            then 'Load a call log that has such calls for this period, or restore it from the archive.'
        else 'Load a usage_log with the unit ' || per || ' for this period.'
    end as advice,
    file,
    line
from graded
