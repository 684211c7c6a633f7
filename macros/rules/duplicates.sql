{#
    The rows of a staged model that were delivered before, each with the row it repeats.

    `hashed` are a few cheap columns whose 64-bit hash picks the suspects. `compared` are all that a row
    states. Only they decide, so a hash collision drops nothing.

    A row that comes again with the same id, time and numbers but other figures is corrected: the version in the newer
    file stands (see stg_file_order). If the names do not show which file is newer, the lowest version stands, since
    it claims least. Where `id_names_one_row` is false, or there is no id, only a new version of the same file corrects.
    Rows that fail `is_correctable` are never versions of each other, and nor is any row beside one.
#}
{% macro repeated_rows(
    staged, key, id, hashed, compared, id_names_one_row=false, is_correctable='true', charge='0', seconds='0'
) %}
    with staged as not materialized (
        select *, {{ key }} as row_key, hash(vendor, {{ id }}, {{ hashed | join(', ') }}) as row_hash
        from {{ staged }}
    ),

    -- Sorting finds the few equal hashes sooner than grouping by them does.
    shared_hashes as (
        select row_hash from staged
        qualify row_hash = lag(row_hash) over (order by row_hash)
    ),

    files as (
        select batch_id, trust, file, name_series, row_number() over (order by file_order) as file_rank
        from {{ ref('stg_call_batches') }}
    ),

    suspects as (
        select staged.*, files.* exclude (batch_id), (files.file_rank << 32) + staged.row_key % (1::bigint << 32) as place
        from staged
        inner join files on staged.batch_id = files.batch_id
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
            min(file_rank) over alike < file_rank as is_in_older_file,
            arg_min(row_key, place) over alike as first_anywhere,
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
        where batch_id in (select batch_id from {{ ref('stg_call_batches') }} where trust = 'verify')
        group by all
    ),

    failed_probes as (
        select distinct compared.batch_id, compared.vendor, compared.day
        from compared
        inner join probes
            on
                compared.batch_id = probes.batch_id and compared.day = probes.day
                and compared.vendor is not distinct from probes.vendor
        where compared.row_key <= probes.last_probed and compared.is_in_older_file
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
    ),

    repeats as (
        select decided.row_key, decided.batch_id, decided.original_key, originals.batch_id as original_batch_id
        from decided
        inner join compared as originals on decided.original_key = originals.row_key
        where decided.original_key <> decided.row_key
    ),

    contested as (
        select suspects.row_hash
        from suspects
        anti join repeats on suspects.row_key = repeats.row_key
        group by suspects.row_hash
        having count(*) > 1
    ),

    versions as (
        select
            suspects.row_key,
            suspects.batch_id,
            repeats.row_key is not null as is_repeat,
            {{ id_names_one_row }} and {{ id }} is not null as is_named,
            (
                vendor, feed, {{ id }}, if(is_named, null, file), {{ hashed | join(', ') }}, lower(callee_text),
                caller_e164, part
                {%- if id_names_one_row %}, invoice_id{% endif %}
            ) as call,
            if(is_named, name_series, file) as series,
            place,
            {
                -- A CDR that was fetched before it had a price does not replace the priced one.
                'has_charge': {{ charge }} is not null,
                'lowness': (-{{ charge }}, -{{ seconds }}),
                'place': place,
                'row_key': coalesce(repeats.original_key, suspects.row_key),
                'batch_id': suspects.batch_id,
                'content': hash({{ compared | join(', ') }})
            } as version
        from suspects
        left join repeats on suspects.row_key = repeats.row_key
        -- A newer file that repeats the first version of a CDR undoes the correction in between.
        where suspects.row_hash in (select row_hash from contested) and (is_named or not is_repeat)
        qualify bool_and({{ is_correctable }}) over (partition by call)
    ),

    newest_in_series as (
        select *, arg_max(version, (version.has_charge, place)) over (partition by call, series) as newest
        from versions
    ),

    judged as (
        select *, max(newest) over (partition by call) as standing
        from newest_in_series
    ),

    corrected as (
        select
            row_key,
            standing.row_key as standing_key,
            version.content = newest.content and version.has_charge = standing.has_charge
            and version.lowness <> standing.lowness as is_order_unknown
        from judged
        where
            not is_repeat and version.content <> standing.content and (
                is_named
                -- A rotated log reuses its name too, but repeats no rows.
                or (batch_id, standing.batch_id) in (select (original_batch_id, batch_id) from repeats)
                and batch_id <> standing.batch_id and row_key not in (select original_key from repeats)
            )
    ),

    dropped as (
        select row_key, original_key as standing_key, false as is_corrected, false as is_order_unknown from repeats
        union all
        select row_key, standing_key, true as is_corrected, is_order_unknown from corrected
    )

    select
        suspects.row_key,
        suspects.batch_id,
        suspects.line,
        suspects.vendor,
        suspects.day,
        standing.batch_id as repeats_batch_id,
        standing.line as repeats_line,
        dropped.is_corrected,
        dropped.is_order_unknown
    from suspects
    inner join dropped on suspects.row_key = dropped.row_key
    inner join compared as standing on dropped.standing_key = standing.row_key
{% endmacro %}
