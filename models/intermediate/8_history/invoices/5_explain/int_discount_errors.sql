select
    withheld.vendor,
    withheld.invoice_id,
    'usage' as line_type,
    'discount_withheld' as error_type,
    if(cycles.bundle_amount > 0, 'bundle', 'tier') as error_subtype,
    withheld.withheld_amount as amount,
    cycles.currency,
    -- Calls on the cycle's other days could have used up the bundle.
    withheld.has_no_records or withheld.period_start > cycles.period_start or withheld.period_end < cycles.period_end
    or cycles.tier_amount > 0 as rests_on_logs,
    withheld.lacks_charges as rests_on_prices,
    greatest(withheld.period_end, cycles.period_end) as rests_until,
    'The calls from ' || withheld.period_start || ' to ' || withheld.period_end || ' cost '
    || {{ as_text('round(withheld.list_amount, 4)') }} || ' at the deck''s rates, and the contract''s '
    || concat_ws(' and ', if(cycles.bundle_amount > 0, 'bundles', null), if(cycles.tier_amount > 0, 'tiers', null))
    || ' take off ' || {{ as_text('round(withheld.discount_amount, 4)') }} || ', but they are billed at '
    || {{ as_text('round(withheld.billed_amount, 4)') }} || ' after credits and other claims.' as explanation,
    explanation as evidence,
    withheld.file,
    withheld.line,
    withheld.invoice_id || ' discount' as subject
from {{ ref('int_withheld_discounts') }} as withheld
inner join {{ ref('int_cycle_costs') }} as cycles
    on withheld.vendor = cycles.vendor and withheld.billing_cycle = cycles.billing_cycle
