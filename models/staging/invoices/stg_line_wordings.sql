with wordings as (
    select
        wording,
        regexp_extract_all(lower(strip_accents(wording)), '[\pL\pN-]+') as words,
        list_transform(range(1, len(words)), lambda n: words[n] || ' ' || words[n + 1]) as word_pairs
    from (
        select distinct unnest([description, destination, section]) as wording from {{ source('raw', 'invoice') }}
    ) as texts
    where wording is not null
),

meanings as (
    select terms.wording, list_sort(list(distinct known.meaning)) as meanings
    from (select wording, unnest(words || word_pairs) as term from wordings) as terms
    inner join {{ ref('line_words') }} as known on terms.term = known.words
    group by terms.wording
),

vocabulary as (
    select
        list(words) filter (where meaning = 'filler') as fillers,
        list(words) filter (where meaning in ('calls', 'inbound_calls', 'traffic', 'beside_calls')) as usage_words,
        list(words) filter (where meaning in ('rental', 'numbers', 'rented_thing', 'beside_rent')) as rental_words,
        list(words) filter (where meaning in ('tax', 'beside_tax')) as tax_words,
        list(words) filter (where meaning in ('fee', 'tax')) as surcharge_words
    from {{ ref('line_words') }}
),

understood as (
    select
        wordings.wording,
        coalesce(meanings.meanings, []) as meanings,
        {{ naming_words('wordings.wording', 'vocabulary.fillers') }} as naming_words,
        vocabulary.* exclude (fillers)
    from wordings
    cross join vocabulary
    left join meanings on wordings.wording = meanings.wording
)

select
    wording,
    meanings,
    naming_words,
    case
        when 'tax' in meanings and 'fee' not in meanings then 'tax'
        when list_has_any(meanings, ['tax', 'one_off', 'other_service']) then 'surcharge'
        when 'rental' in meanings then 'rental'
        when list_has_any(meanings, ['calls', 'inbound_calls']) and list_has_all(usage_words, naming_words) then 'usage'
        when 'fee' in meanings then 'surcharge'
        when 'traffic' in meanings then 'usage'
        when list_has_any(meanings, ['numbers', 'rented_thing', 'rent']) then 'rental'
    end as line_type,
    list_has_all(
        case line_type
            when 'usage' then usage_words
            when 'rental' then rental_words
            when 'tax' then tax_words
            when 'surcharge' then surcharge_words
        end,
        naming_words
    ) is true as is_plain
from understood
