with clocks as (
    select
        vendor,
        call_date,
        arg_max(offset_seconds, (sample_count, own_feed)) as offset_seconds,
        arg_max(median_delay_seconds, (sample_count, own_feed)) as delay_seconds
    from fct_vendor_clocks
    where sample_count > 0
    group by all
)
select
    vendor, vendor_place, call_date, offset_seconds, delay_seconds,
    pairs / nullif(vendor_records, 0) as match_rate,
    1 - unbilled_calls / nullif(answered_calls, 0) as listed_rate
from fct_vendor_days
inner join shown_vendors using (vendor)
left join clocks using (vendor, call_date)
inner join span on call_date between first_day and last_day
where vendor_place <= 8
order by vendor_place, call_date
