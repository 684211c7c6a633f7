{{ config(materialized='partitioned', meta={'timed_by': 'connected_at'}) }}

with ruled as (
    {{ with_rules(source('raw', 'vendor_cdr'), ['caller', 'callee', 'lrn', 'call_id', 'direction']) }}
),

delivered as (
    select
        records.*,
        batches.feed,
        if(files.is_in_e164, null, batches.country) as country,
        batches.strip_prefixes,
        if(records.is_utc, 'UTC', batches.timezone) as timezone
    from ruled as records
    inner join {{ ref('stg_call_batches') }} as batches on records.batch_id = batches.batch_id
    left join {{ ref('int_file_conventions') }} as files on records.batch_id = files.batch_id
),

numbered as (
    {{ with_e164('delivered', ['caller', 'callee', 'lrn']) }}
)

select
    {{ row_key('records') }} as record_key,
    records.batch_id,
    records.line,
    records.feed,
    records.vendor,
    records.day,
    records.direction,
    records.record_id,
    records.call_id,
    records.invoice_id,
    records.part,
    records.caller_e164,
    records.callee_e164,
    records.lrn_e164,
    if(records.caller_e164 is null, records.caller, null) as caller_text,
    if(records.callee_e164 is null, records.callee, null) as callee_text,
    -- In the hour that daylight saving repeats this is the first reading, and the second is repeat_s later.
    records.connected_at - coalesce(offsets.utc_offset, interval 0 second) as connected_at,
    coalesce(offsets.repeat_s, 0) as repeat_s,
    records.time_step_s,
    records.duration_ms,
    records.billed_seconds,
    -- A rating engine writes -1 for a call that it failed to price. A real reversal has a charge to reverse.
    if(records.charge = -1 and reversible.connected_at is null, null, records.charge) as charge,
    records.fees,
    records.extra,
    records.tags,
    records.rules,
    records.rewrites
from numbered as records
left join {{ ref('int_utc_offsets') }} as offsets
    on records.timezone = offsets.timezone and {{ quarter_hour('records.connected_at') }} = offsets.wall_quarter
left join (
    select distinct vendor, connected_at from {{ source('raw', 'vendor_cdr') }}
    where charge >= 1
) as reversible on records.connected_at = reversible.connected_at and records.vendor = reversible.vendor
