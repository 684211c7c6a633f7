{{ config(materialized='view') }}

with costed_dates as (
    select distinct vendor, effective_from from {{ ref('int_rate_change_costs') }}
)

select
    changes.change_key,
    changes.vendor,
    changes.direction,
    changes.prefix,
    changes.destination,
    nullif(changes.origin_prefix, '') as origin_prefix,
    nullif(changes.time_band, '') as time_band,
    changes.from_s as from_second,
    nullif(changes.layer, '') as added_by,
    nullif(changes.only_when, '') as only_when,
    changes.effective_from,
    changes.change,
    changes.is_removed as is_code_deleted,
    vendors.currency,
    {{ rate_of('changes.old_units') }} as old_rate,
    {{ rate_of('changes.new_units') }} as new_rate,
    changes.old_increments,
    changes.new_increments,
    changes.notified_on,
    changes.is_short_notice,
    changes.notice_ends_at,
    case
        when costed_dates.vendor is not null and changes.direction = 'outbound' and changes.only_when = ''
            then coalesce(costs.monthly_cost_change, 0)
    end::decimal(18, 2) as monthly_cost_change,
    changes.deck_file,
    changes.old_rate_key,
    changes.new_rate_key
from {{ ref('int_rate_changes') }} as changes
inner join {{ ref('stg_billing_calendars') }} as vendors on changes.vendor = vendors.vendor
left join costed_dates on changes.vendor = costed_dates.vendor and changes.effective_from = costed_dates.effective_from
left join {{ ref('int_rate_change_costs') }} as costs on changes.change_key = costs.change_key
