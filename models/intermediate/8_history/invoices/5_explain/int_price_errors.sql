with errors as (
    select
        *,
        unnest(['wrong_arithmetic', 'wrong_unit_price', 'wrong_quantity']) as cause,
        unnest([arithmetic_error, price_error, quantity_error]) as error_amount
    from {{ ref('int_line_checks') }}
),

typed as (
    select
        *,
        case
            when cause <> 'wrong_quantity' then null
            when per = 'short_call' then 'short_calls'
            when per = 'shortfall' then 'commitment'
            when basis = 'listed_fees' then 'listed_fees'
            when allowed_percent is not null then 'low_answer_ratio'
        end as surcharge,
        if(surcharge is null, cause, 'wrong_surcharge') as error_type,
        case
            when surcharge is not null then surcharge
            when cause = 'wrong_unit_price' and basis = 'deck' then 'deck'
            when cause = 'wrong_unit_price' and basis in ('rent', 'inventory') then 'rent'
            when cause = 'wrong_unit_price' and tiers <> [] then 'tier'
            when cause = 'wrong_quantity' and charge_units is null then 'amount'
            when cause = 'wrong_quantity' and basis = 'deck' then 'minutes'
        end as error_subtype,
        case basis when 'deck' then 'The deck' when 'price_list' then 'The price list' else 'The inventory' end
            as price_source
    from errors
    where error_amount > 0
),

worded as (
    select
        *,
        '"' || coalesce(description, line_type) || '"' || coalesce(' for ' || number, '') || ' bills '
        || coalesce({{ as_figure('quantity') }} || ' at ' || {{ as_text('unit_price') }} || ' as ', '')
        || {{ as_text('amount') }} as what_is_billed,
        case
            when cause = 'wrong_arithmetic' then 'That multiplies out to ' || {{ as_text('amount - over_product') }}
            when cause = 'wrong_unit_price' and is_by_charge
                then
                    price_source || ' gives ' || {{ as_text('round(priced_amount, 4)') }} || ' for the '
                    || {{ as_figure('charge_units') }} || ' invoiced, or '
                    || {{ as_text('round(' ~ divided('priced_amount', 'charge_units') ~ ', 6)') }} || ' each'
            when cause = 'wrong_unit_price' then price_source || ' gives ' || {{ as_text('contract_price') }} || ' each'
            when surcharge = 'commitment'
                then 'The invoices are ' || {{ as_text('counted_amount') }} || ' short of the commitment'
            when surcharge = 'listed_fees'
                then
                    'The contract gives ' || {{ as_text('counted_amount') }}
                    || ' for this part of the line, which is the fees that the CDRs list'
            when surcharge is not null and population is not null
                then
                    'Of ' || {{ counted('population', 'call') }} || ', ' || {{ as_figure('surcharged') }}
                    || coalesce(' at most lasted ' || short_seconds || ' s or less', ' were not answered')
                    || ', so with ' || {{ as_figure('allowed_percent') }} || '% allowed and a fee of '
                    || {{ as_text('price') }} || ' the surcharge is ' || {{ as_text('counted_amount') }}
            else
                'We count ' || {{ as_figure('round(counted_quantity, 2)') }} || ' (' || per || ') from ' || period_start
                || ' to ' || period_end || ', which cost ' || {{ as_text('round(counted_amount, 4)') }}
        end as what_is_due
    from typed
)

select
    vendor,
    invoice_id,
    line_key,
    charge_key,
    line_type,
    cause,
    error_type,
    error_subtype,
    error_amount as amount,
    currency,
    -- The right price for calls at several rates also depends on how many calls we had at each rate.
    case
        when cause <> 'wrong_quantity' then basis = 'deck' and has_mixed_rates
        -- A second line for one shortfall may be on an invoice that replaces the first.
        when per = 'shortfall' then charge_amount > worded.amount
        else true
    end is true as rests_on_logs,
    -- A price that is not in our deck may be in a deck that we lack. A lump sum may be too high for its price.
    (basis = 'deck' and (cause = 'wrong_unit_price' or charge_units is null)) is true as rests_on_prices,
    if(cause = 'wrong_quantity', first_invoice_id, null) as first_invoice_id,
    period_end as rests_until,
    {{ joined_sentences('what_is_billed', 'what_is_due') }} as evidence,
    concat_ws(
        ' ',
        what_is_billed || '.',
        if(
            cause = 'wrong_quantity' and charge_amount > worded.amount,
            'With the other lines for the same thing and period, it comes to ' || {{ as_text('charge_amount') }} || '.',
            null
        ),
        what_is_due || '.',
        if(
            cause = 'wrong_quantity' and moved_amount > 0,
            'Calls of ours worth ' || {{ as_text('moved_amount') }} || ' are on no line, and are taken off.', null
        )
    ) as explanation,
    file,
    line,
    if(
        per = 'short_call', invoice_id || ' short calls',
        concat_ws(' ', invoice_id, description, destination, number, period_start, period_end)
    ) as subject
from worded
