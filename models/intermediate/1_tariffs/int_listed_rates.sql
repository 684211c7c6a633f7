with codes as (
    select * from {{ ref('int_destination_codes') }}
),

standing as (
    select
        rates.* exclude (
            feed, is_code, is_deleted, is_dated, notified_on, effective_from, effective_to, prefix_key, line_key
        ),
        deck_rows.* exclude (rate_key)
    from {{ ref('stg_rates') }} as rates
    inner join {{ ref('int_deck_rows') }} as deck_rows on rates.rate_key = deck_rows.rate_key
    where not rates.is_code
),

-- A row with a name and no prefix stands for each code of that name, for as long as both are in force.
with_prefixes as (
    select
        standing.* replace (
            coalesce(standing.prefix, codes.prefix) as prefix,
            greatest(standing.opening, codes.opening) as opening,
            least(standing.closing, codes.closing) as closing,
            least(standing.maybe_dropped_at, codes.maybe_dropped_at) as maybe_dropped_at,
            standing.is_date_unknown or codes.is_date_unknown is true as is_date_unknown,
            standing.is_in_first_deck and codes.is_in_first_deck is not false as is_in_first_deck
        ),
        codes.code_key
    from standing
    left join codes
        on
            standing.vendor = codes.vendor
            and if(standing.prefix is null, {{ plain_name('standing.destination') }}, null) = codes.name
    where coalesce(standing.prefix, codes.prefix) is not null
),

-- An origin that no code list has, such as Rest of world, could be any caller.
with_origins as (
    select
        rates.* replace (
            coalesce(origins.prefix, rates.origin_prefix) as origin_prefix,
            greatest(rates.opening, origins.opening) as opening,
            least(rates.closing, origins.closing) as closing,
            case
                when rates.code_key is null and origins.code_key is null then rates.rate_key
                else {{ derived_key('rates.rate_key, rates.code_key, origins.code_key') }}
            end as rate_key
        )
    from with_prefixes as rates
    left join codes as origins on rates.vendor = origins.vendor and {{ plain_name('rates.origin') }} = origins.name
),

-- A row for 911 prices that code, and not India's numbers that begin 91 1. No phone number begins 10 or 11.
lines as materialized (
    select
        rates.* replace (
            if(
                short_codes.code is not null or regexp_matches(rates.prefix, '^1[01]\d'), 'short_code', rates.direction
            ) as direction
        ),
        hash(rates.series_key, rates.prefix, rates.origin_prefix, rates.time_band, rates.from_s) as line_key
    from with_origins as rates
    inner join {{ ref('stg_tariff_batches') }} as batches on rates.batch_id = batches.batch_id
    left join {{ ref('dialling_plans') }} as plans on batches.country = plans.country
    left join {{ ref('short_codes') }} as short_codes
        on
            rates.prefix = short_codes.code
            and plans.dialling_code = coalesce(short_codes.dialling_code, plans.dialling_code)
    where rates.opening.at < rates.closing.at
),

-- Rows of one line can still overlap, as where a rate is lowered for a week. Then the later row wins while it lasts.
overlapping as materialized (
    select * from lines -- noqa: AL04
    where line_key in (
        select line_key from lines -- noqa: AL04
        qualify closing.at > lead(opening.at) over (partition by line_key order by opening.at, rate_key)
    )
),

stretches as (
    select line_key, min(edge) as opening, lead(min(edge)) over (partition by line_key order by edge.at) as closing
    from (select line_key, unnest([opening, closing]) as edge from overlapping) as edges
    group by line_key, edge.at
),

winners as (
    select
        overlapping.* replace (
            stretches.opening as opening,
            stretches.closing as closing,
            if(
                stretches.opening.at = overlapping.opening.at,
                overlapping.rate_key, {{ derived_key('overlapping.rate_key, stretches.opening.at') }}
            ) as rate_key,
            overlapping.is_contradicted
            or min(price.interstate_units) over rivals <> max(price.interstate_units) over rivals as is_contradicted
        )
    from stretches
    inner join overlapping
        on
            stretches.line_key = overlapping.line_key and stretches.opening.at >= overlapping.opening.at
            and stretches.opening.at < overlapping.closing.at
    window rivals as (partition by stretches.line_key, stretches.opening.at, overlapping.opening.at)
    qualify row_number() over (
        partition by stretches.line_key, stretches.opening.at
        order by
            overlapping.opening.at desc, price.interstate_units desc, overlapping.deck_number desc,
            overlapping.deck_line asc, overlapping.rate_key asc
    ) = 1
)

select lines.* from lines
anti join overlapping on lines.line_key = overlapping.line_key
union all
select * from winners
