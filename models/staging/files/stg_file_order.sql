{% set months = 'jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec' %}
{% set month_word = '(' ~ months ~ ')(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?' %}
{% set version_mark = '(?:[^a-z](?:v|ver|version|rev)[ _.-]?|\\()(\\d+)' %}
{% set correction_word = '(corr|amend|revis|rerat|reiss|resen|updat|fix)[a-z]*|final|later|new' %}

-- Which of two files is newer must not depend on which arrived first, so it is read from their names.
with names as (
    select
        batch_id,
        feed,
        file,
        sequence_number,
        regexp_replace(lower(file), '(\.[a-z]{2,7})?(\.(gz|bz2|xz|zst|zip))?$', '') as whole_stem,
        regexp_extract(whole_stem, '{{ version_mark }}', 1) as version_number,
        regexp_replace(whole_stem, '{{ version_mark }}', '') as stem,
        regexp_extract_all(stem, '\pL+') as words,
        -- A byte-for-byte copy has no rows of its own, and speaks through the batch that it repeats.
        min(if(status = 'loaded', batch_id, null)) over (
            partition by sha256, if(status = 'duplicate', repeats_batch_id, batch_id)
        ) as loaded_batch_id
    from {{ source('ledger', 'batches') }}
),

parts as (
    select
        *,
        list_filter(words, lambda word: regexp_full_match(word, '{{ month_word }}'))[1] as month_name,
        if(month_name is null, '', regexp_extract(stem, '20\d\d')) as year_of_month,
        len(list_filter(words, lambda word: regexp_full_match(word, '{{ correction_word }}'))) > 0 as is_correction,
        list_filter(words, lambda word: not regexp_full_match(word, '{{ month_word }}|{{ correction_word }}'))
            as plain_words,
        list_transform(regexp_extract_all(stem, '\d+'), lambda digits: lpad(digits, 20, '0')) as numbers,
        -- 01-02-2026 may be before or after 02-01-2026, and a December with no year before or after a January.
        if(
            month_name is null,
            regexp_extract(stem, '(^|\D)(\d\d?\D?){1,2}20\d\d(\D|$)'), if(year_of_month = '', month_name, '')
        ) as unclear_date
    from names
),

ordered as (
    select
        *,
        -- Only names of one shape show an order: cdr_7 and cdr_8_v2 do, but cdr_7 and export_8 do not.
        if(
            sequence_number is null,
            concat_ws(' ', array_to_string(plain_words, ' '), len(numbers), unclear_date), '#' || feed
        ) as name_series,
        concat_ws(
            ' ',
            lpad(sequence_number::varchar, 20, '0'),
            array_to_string(plain_words, ' '),
            year_of_month,
            lpad(strpos('{{ months }}', month_name[:3])::varchar, 2, '0'),
            array_to_string(numbers, ' '),
            '!' || lpad(version_number, 6, '0'),
            is_correction::integer,
            file,
            -- Of two versions under one name, the one that overwrote the other is newer.
            lpad(batch_id::varchar, 10, '0')
        ) as file_order
    from parts
)

select
    batch_id,
    last_value(name_series) over copies as name_series,
    last_value(file_order) over copies as file_order
from ordered
window copies as (
    partition by coalesce(loaded_batch_id, batch_id) order by is_correction, file_order
    rows between unbounded preceding and unbounded following
)
