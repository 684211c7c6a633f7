{% set finest_share_of_charge = 0.02 %}

-- A way is the contract's price with one thing changed: `other_rows` take the place of one `layer`, or a term is
-- `ignored`, or the jurisdiction or the increments differ. The lowest precedence is tried first.
with mispriced as materialized (
    select
        overcharges.*,
        terms.starts_on as terms_from,
        if(terms.rates_on_lrn, coalesce(lrn_e164, callee_e164), callee_e164) as rated_e164,
        coalesce(other_lrn_e164, if(terms.rates_on_lrn, callee_e164, lrn_e164)) as other_e164,
        if(terms.rates_on_lrn and other_lrn_e164 is null, 'dialled', 'routing') as other_number_is
    from {{ ref('int_overcharges_to_diagnose') }} as overcharges
    inner join {{ ref('stg_terms') }} as terms
        on
            overcharges.vendor = terms.vendor and overcharges.vendor_date >= terms.starts_on
            and overcharges.vendor_date < terms.ends_before
    where overcharges.pricing_amount > 0
),

numbers as materialized (
    select record_key, vendor, is_other_number, left(digits, unnest(range(1, length(digits) + 1))) as prefix
    from (
        select record_key, vendor, coalesce(rated_e164::varchar, callee_text) as digits, false as is_other_number
        from mispriced
        union all
        select record_key, vendor, other_e164::varchar as digits, true as is_other_number from mispriced
        where other_e164 <> rated_e164
    ) as both_numbers
),

-- Every version of every row that could price one of these numbers. The steps of a rate go together.
rates as materialized (
    select
        rates.*,
        list({{ whole_call('rates.rate_key') }}) over version as all_steps,
        rates.from_s = min(rates.from_s) over version as is_first_step,
        'the rate for ' || rates.prefix || ' on ' || {{ deck_place('deck_file', 'deck_sheet', 'deck_line') }} as source
    from {{ ref('int_rates', days='all') }} as rates
    semi join (select vendor, prefix from numbers union select vendor, prefix from {{ ref('int_country_rates') }}) as wanted
        on rates.vendor = wanted.vendor and rates.prefix = wanted.prefix
    window version as (
        partition by
            rates.vendor, layer, priority, only_when, direction, rates.prefix, origin_prefix, time_band, effective_from,
            awaited_rate_key is null
    )
),

deck_rows as materialized (
    select
        numbers.record_key,
        numbers.is_other_number,
        rates.*,
        mispriced.vendor_connected_at >= rates.effective_from
        and mispriced.vendor_connected_at < rates.effective_to as is_in_force,
        rates.effective_from > mispriced.vendor_connected_at as is_early,
        rates.direction not in (mispriced.direction, 'short_code') as is_other_direction,
        list_filter(
            coalesce(mispriced.chosen_rates, [{{ whole_call('mispriced.rate_key') }}]),
            lambda chosen: chosen.rate_key = rates.rate_key
            -- A day that was archived before prices had keys may cite a later deck's copy of this row.
            or mispriced.price_key is null and is_in_force and not is_other_direction and rates.prefix = mispriced.prefix
            and {{ rate_for('mispriced.jurisdiction', 'rates') }} = mispriced.rate_units
        ) as uses
    from numbers
    inner join rates on numbers.vendor = rates.vendor and numbers.prefix = rates.prefix
    inner join mispriced on numbers.record_key = mispriced.record_key
    where rates.direction <> 'short_code' or mispriced.rated_e164 is null
),

own_rows as materialized (
    select
        record_key,
        rate_key,
        layer,
        used.band_from_ms,
        used.band_until_ms,
        row_number() over (partition by record_key, layer order by used.band_from_ms, from_s, rate_key) = 1 as is_start,
        count(*) over (partition by record_key, layer) > 1 as has_later_rows
    from (
        select record_key, rate_key, layer, from_s, unnest(uses) as used from deck_rows
        where not is_other_number
    ) as uses
),

own_starts as (
    select own_rows.record_key, own_rows.has_later_rows, rates.*
    from own_rows
    inner join rates on own_rows.rate_key = rates.rate_key
    where own_rows.is_start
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
    inner join rates as listed on coalesce(own.awaited_rate_key, own.rate_key) = listed.rate_key
    cross join (select unnest(['interstate', 'intrastate', 'indeterminate']) as jurisdiction) as other
    where
        own.layer = '' and {{ rate_for('other.jurisdiction', 'listed') }} > {{ rate_for('mispriced.jurisdiction', 'own') }}
        and {{ rate_for('other.jurisdiction', 'listed') }} <> {{ rate_for('mispriced.jurisdiction', 'listed') }}
),

-- A ported number has two: the one dialled and its routing number.
other_numbers as (
    select
        deck_rows.record_key,
        0 as precedence,
        'wrong_rate' as error_type,
        'lrn' as error_subtype,
        'rated on ' || if(other_lrn_e164 is null, 'the ' || other_number_is, 'another routing') || ' number' as practice,
        deck_rows.source || ', by the ' || other_number_is || ' number +' || other_e164
        || if(other_lrn_e164 is null, '', ' on the vendor''s CDR, where our log has +' || lrn_e164) as rate_explanation,
        '' as layer,
        deck_rows.all_steps as other_rows
    from deck_rows
    inner join mispriced on deck_rows.record_key = mispriced.record_key
    inner join own_starts as own on deck_rows.record_key = own.record_key and deck_rows.layer = own.layer
    where
        deck_rows.is_other_number and deck_rows.is_in_force and not deck_rows.is_other_direction and own.layer = ''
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
        other.prefix = own.prefix as is_same_prefix
    from deck_rows as other
    left join own_starts as own on other.record_key = own.record_key and other.layer = own.layer
    where not other.is_other_number and other.is_first_step and other.awaited_rate_key is null
),

other_deck_rows as (
    select
        record_key,
        case
            when difference in ('without_notice', 'origin', 'time_band', 'other_deck') then 3
            when difference = 'wrong_destination' then 6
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
            when 'early_deck' then 'billed by ' || deck_file || ' before it took effect'
            when 'stale_deck' then 'billed by ' || deck_file || ' after it was replaced'
            when 'without_notice' then 'billed by ' || deck_file || ' before its notice had run'
            when 'other_deck' then 'billed by ' || deck_file || ', which does not apply to them'
        end as practice,
        source || case difference
            when 'early_deck' then ', which was not yet in force'
            when 'stale_deck' then ', which was no longer in force'
            when 'without_notice' then ', an increase whose notice had not run'
            when 'origin' then ', which is for ' || case origin_prefix
                when '' then 'other callers'
                when 'invalid' then 'invalid caller ids'
                else 'callers from ' || coalesce(origin, '+' || origin_prefix)
            end
            when 'time_band' then ', which is for ' || if(time_band = '', 'other hours', 'the band ' || time_band)
            when 'wrong_direction' then ', which is for ' || direction || ' calls'
            when 'other_deck' then if(only_when = '', ', which another deck outranks', ', which is for ' || only_when)
            else ''
        end as rate_explanation,
        layer,
        all_steps as other_rows,
        if(difference = 'early_deck', effective_from, null) as used_from,
        if(difference = 'stale_deck', effective_to, null) as used_until,
        effective_from < '1901-01-01' as used_row_is_undated
    from compared_rows
    where difference is not null
),

-- A charge of only a few of the last decimal's units fits many rates.
other_destinations as (
    select
        mispriced.record_key,
        10 as precedence,
        'wrong_rate' as error_type,
        'wrong_destination' as error_subtype,
        'billed at the rate of another destination' as practice,
        rates.source || ', which is for other numbers' as rate_explanation,
        '' as layer,
        rates.all_steps as other_rows
    from mispriced
    inner join {{ ref('int_country_rates') }} as country
        on
            mispriced.vendor = country.vendor and mispriced.day = country.day and mispriced.direction = country.direction
            and starts_with(mispriced.prefix, country.code)
    inner join rates on country.rate_key = rates.rate_key
    where
        not starts_with(mispriced.rated_e164::varchar, rates.prefix)
        and 10 ** -mispriced.kind_decimals <= {{ finest_share_of_charge }} * mispriced.net_amount::double
),

one_step_throughout as (
    select
        own_rows.record_key,
        3 as precedence,
        'wrong_rate' as error_type,
        'rate_step' as error_subtype,
        rates.source || ' for the whole call, though the deck has steps' as rate_explanation,
        own_rows.layer,
        [{{ whole_call('rates.rate_key') }}] as other_rows
    from own_rows
    inner join rates on own_rows.rate_key = rates.rate_key
    where own_rows.has_later_rows and len(rates.all_steps) > 1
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
        'increments of ' || billed_as || ' give. The contract has ' || agreed_as || if(own.layer = '', '', ' for ' || own.source)
            as rate_explanation,
        own.layer as timed_layer,
        increments.first_s,
        increments.next_s,
        if(own.layer = '', {{ billable_seconds('coalesce(vendor_duration_ms, own_talk_ms)', 'first_s', 'next_s') }}, null)
            as seconds
    from own_starts as own
    inner join mispriced on own.record_key = mispriced.record_key
    cross join {{ ref('common_increments') }} as increments
    where
        increments.first_s <= 60 and case
            when own.layer <> '' then own.first_increment_s is not null
            else (mispriced.stated_seconds is null or mispriced.next_increment_s = 0)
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
    where later.is_in_force and not later.is_other_number and later.awaited_rate_key is null
    group by own.record_key
),

ways as materialized (
    select
        ways.* replace (coalesce(ways.jurisdiction, mispriced.jurisdiction) as jurisdiction),
        hash(ways) as class_key,
        mispriced.vendor as tariff,
        mispriced.terms_from,
        mispriced.marked_fee_units
    from (
        select record_key, 0 as precedence from mispriced -- The contract's own price, which has no error_type.
        union by name
        select * from other_jurisdictions
        union by name
        select * from other_numbers
        union by name
        select * from other_deck_rows
        union by name
        select * from other_destinations
        union by name
        select * from one_step_throughout
        union by name
        select * from ignored_terms
        union by name
        select * exclude (billed_as, agreed_as) from other_increments
        union by name
        select * from split_at_bands
    ) as ways
    inner join mispriced on ways.record_key = mispriced.record_key
),

choices as (
    select ways.class_key, ways.ignored, ways.timed_layer, ways.first_s, ways.next_s, own_rows.rate_key, band_from_ms, band_until_ms
    from ways
    inner join own_rows on ways.record_key = own_rows.record_key and ways.layer is distinct from own_rows.layer
    union all by name
    select class_key, unnest(other_rows, recursive := true) from ways
),

chosen as (
    select
        rates.* replace (
            {% for price in ['international', 'interstate', 'intrastate', 'indeterminate', 'fee', 'minimum'] %}
                if(ignored = 'discount' and percent < 0, {{ without_percent(price ~ '_units') }}, {{ price }}_units) as {{ price }}_units,
            {% endfor %}
            {% for price, term in [('first_rate', 'first_increment'), ('maximum', 'maximum_charge')] %}
                case
                    when ignored = 'discount' and percent < 0 then {{ without_percent(price ~ '_units') }}
                    when ignored is distinct from '{{ term }}' then {{ price }}_units
                end as {{ price }}_units,
            {% endfor %}
            if(timed_layer = layer, first_s, first_increment_s) as first_increment_s,
            if(timed_layer = layer, next_s, next_increment_s) as next_increment_s
        ),
        choices.class_key,
        choices.band_from_ms,
        choices.band_until_ms
    from choices
    inner join rates on choices.rate_key = rates.rate_key
),

priced as (
    select
        ways.* exclude (marked_fee_units),
        prices.* exclude (class_key) replace (if(ways.ignored = 'maximum_charge', null, prices.maximum_units) as maximum_units),
        coalesce(ways.seconds, mispriced.priced_seconds) as used_seconds,
        coalesce(mispriced.priced_timed_seconds, mispriced.priced_seconds) as timed_seconds,
        mispriced.kind_decimals,
        mispriced.kind_rounding
    from ({{ prices('ways', 'chosen') }}) as prices
    inner join ways on prices.class_key = ways.class_key
    inner join mispriced on ways.record_key = mispriced.record_key
),

charged as (
    select *, {{ charge_ticks('used_seconds') }} as ticks from priced
)

-- One line of a deck can list several origins, and so give the same way more than once.
select distinct
    record_key,
    precedence,
    error_type,
    error_subtype,
    practice,
    rate_explanation,
    coalesce(shown_units, rate_units) as used_units,
    used_from,
    used_until,
    used_row_is_undated,
    coalesce(is_split, false) as is_split_at_bands,
    ticks,
    {{ rounded_charge('ticks', 'kind_decimals', "if(has_rounding, rounding, 'down')") }} as least_charge,
    {{ rounded_charge('ticks', 'kind_decimals', 'kind_rounding') }} as most_charge
from charged
