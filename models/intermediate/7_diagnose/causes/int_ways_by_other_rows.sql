-- The vendor may have used another row: `other_rows` take the place of one `layer` of the contract's price.
with mispriced as not materialized (
    select * from {{ ref('int_mispriced_calls') }}
),

deck_rows as not materialized (
    select * from {{ ref('int_rates_to_try') }}
),

own_starts as not materialized (
    select * from deck_rows
    where is_own_start
),

-- A ported number has two: the one dialled and its routing number.
other_numbers as (
    select
        deck_rows.record_key,
        0 as precedence,
        'wrong_rate' as error_type,
        'lrn' as error_subtype,
        'rated on '
        || if(other_lrn_e164 is null, 'the ' || other_number_is, 'another routing')
        || ' number' as practice,
        deck_rows.source || ', by the ' || other_number_is || ' number +' || other_e164
        || if(other_lrn_e164 is null, '', ' on the vendor''s CDR, where our log has +' || lrn_e164) as rate_explanation,
        '' as layer,
        deck_rows.all_steps as other_rows
    from deck_rows
    inner join mispriced on deck_rows.record_key = mispriced.record_key
    inner join own_starts as own on deck_rows.record_key = own.record_key and deck_rows.layer = own.layer
    where
        deck_rows.fits = 'other_number'
        and deck_rows.is_in_force
        and not deck_rows.is_other_direction
        and own.layer = ''
        and deck_rows.awaited_rate_key is null and deck_rows.only_when in ('', own.only_when)
        and deck_rows.origin_prefix in ('', own.origin_prefix) and deck_rows.time_band in ('', own.time_band)
    qualify row_number() over (
        partition by deck_rows.record_key
        order by
            deck_rows.priority desc, deck_rows.only_when desc, length(deck_rows.prefix) desc,
            deck_rows.interstate_units desc, deck_rows.source asc
    ) = 1
),

-- How each other row differs from the row that the contract gives for the same layer.
compared_rows as (
    select
        other.*,
        case
            when other.fits = 'country'
                then
                    if(
                        other.is_in_force and not other.is_other_direction and other.layer = '',
                        'wrong_destination',
                        null
                    )
            when other.rate_key = own.awaited_rate_key then 'without_notice'
            when other.is_other_direction then if(other.is_in_force, 'wrong_direction', null)
            when other.rate_key = own.rate_key and not own.has_later_rows then null
            when other.is_early then 'early_deck'
            when not other.is_in_force then 'stale_deck'
            when (other.priority, other.only_when) <> (own.priority, own.only_when) then 'other_deck'
            when own.rate_key is null and other.only_when <> '' then 'other_deck'
            when other.prefix <> own.prefix then 'wrong_destination'
            when other.origin_prefix <> coalesce(own.origin_prefix, '') then 'origin'
            when other.time_band <> coalesce(own.time_band, '') then 'time_band'
            when other.rate_key = own.rate_key and other.time_band <> '' then 'time_band'
            when own.rate_key is null then 'other_deck'
        end as difference,
        other.prefix = own.prefix as is_same_prefix,
        -- A table's snapshots are numbered as they come, and a finding's id must not depend on that.
        regexp_replace(other.deck_file, '_0\d{5}\.parquet$', '') as deck_name
    from deck_rows as other
    left join own_starts as own on other.record_key = own.record_key and other.layer = own.layer
    where other.fits <> 'other_number' and other.is_first_step and other.awaited_rate_key is null
),

other_deck_rows as (
    select
        record_key,
        case
            when difference in ('without_notice', 'origin', 'time_band', 'other_deck') then 3
            when difference = 'wrong_destination' then if(fits = 'country', 10, 6)
            when difference = 'wrong_direction' then 7
            when is_same_prefix then 4
            else 5
        end as precedence,
        case
            when difference in ('without_notice', 'early_deck', 'stale_deck') then 'wrong_deck'
            when difference = 'origin' or layer <> '' then 'wrong_surcharge'
            else 'wrong_rate'
        end as error_type,
        if(error_type = 'wrong_surcharge' and difference <> 'origin', 'other_row', difference) as error_subtype,
        case difference
            when 'early_deck' then 'billed by ' || deck_name || ' before it took effect'
            when 'stale_deck' then 'billed by ' || deck_name || ' after it was replaced'
            when 'without_notice' then 'billed by ' || deck_name || ' before its notice had run'
            when 'wrong_destination' then if(fits = 'country', 'billed at the rate of another destination', null)
            when 'other_deck' then 'billed by ' || deck_name || ', which does not apply to them'
        end as practice,
        source || case difference
            when 'early_deck' then ', which was not yet in force'
            when 'stale_deck' then ', which was no longer in force'
            when 'without_notice' then ', an increase whose notice had not run'
            when 'origin'
                then ', which is for ' || case origin_prefix
                    when '' then 'other callers'
                    when 'invalid' then 'invalid caller ids'
                    else 'callers from ' || coalesce(origin, '+' || origin_prefix)
                end
            when 'time_band' then ', which is for ' || if(time_band = '', 'other hours', 'the band ' || time_band)
            when 'wrong_direction' then ', which is for ' || direction || ' calls'
            when 'other_deck' then if(only_when = '', ', which another deck outranks', ', which is for ' || only_when)
            else if(fits = 'country', ', which is for other numbers', '')
        end as rate_explanation,
        layer,
        all_steps as other_rows,
        if(difference = 'early_deck', effective_from, null) as used_from,
        if(difference = 'stale_deck', effective_to, null) as used_until,
        effective_from < '1901-01-01' as used_row_is_undated
    from compared_rows
    where difference is not null
)

select * from other_numbers -- noqa: AM07
union all by name
select * from other_deck_rows
