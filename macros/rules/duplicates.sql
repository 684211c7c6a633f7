{#
    The rows of a staged model that were delivered before, each with the row it repeats.

    `hashed` are a few cheap columns whose 64-bit hash picks the suspects. `compared` are all that a row
    states. Only they decide, so a hash collision drops nothing.
#}
{% macro repeated_rows(staged, key, id, hashed, compared) %}
    with staged as not materialized (
        select *, {{ key }} as row_key, hash(vendor, {{ id }}, {{ hashed | join(', ') }}) as row_hash
        from {{ staged }}
        where is_rebuilt
    ),

    -- Sorting finds the few equal hashes sooner than grouping by them does.
    shared_hashes as (
        select row_hash from staged
        qualify row_hash = lag(row_hash) over (order by row_hash)
    ),

    suspects as (
        select staged.*, batches.trust
        from staged
        inner join {{ ref('stg_batches') }} as batches on staged.batch_id = batches.batch_id
        where staged.row_hash in (select row_hash from shared_hashes)
    ),

    -- Without an id, equal rows in one file are twin redials. Another file repeats them one for one.
    numbered as (
        select
            *,
            if(
                {{ id }} is null,
                row_number() over (partition by batch_id, vendor, {{ id }}, {{ compared | join(', ') }} order by row_key),
                1
            ) as twin_number
        from suspects
    ),

    compared as (
        select
            row_key,
            batch_id,
            line,
            vendor,
            day,
            trust,
            min(batch_id) over alike as first_batch_id,
            min(row_key) over alike as first_anywhere,
            min(row_key) over alike_in_batch as first_in_batch
        from numbered
        window
            alike as (partition by vendor, {{ id }}, {{ compared | join(', ') }}, twin_number),
            alike_in_batch as (partition by vendor, {{ id }}, {{ compared | join(', ') }}, twin_number, batch_id)
    ),

    -- `trust: verify` looks at a batch's first hundred rows of each day, and checks the rest only if one was seen before.
    probes as (
        select batch_id, vendor, day, list_max(min(row_key, 100)) as last_probed
        from staged
        where batch_id in (select batch_id from {{ ref('stg_batches') }} where trust = 'verify')
        group by all
    ),

    failed_probes as (
        select distinct compared.batch_id, compared.vendor, compared.day
        from compared
        inner join probes
            on
                compared.batch_id = probes.batch_id and compared.day = probes.day
                and compared.vendor is not distinct from probes.vendor
        where compared.row_key <= probes.last_probed and compared.first_batch_id < compared.batch_id
    ),

    decided as (
        select
            compared.*,
            if(
                compared.trust = 'none' or failed_probes.batch_id is not null,
                compared.first_anywhere, compared.first_in_batch
            ) as original_key
        from compared
        left join failed_probes
            on
                compared.batch_id = failed_probes.batch_id and compared.day = failed_probes.day
                and compared.vendor is not distinct from failed_probes.vendor
    )

    select
        decided.row_key,
        decided.batch_id,
        decided.line,
        decided.vendor,
        decided.day,
        originals.batch_id as repeats_batch_id,
        originals.line as repeats_line
    from decided
    inner join compared as originals on decided.original_key = originals.row_key
    where decided.original_key < decided.row_key
{% endmacro %}
