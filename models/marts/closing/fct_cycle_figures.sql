with closings as (
    select * from {{ ref('fct_closings') }}
    where reopened_at is null
),

amounts as (
    select vendor, billing_cycle, currency, figure, amount as current_amount
    from {{ ref('int_cycle_figures') }}

    union all by name

    select
        closings.vendor,
        frozen.billing_cycle,
        frozen.currency,
        frozen.figure,
        frozen.amount::decimal(38, 8) as closed_amount
    from {{ source('ledger', 'closed_figures') }} as frozen
    inner join closings on frozen.closing_id = closings.closing_id and frozen.billing_cycle = closings.billing_cycle
),

-- A figure on one side only is one that appeared, or vanished, after the close.
summed as (
    select
        vendor,
        billing_cycle,
        currency,
        figure,
        coalesce(sum(current_amount), 0) as current_amount,
        coalesce(sum(closed_amount), 0) as closed_amount
    from amounts
    group by all
)

select
    summed.vendor,
    summed.billing_cycle,
    summed.currency,
    summed.figure,
    closings.closing_id is not null as is_closed,
    closings.closed_by,
    closings.closed_at,
    if(is_closed, summed.closed_amount, summed.current_amount) as amount,
    summed.current_amount - amount as adjustment_amount,
    summed.current_amount
from summed
left join closings on summed.vendor = closings.vendor and summed.billing_cycle = closings.billing_cycle
