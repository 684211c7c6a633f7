{% set telling_share = 0.5 %}  {# CDRs are missing if our calls with no CDR are worth this much of the difference, #}
{% set usual_unbilled_share = 0.01 %}  {# or more than the few calls that every vendor leaves unbilled. #}

with invoices as (
    select
        *,
        -- Usage may be below CDRs at list price by the discount. Or it may be at list price, above CDRs that show the
        -- discount, if a credit line gives the discount.
        usage_amount - records_amount as over_records,
        case
            when abs(over_records) < usage_tolerance then 0
            when over_records < 0 then least(-over_records, discount_amount - discount_in_records)
            else -least(over_records, discount_in_records, greatest(credit_amount, 0))
        end as discount_in_usage,
        over_records + discount_in_usage as difference,
        if(len(listed_fee_prices) > 0, listed_fees, 0) as agreed_fees
    from {{ ref('int_invoice_detail') }}
    where not is_replaced and not has_no_records and (usage_lines > 0 or vendor_records > 0)
),

repeats as (
    select later.vendor, later.invoice_id, arg_max(earlier.invoice_id, earlier.issue_order) as earlier_id
    from {{ ref('int_usage_periods') }} as later
    inner join {{ ref('int_usage_periods') }} as earlier
        on
            later.vendor = earlier.vendor and later.issue_order > earlier.issue_order
            and {{ periods_overlap('later', 'earlier') }}
    group by all
),

-- A vendor may bill CDRs late, so its invoices are set against its CDRs as one running balance.
running as (
    select
        *,
        -- Less than a cent a line is rounding, and neither adds to the balance nor takes from it.
        if(abs(difference) < usage_tolerance, 0, difference) as balance,
        sum(balance) over (partition by vendor order by issue_order) as running_balance
    from invoices
),

-- An invoice takes what earlier ones left, so it is over only by how far it lifts the running balance to a new high.
taken as (
    select
        *,
        greatest(running_balance - greatest(max(running_balance) over earlier, 0), 0) as unbacked,
        greatest(balance, 0) - unbacked as taken_amount,
        coalesce(sum(greatest(-balance, 0)) over earlier, 0) as left_earlier
    from running
    window earlier as (partition by vendor order by issue_order rows between unbounded preceding and 1 preceding)
),

settled as (
    select
        *,
        -- What was left first is taken first.
        taken_amount - least(
            greatest(-balance, 0), greatest(sum(taken_amount) over same_vendor - left_earlier, 0)
        ) as moved_amount,
        difference - moved_amount as remainder,
        if(moved_amount = 0, usage_tolerance, sum(usage_tolerance) filter (where balance <> 0) over same_vendor)
            as tolerance
    from taken
    window same_vendor as (partition by vendor)
),

-- An invoice may rightly be over by the fees that its CDRs list, by calls of ours that they lack, and by what takes
-- it up to a commitment. None of that is an error, so no release can claim it.
backed as (
    select
        *,
        if(remainder >= tolerance, remainder, 0) as over_amount,
        least(over_amount, agreed_fees) as fees_amount,
        over_amount - fees_amount as left_amount,
        shortfall is not null or left_amount >= tolerance and (
            unbilled_amount >= {{ telling_share }} * left_amount
            or unbilled_amount >= greatest({{ usual_unbilled_share }} * records_amount, tolerance)
        ) as lacks_records,
        case
            when not lacks_records then 0
            when left_amount <= unbilled_amount + {{ percent_of('unbilled_amount', 'count_tolerance_percent') }}
                then left_amount
            else unbilled_amount
        end as own_calls_amount,
        if(
            over_commitment is null or bills_shortfall,
            0,
            least(greatest(left_amount - own_calls_amount - over_commitment, 0), left_amount - own_calls_amount)
        ) as top_up_amount,
        remainder - fees_amount - own_calls_amount - top_up_amount as unbacked_amount
    from settled
)

select
    backed.*,
    -- Until the vendor's CDRs are all here, our own priced calls stand in for the missing ones.
    if(backed.shortfall is null, backed.own_calls_amount, backed.unbilled_amount) as own_traffic_amount,
    if(backed.unbacked_amount >= backed.tolerance, backed.unbacked_amount, 0) as excess_amount,
    if(backed.unbacked_amount <= -backed.tolerance, -backed.unbacked_amount, 0) as uninvoiced_amount,
    if(abs(backed.unbacked_amount) < backed.tolerance, backed.unbacked_amount, 0) as rounding_amount,
    repeats.earlier_id as overlaps_invoice_id
from backed
left join repeats on backed.vendor = repeats.vendor and backed.invoice_id = repeats.invoice_id
