{{ config(materialized='partitioned', meta={'scope': {'vendor': 'vendor', 'from': 'day', 'until': 'day'}}) }}

-- Two switches can log look-alike calls, so without an id only the rows of one feed can repeat each other.
with own_calls as (
    {{ repeated_rows(
        ref('stg_own_calls'), 'call_key', 'call_id',
        hashed=['initiated_at', 'callee_e164'],
        compared=[
            'if(call_id is null, feed, null)', 'part', 'direction', 'caller_e164', 'lower(caller_text)',
            'callee_e164', 'lower(callee_text)', 'initiated_at', 'answered_at', 'outcome', 'talk_ms', 'leg_id'
        ]
    ) }}
),

-- A reversal, or a fee with no seconds, shares its call's id without being a version of it.
vendor_records as (
    {{ repeated_rows(
        ref('stg_vendor_records'), 'record_key', 'record_id',
        hashed=['connected_at', 'callee_e164'],
        compared=[
            'call_id', 'invoice_id', 'part', 'caller_e164', 'lower(caller_text)', 'callee_e164',
            'lower(callee_text)', 'connected_at', 'duration_ms', 'billed_seconds', 'charge'
        ],
        id_names_one_row=true,
        is_correctable='coalesce(charge = 0 or charge > 0 and coalesce(duration_ms, billed_seconds, 1) > 0, true)',
        charge='charge',
        seconds='coalesce(billed_seconds * 1000::bigint, duration_ms)'
    ) }}
)

select * from own_calls
union all
select * from vendor_records
