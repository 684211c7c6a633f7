with closings as (
    select * from {{ ref('fct_closings') }}
    where reopened_at is null
),

frozen as (
    select
        closings.vendor,
        figures.billing_cycle,
        figures.currency,
        figures.figure,
        closings.billing_cycle as booked_in_cycle,
        true as is_frozen,
        figures.amount::decimal(38, 8) as amount
    from {{ source('ledger', 'closed_figures') }} as figures
    inner join closings on figures.closing_id = closings.closing_id and figures.billing_cycle <> closings.billing_cycle
),

-- Cycles are 28 to 31 days long, so the 32nd day of one is in the next.
open_cycles as (
    select
        latest.vendor,
        {{ cycle_start('(latest.billing_cycle + 31)', 'coalesce(cycle_start_day, 1)') }}
            as billing_cycle
    from (
        select vendor, max(billing_cycle) as billing_cycle from closings
        group by vendor
    ) as latest
    left join {{ ref('stg_vendors') }} as vendors on latest.vendor = vendors.vendor
),

-- What no later closing has taken in yet.
pending as (
    select vendor, billing_cycle, currency, figure, sum(amount) as amount
    from (
        select vendor, billing_cycle, currency, figure, adjustment_amount as amount from {{ ref('fct_cycle_figures') }}
        union all
        select vendor, billing_cycle, currency, figure, -amount as amount from frozen
    ) as changes
    group by all
)

select * from frozen

union all

select
    pending.vendor,
    pending.billing_cycle,
    pending.currency,
    pending.figure,
    open_cycles.billing_cycle as booked_in_cycle,
    false as is_frozen,
    pending.amount
from pending
inner join open_cycles on pending.vendor = open_cycles.vendor
where pending.amount <> 0
