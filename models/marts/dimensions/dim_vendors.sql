with traffic as (
    select vendor, min(day) as first_call_date, max(day) as last_call_date
    from {{ ref('int_daily_totals') }}
    group by all
),

latest_terms as (
    select * from {{ ref('stg_terms') }}
    qualify row_number() over (partition by vendor order by starts_on desc) = 1
)

select
    vendors.vendor,
    vendors.currency,
    vendors.timezone,
    vendors.cycle_start_day,
    terms.first_increment_s || '/' || terms.next_increment_s as increments,
    terms.decimals,
    terms.rounding,
    vendors.dispute_days,
    vendors.dispute_minimum,
    traffic.first_call_date,
    traffic.last_call_date,
    vendors.dispute_minimum_percent
from {{ ref('stg_vendors') }} as vendors
left join latest_terms as terms on vendors.vendor = terms.vendor
left join traffic on vendors.vendor = traffic.vendor
