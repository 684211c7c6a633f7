{{ config(meta={'scope': {'vendor': 'vendor'}}) }}

-- Matching reads these few columns, so that a change to a vendor's other settings matches no day again.
select vendor, currency, timezone, states_timezone, cycle_start_day from {{ ref('stg_vendors') }}
