with periods as (
    select distinct vendor, period_start, period_end from {{ ref('int_line_charges') }}
    where basis = 'deck'
),

billed_classes as (
    select vendor, period_start, period_end, unnest(class_keys) as class_key from {{ ref('int_charge_classes') }}
),

traffic as (
    select *, {{ class_key() }} as class_key
    from {{ ref('int_hourly_traffic') }}
    where destination is not null and direction = 'outbound' and vendor in (select vendor from periods)
),

unbilled as (
    select periods.*, traffic.amount, {{ divided('traffic.seconds', '60') }} as minutes
    from periods
    inner join traffic
        on periods.vendor = traffic.vendor and traffic.vendor_date between periods.period_start and periods.period_end
    anti join billed_classes as billed
        on traffic.class_key = billed.class_key and {{ periods_overlap('periods', 'billed') }}

    union all

    select periods.*, charges.amount, charges.quantity as minutes
    from periods
    inner join {{ ref('int_underbilled_charges') }} as charges
        on periods.vendor = charges.vendor and {{ periods_overlap('periods', 'charges') }}
    where charges.basis = 'deck'
)

select vendor, period_start, period_end, sum(amount) as amount, sum(minutes) as minutes
from unbilled
group by all
