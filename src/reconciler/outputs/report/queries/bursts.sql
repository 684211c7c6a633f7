-- One burst for each of three vendors: the one with the most billed pairs that fits a chart.
with recent as not materialized (
    select
        row_key, vendor, call_date, caller, callee, match_method, is_ambiguous, own_feed, own_initiated_at,
        own_answered_at, own_outcome, own_duration_seconds, vendor_record_id, vendor_connected_at, billed_seconds,
        billed_amount, currency, vendor_batch_id
    from fct_call_reconciliation
    where call_date >= getvariable('first_burst_day')
),
-- These methods pair only the calls that had a rival.
seeds as (
    select unnest(
        max_by(
            struct_pack(seed := row_key, vendor, call_date, caller, callee, dialled_at := own_initiated_at),
            hash(row_key), 100
        ),
        recursive := true
    )
    from recent
    where match_method in ('in_order', 'likeliest')
    group by recent.vendor
),
neighbours as (
    select
        seeds.seed,
        calls.*,
        coalesce(clocks.offset_seconds, 0) as offset_seconds,
        calls.vendor_connected_at - to_seconds(coalesce(clocks.offset_seconds, 0)) as connected_at,
        coalesce(calls.own_initiated_at, connected_at) as began_at
    from recent as calls
    inner join seeds using (vendor, call_date, callee)
    left join clocks using (vendor, call_date)
    where coalesce(calls.caller = seeds.caller, true) and abs(epoch(began_at - seeds.dialled_at)) <= 300
),
chosen as (
    select seed, min(began_at) as first_at, count(match_method) filter (where billed_seconds > 0) as billed_pairs
    from neighbours
    group by vendor, seed
    having count(*) between 2 and 8
    qualify row_number() over (partition by vendor order by billed_pairs desc, count(*) desc, seed) = 1
    order by billed_pairs desc, count(*) desc, seed
    limit 3
)
select
    neighbours.*,
    row_number() over (partition by seed order by began_at, row_key) as place,
    first_at,
    file_time(batch, vendor_connected_at) as cdr_time,
    file_zone(batch, vendor_connected_at) as timezone,
    epoch(own_initiated_at - first_at) as dialled_s,
    epoch(coalesce(own_answered_at, own_initiated_at) - first_at) + coalesce(own_duration_seconds, 0) as own_ended_s,
    epoch(connected_at - first_at) as connected_s,
    connected_s + greatest(billed_seconds, 0) as billed_until_s
from neighbours
inner join chosen using (seed)
left join (select batch_id, timezone, utc_offsets from fct_load_batches) as batch on vendor_batch_id = batch_id
order by vendor, began_at, row_key
