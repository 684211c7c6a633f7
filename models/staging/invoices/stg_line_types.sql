with lines as (
    select
        {{ row_key('lines') }} as line_key,
        lines.* exclude (line_type, is_type_guessed),
        if(lines.is_type_guessed, null, lines.line_type) as stated_type,
        if(sections.is_plain, sections.line_type, null) as section_type,
        descriptions.line_type as described_type,
        descriptions.is_plain,
        coalesce(descriptions.meanings, destinations.meanings, []) as meanings,
        coalesce(destinations.naming_words, descriptions.naming_words, []) as naming_words
    from {{ source('raw', 'invoice') }} as lines
    left join {{ ref('stg_line_wordings') }} as descriptions on lines.description = descriptions.wording
    left join {{ ref('stg_line_wordings') }} as destinations on lines.destination = destinations.wording
    left join {{ ref('stg_line_wordings') }} as sections on lines.section = sections.wording
),

typed as (
    select
        *,
        case
            when stated_type is not null then stated_type
            when amount < 0 then 'credit'
            -- These words give a line's type in any section.
            when list_has_any(meanings, ['tax', 'one_off', 'rental']) and described_type is not null then described_type
            when section_type is not null then section_type
            when described_type = 'surcharge' then described_type
            when destination is not null then 'usage'
            -- "Voice" beside a phone number may be that number's plan, its calls or both.
            when number is not null then if(described_type = 'usage', 'surcharge', 'rental')
            else coalesce(described_type, if(unit = 'minute', 'usage', null))
        end as known_type
    from lines
)

select
    line_key,
    -- A surcharge is not compared with any CDRs, so it is the safe type for a line that nothing describes.
    coalesce(known_type, 'surcharge') as line_type,
    known_type is null as is_untyped,
    (
        stated_type is not null
        -- A lump sum in unknown words may be a tax or a fee that was printed under the last heading.
        or known_type = section_type and (
            known_type = 'tax' or coalesce(quantity, unit_price) is not null or naming_words = []
            or coalesce(described_type = known_type, list_has_any(meanings, ['beside_calls', 'beside_rent']))
        )
        or known_type = described_type and is_plain
        or known_type = 'usage' and destination is not null
        or known_type = 'credit' and 'discount' in meanings
    ) is not true as is_type_guessed,
    meanings,
    naming_words
from typed
