{{ config(materialized='view') }}

-- Cycles and terms go by the vendor's timestamp, or by ours for a call that it did not list.
-- Rates and time bands go by when the call connected, which is earlier where that timestamp is the hang-up.
with calls as (
    select
        calls.*,
        calls.vendor as tariff,
        coalesce(calls.vendor_connected_at, calls.own_answered_at, calls.own_initiated_at) as stamped_at,
        case
            when hang_ups.vendor is null or calls.record_key is null then stamped_at
            else stamped_at - to_milliseconds(
                coalesce(calls.vendor_duration_ms, calls.own_talk_ms, calls.stated_seconds * 1000, 0)
            )
        end as rated_at,
        -- An unanswered call that the vendor does not list costs nothing, and needs no rate.
        case
            when calls.record_key is not null or calls.own_outcome = 'answered'
                then greatest(calls.vendor_duration_ms, calls.own_talk_ms, calls.stated_seconds * 1000, 0)
        end as longest_ms
    from {{ ref('int_calls') }} as calls
    left join (
        select distinct vendor, day from {{ ref('int_clocks') }}
        where talk_factor = 1
    ) as hang_ups on calls.day = hang_ups.day and calls.vendor = hang_ups.vendor
),

classed as (
    {{ with_rate_class('calls', ref('int_vendor_calendar')) }}
)

select * from classed
