-- Facts that leave a call's price open: a deck that we lack or could not read, or a call that could take another rate.
with mispriced as (
    select
        differences.claim_key,
        differences.error_type,
        differences.error_subtype,
        overcharges.*,
        causes.used_row_is_undated,
        rates.is_contradicted,
        rates.is_date_unknown,
        rates.maybe_dropped_at,
        differences.are_logs_confirmed,
        if(
            overcharges.rates_on_lrn, coalesce(overcharges.lrn_e164, overcharges.callee_e164), overcharges.callee_e164
        )::varchar
            as rated_digits
    from {{ ref('int_overcharges_to_diagnose') }} as overcharges
    inner join {{ ref('int_differences') }} as differences on overcharges.record_key = differences.record_key
    inner join {{ ref('int_pricing_causes') }} as causes
        on differences.record_key = causes.record_key and differences.error_type = causes.error_type
    left join {{ ref('int_rate_facts') }} as rates on overcharges.record_key = rates.record_key
    where differences.layer = 'price'
),

in_unread_decks as (
    select mispriced.claim_key, unread.doubt_type, unread.trait, unread.seen
    from mispriced
    inner join {{ ref('int_feed_doubts') }} as unread
        on
            mispriced.vendor = unread.vendor and unread.doubt_type in ('unread_deck', 'unclear_rate')
            and mispriced.vendor_connected_at >= unread.from_at and mispriced.vendor_connected_at < unread.until_at
),

-- A rejected row matters if its prefix is as long as the prefix that was used, or could not be read.
in_rejected_rows as (
    select cdrs.claim_key, rejected.doubt_type, rejected.trait, rejected.seen
    from (
        select *, left(rated_digits, unnest([0] || range(length(prefix), length(rated_digits) + 1))) as leading_digits
        from mispriced
        where
            vendor in (
                select vendor from {{ ref('int_feed_doubts') }}
                where doubt_type = 'refused_rate'
            )
    ) as cdrs
    inner join {{ ref('int_feed_doubts') }} as rejected
        on cdrs.vendor = rejected.vendor and cdrs.leading_digits = rejected.prefix
    where cdrs.vendor_connected_at >= rejected.from_at
),

with_unclear_rates as (
    select
        claim_key,
        'unclear_rate' as doubt_type,
        null as trait,
        case
            when is_date_unknown or error_subtype = 'stale_deck' and used_row_is_undated
                then
                    'The decks do not show which rate for prefix '
                    || prefix
                    || ' is newer. Map effective_from or notified_on'
            when is_contradicted
                then
                    'One deck gives prefix '
                    || prefix
                    || ' two rates from the same date. Map the column that tells them apart'
            when vendor_connected_at >= maybe_dropped_at
                then
                    'A newer deck leaves out prefix '
                    || prefix
                    || '. Set deck_update to replace or amend on the deck''s feed'
        end as seen
    from mispriced
    where seen is not null
),

with_unclear_calls as (
    select
        claim_key,
        'unclear_call' as doubt_type,
        null as trait,
        case
            when other_lrn_e164 is not null and rates_on_lrn is not false then 'The CDR gives another LRN than our log'
            when rates_on_lrn and not day_shows_lrns and error_type = 'wrong_rate'
                then 'The vendor rates on the LRN, and neither the CDRs nor our log give the LRN'
            when
                match_method = 'call_id' and other_callee like '+%'
                and right(other_callee, 7) <> right(callee_e164::varchar, 7)
                then 'The CDR has our call''s id and another called number'
            when error_subtype = 'wrong_direction' and not is_direction_sure
                then 'The charge is for the other direction, and the files do not show which way the call went'
            when
                not vendor_shows_caller and not are_logs_confirmed
                and (error_type = 'wrong_jurisdiction' or error_subtype = 'origin')
                then 'The CDR shows no caller, and is charged as for another caller than our log has'
        end as seen
    from mispriced
    where seen is not null
),

unstated_terms as (
    select
        vendor,
        pool,
        if(
            bool_or(layer = 'increments'),
            'Neither the settings nor the deck state the vendor''s increments',
            'The settings do not state the vendor''s decimals and rounding'
        ) as seen
    from {{ ref('int_differences') }}
    where layer in ('increments', 'rounding')
    group by vendor, pool
),

-- Scattered prices with no proof wait for these terms too, and are asked about afterwards.
with_unstated_terms as (
    select differences.claim_key, 'term_not_stated' as doubt_type, null as trait, unstated_terms.seen
    from {{ ref('int_differences') }} as differences
    inner join unstated_terms on differences.vendor = unstated_terms.vendor and differences.pool = unstated_terms.pool
    inner join {{ ref('int_call_proofs') }} as proofs on differences.claim_key = proofs.claim_key
    where differences.difference = 'price' and proofs.proof is null and proofs.pattern is null
)

select * from in_unread_decks
union all
select * from in_rejected_rows
union all
select * from with_unclear_rates
union all
select * from with_unclear_calls
union all
select * from with_unstated_terms
