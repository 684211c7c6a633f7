-- The vendor may have used the right rows, with another jurisdiction, step, increment or term.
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

other_jurisdictions as (
    select
        own.record_key,
        if(other.jurisdiction = 'indeterminate', 2, 1) as precedence,
        'wrong_jurisdiction' as error_type,
        'billed as ' || other.jurisdiction || ', not ' || mispriced.jurisdiction as practice,
        'the ' || other.jurisdiction || ' rate' as rate_explanation,
        other.jurisdiction,
        if(own.awaited_rate_key is null, null, '') as layer,
        if(own.awaited_rate_key is null, null, listed.all_steps) as other_rows
    from own_starts as own
    inner join mispriced on own.record_key = mispriced.record_key
    inner join deck_rows as listed
        on own.record_key = listed.record_key and coalesce(own.awaited_rate_key, own.rate_key) = listed.rate_key
    cross join (select unnest(['interstate', 'intrastate', 'indeterminate']) as jurisdiction) as other
    where
        own.layer = ''
        and {{ rate_for('other.jurisdiction', 'listed') }} > {{ rate_for('mispriced.jurisdiction', 'own') }}
        and {{ rate_for('other.jurisdiction', 'listed') }} <> {{ rate_for('mispriced.jurisdiction', 'listed') }}
),

one_step_throughout as (
    select
        record_key,
        3 as precedence,
        'wrong_rate' as error_type,
        'rate_step' as error_subtype,
        source || ' for the whole call, though the deck has steps' as rate_explanation,
        layer,
        [{{ whole_call('rate_key') }}] as other_rows
    from deck_rows
    where len(uses) > 0 and len(all_steps) > 1
),

ignored_terms as (
    select
        own.record_key,
        3 as precedence,
        'wrong_rate' as error_type,
        terms.ignored as error_subtype,
        terms.ignored,
        case terms.ignored
            when 'first_increment' then 'which is the rate after the first ' || mispriced.first_increment_s || ' s'
            when 'discount' then 'the listed rate without the discount of ' || {{ as_figure('-own.percent') }} || '%'
            else 'the rate without the maximum charge for a call'
        end as rate_explanation
    from own_starts as own
    inner join mispriced on own.record_key = mispriced.record_key
    cross join (select unnest(['first_increment', 'discount', 'maximum_charge']) as ignored) as terms
    where case terms.ignored
        when 'first_increment' then own.first_rate_units < {{ rate_for('mispriced.jurisdiction', 'own') }}
        when 'discount' then own.percent < 0
        else coalesce(own.maximum_units, mispriced.maximum_units) is not null
    end
),

-- A wrong increment shows only in the charge where a CDR gives no billed seconds, or none for this layer.
other_increments as (
    select
        own.record_key,
        8 + if(increments.first_s = increments.next_s, 0, 1) as precedence,
        'wrong_increment' as error_type,
        'in_charge' as error_subtype,
        increments.first_s || '/' || increments.next_s as billed_as,
        case
            when own.layer = '' then mispriced.first_increment_s || '/' || mispriced.next_increment_s
            else own.first_increment_s || '/' || own.next_increment_s
        end as agreed_as,
        'billed ' || billed_as || ', not ' || agreed_as as practice,
        'increments of '
        || billed_as
        || ' give. The contract has '
        || agreed_as
        || if(own.layer = '', '', ' for ' || own.source)
            as rate_explanation,
        own.layer as timed_layer,
        increments.first_s,
        increments.next_s,
        if(
            own.layer = '',
            {{ billable_seconds('coalesce(vendor_duration_ms, own_talk_ms)', 'first_s', 'next_s') }},
            null
        )
            as seconds
    from own_starts as own
    inner join mispriced on own.record_key = mispriced.record_key
    cross join {{ ref('common_increments') }} as increments
    where
        increments.first_s <= 60 and case
            when own.layer <> '' then own.first_increment_s is not null
            else
                (mispriced.stated_seconds is null or mispriced.next_increment_s = 0)
                and seconds > if(mispriced.next_increment_s = 0, mispriced.first_increment_s, mispriced.priced_seconds)
        end
),

-- The contract prices the whole call in the band where it began, and the vendor prices each band apart.
split_at_bands as (
    select
        own.record_key,
        2 as precedence,
        'wrong_rate' as error_type,
        'time_band' as error_subtype,
        'the next time band''s rate, after the first ' || any_value(own.later_bands[1].from_ms) // 1000 || ' s'
            as rate_explanation,
        true as is_split,
        arg_min({{ rate_for('own.jurisdiction', 'later') }}, own.band.from_ms) as shown_units,
        '' as layer,
        list({ 'rate_key': later.rate_key, 'band_from_ms': own.band.from_ms, 'band_until_ms': null::bigint })
        || any_value(own.all_steps) as other_rows
    from (
        select own_starts.*, mispriced.jurisdiction, mispriced.later_bands, unnest(mispriced.later_bands) as band
        from own_starts
        inner join mispriced on own_starts.record_key = mispriced.record_key
        where own_starts.layer = '' and mispriced.splits_at_bands is not true
    ) as own
    inner join deck_rows as later
        on
            own.record_key = later.record_key and own.prefix = later.prefix and own.band.time_band = later.time_band
            and (own.layer, own.priority, own.only_when, own.direction, own.origin_prefix)
            = (later.layer, later.priority, later.only_when, later.direction, later.origin_prefix)
    where later.is_in_force and later.fits = 'rated' and later.awaited_rate_key is null
    group by own.record_key
)

select * from other_jurisdictions -- noqa: AM07
union all by name
select * from one_step_throughout
union all by name
select * from ignored_terms
union all by name
select * exclude (billed_as, agreed_as) from other_increments
union all by name
select * from split_at_bands
