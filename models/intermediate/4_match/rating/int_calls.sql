{{ config(materialized='view') }}

-- A pair belongs to the day of our call. A record alone belongs to the day of the vendor's timestamp.
-- Matching also reads calls from the days before and after. Only the calls of this run's days are rated here.
with days as (
    select distinct vendor, day from {{ ref('int_hourly_rows', days='this_run') }}
),

calls as (
    select
        calls.* exclude (talk_ms),
        coalesce(continued.talk_ms, calls.talk_ms) as talk_ms,
        continued.continues_key,
        to_seconds(coalesce(repeated.later_s, 0)) as later
    from {{ ref('int_own_calls') }} as calls
    semi join days on calls.vendor is not distinct from days.vendor and calls.day = days.day
    left join {{ ref('int_continued_calls') }} as continued on calls.call_key = continued.row_key
    left join {{ ref('int_repeated_hour') }} as repeated on calls.call_key = repeated.row_key
),

records as not materialized (
    select
        records.*,
        records.connected_at + to_seconds(coalesce(repeated.later_s, 0)) as stamped_at
    from {{ ref('int_vendor_records') }} as records
    left join {{ ref('int_repeated_hour') }} as repeated on records.record_key = repeated.row_key
),

paired_records as (
    select records.*, pairs.call_key, pairs.match_method, pairs.is_ambiguous
    from records
    inner join {{ ref('int_pairs') }} as pairs on records.record_key = pairs.record_key
),

records_alone as (
    select records.*, continued.first_key, continued.talk_left_ms
    from records
    semi join days on records.vendor = days.vendor and records.day = days.day
    left join {{ ref('int_continued_records') }} as continued on records.record_key = continued.record_key
    where records.record_key in (select record_key from {{ ref('int_vendor_only_records') }})
),

ours as (
    select
        calls.call_key,
        calls.vendor,
        calls.day,
        records.match_method,
        records.is_ambiguous,
        calls.continues_key,
        if(calls.is_direction_stated, calls.direction, coalesce(records.direction, calls.direction)) as direction,
        if(
            calls.is_direction_stated,
            coalesce(calls.direction = records.direction, true),
            records.direction is not null
        ) as is_direction_sure,
        -- The vendor's caller is the one that was presented. Ours stands in where it shows none.
        coalesce(records.caller_e164, calls.caller_e164) as caller_e164,
        coalesce(calls.caller_text, records.caller_text) as caller_text,
        coalesce(calls.callee_e164, records.callee_e164) as callee_e164,
        calls.callee_text,
        -- Where the sides disagree, a look-up must find the call under either number.
        case
            when records.caller_e164 <> coalesce(calls.caller_e164, 0)
                then coalesce('+' || calls.caller_e164, calls.caller_text)
        end as other_caller,
        case
            when records.callee_e164 <> coalesce(calls.callee_e164, 0)
                then if(calls.callee_e164 is null, calls.callee_text, '+' || records.callee_e164)
        end as other_callee,
        coalesce(calls.lrn_e164, records.lrn_e164) as lrn_e164,
        if(records.lrn_e164 <> calls.lrn_e164, records.lrn_e164, null) as other_lrn_e164,
        calls.account,
        calls.trunk,
        calls.feed as own_feed,
        calls.call_id as own_call_id,
        calls.batch_id as own_batch_id,
        calls.line as own_line,
        calls.initiated_at + calls.later as own_initiated_at,
        calls.answered_at + calls.later as own_answered_at,
        calls.status as own_status,
        calls.outcome as own_outcome,
        calls.talk_ms as own_talk_ms,
        calls.extra as own_extra,
        records.record_key,
        records.record_id as vendor_record_id,
        records.batch_id as vendor_batch_id,
        records.line as vendor_line,
        records.stamped_at as vendor_connected_at,
        records.caller_e164 is not null as vendor_shows_caller,
        records.invoice_id as stated_invoice_id,
        records.duration_ms as vendor_duration_ms,
        records.billed_seconds as stated_seconds,
        records.charge as billed_amount,
        records.extra as vendor_extra
    from calls
    left join paired_records as records on calls.call_key = records.call_key
),

theirs as (
    select
        vendor,
        day,
        coalesce(direction, 'outbound') as direction,
        records_alone.direction is not null as is_direction_sure,
        first_key as continues_key,
        talk_left_ms,
        caller_e164,
        caller_text,
        callee_e164,
        callee_text,
        lrn_e164,
        record_key,
        record_id as vendor_record_id,
        batch_id as vendor_batch_id,
        line as vendor_line,
        stamped_at as vendor_connected_at,
        caller_e164 is not null as vendor_shows_caller,
        invoice_id as stated_invoice_id,
        duration_ms as vendor_duration_ms,
        billed_seconds as stated_seconds,
        charge as billed_amount,
        extra as vendor_extra
    from records_alone
)

select * from ours -- noqa: AM07
union all by name
select * from theirs
