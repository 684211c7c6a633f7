{% set least_calls = 20 %}
{% set least_mean_s = 0.75 %}  {# Two honest timers differ by less on average. #}

-- The tolerance is for timers that differ either way. A vendor that is a second over on nearly every call stays inside
-- the tolerance on each call.
select
    days.vendor,
    days.invoice_id,
    sum(days.tolerated_records) as calls,
    sum(days.tolerated_seconds) / sum(days.timed_records) as mean_s,
    ((sum(days.tolerated_ticks)::hugeint // 6000)::decimal(30, 0) * 0.00000001)::decimal(38, 8) as amount
from ({{ with_invoice(ref('int_daily_billing')) }}) as days
semi join {{ ref('int_invoices') }} as invoices
    on days.vendor = invoices.vendor and days.invoice_id = invoices.invoice_id and invoices.is_comparable
group by all
having sum(days.tolerated_records) >= {{ least_calls }} and mean_s >= {{ least_mean_s }} and amount >= 0.01
