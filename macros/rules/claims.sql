{#
    The one place where a claim's status is decided.

    `claims` has a row for each overcharge, with its `claim_key`, its `proof` and its `evidence`. It names what was
    charged in `subject`, and its twins are numbered on from `first_twin`. `doubts` has a row for each claim and doubt,
    with the `doubted_amount` that an honest reading would explain, or null for all of it. A claim with no proof must
    have a doubt.

    A claim is split into what no doubt reaches, which is claimable, and the rest, which is held. A person's answer to
    a question lifts that one doubt. A person's decision on a claim overrules all its doubts.
#}
{% macro decided_claims(claims, doubts, doubt_types, answers, decisions, is_asked_later='false') %}
    with raised as (
        select
            doubts.claim_key,
            doubts.doubted_amount,
            {{ doubt_id('if(types.is_about_a_log, null, claims.vendor)', 'doubts.doubt_type', 'doubts.trait') }} as doubt_id,
            doubts.doubt_type,
            doubts.seen,
            {{ is_asked_later }} as is_asked_later,
            if(types.rank is null, error('doubt_types.csv lacks ' || doubts.doubt_type), types.rank) as rank,
            types.hold_reason,
            types.answer_lasts,
            types.step is null as follows_other_claims
        from {{ doubts }} as doubts
        inner join {{ claims }} as claims on doubts.claim_key = claims.claim_key
        left join {{ doubt_types }} as types on doubts.doubt_type = types.doubt_type
    ),

    weighed as (
        select
            raised.claim_key,
            sum(coalesce(raised.doubted_amount, 1e18::decimal(38, 8))) filter (
                where answers.decision is distinct from 'released'
            ) as doubted_amount,
            list_sort(list({
                'is_asked_later': raised.is_asked_later,
                'rank': raised.rank,
                'doubt_id': raised.doubt_id,
                'seen': raised.seen,
                'doubt_type': raised.doubt_type,
                'hold_reason': raised.hold_reason,
                'follows_other_claims': raised.follows_other_claims,
                'answer': if(answers.doubt_id is null, null, {
                    'decision': answers.decision, 'decided_by': answers.decided_by, 'decided_at': answers.decided_at,
                    'decision_reason': answers.decision_reason
                })
            })) as doubts
        from raised
        left join {{ answers }} as answers on raised.doubt_id = answers.doubt_id and raised.answer_lasts
        group by raised.claim_key
    ),

    -- CDRs without ids can be equal in every way, so equal errors are numbered.
    later_twins as (
        select
            claim_key,
            row_number() over (
                partition by hash(vendor, subject, error_type, error_subtype = 'unstated' is true), call_date
                order by record_key, amount, line
            ) as place
        from {{ claims }}
        qualify place > 1
    ),

    numbered as (
        select
            claims.*,
            coalesce(weighed.doubts, []) as doubts,
            least(claims.amount, coalesce(weighed.doubted_amount, 0)) as doubted_amount,
            claims.first_twin + coalesce(later_twins.place, 1) as twin_number
        from {{ claims }} as claims
        left join later_twins on claims.claim_key = later_twins.claim_key
        left join weighed on claims.claim_key = weighed.claim_key
    ),

    parts as (
        select
            *,
            doubted_amount > 0 and doubted_amount < amount as is_split,
            unnest(if(is_split, [false, true], [doubted_amount > 0])) as is_doubted
        from numbered
    ),

    -- Ids outlast rebuilds.
    identified as (
        select
            left(md5(concat_ws(
                '|', vendor, subject, error_type, error_subtype = 'unstated' is true, twin_number,
                if(is_split and is_doubted, 'doubted', null)
            )), 16) as error_id,
            -- What was overcharged, whatever the cause and the amount turn out to be.
            left(md5(concat_ws('|', vendor, coalesce(vendor_record_id || ' ' || call_date, subject))), 16) as charge_id,
            * exclude (claim_key, subject, first_twin, twin_number, doubted_amount, is_split, is_doubted) replace (
                if(is_doubted, doubted_amount, amount - doubted_amount)::decimal(38, 8) as amount,
                if(is_doubted or not is_split, doubts, list_filter(doubts, lambda doubt: doubt.answer.decision = 'released'))
                    as doubts,
                explanation || if(
                    is_split,
                    ' Of the ' || {{ as_text('amount') }} || ', this is the part ' || if(is_doubted, 'in', 'beyond') || ' doubt.',
                    ''
                ) as explanation
            )
        from parts
    ),

    -- A person decided on the amount that they saw. An error that has grown since is theirs to look at again.
    answered as (
        select
            identified.* exclude (doubts),
            if(decisions.answered_types is null, decisions.answer, null) as ruling,
            -- A claim in several doubts is shown under the first that is still open.
            list_min(list_transform(identified.doubts, lambda doubt: {
                'standing': coalesce(list_position(['dismissed', 'released'], {{ answer_to_doubt() }}.decision), 0),
                'doubt': doubt,
                'answer': {{ answer_to_doubt() }}
            })) as shown
        from identified
        left join {{ decisions }} as decisions
            on
                identified.error_id = decisions.error_id and identified.amount <= decisions.decided_amount
                and identified.doubts[1].follows_other_claims is not true
    ),

    decided as (
        select
            * exclude (ruling, shown, proof, evidence),
            shown.doubt.doubt_id,
            shown.doubt.doubt_type,
            coalesce(ruling.decision, shown.answer.decision) as decision,
            case
                when decision = 'dismissed' or shown.doubt.hold_reason = 'dismissed' then 'dismissed'
                when decision = 'released' or shown is null then 'claimable'
                else 'held'
            end as claim_status,
            if(claim_status = 'held', shown.doubt.hold_reason, null) as hold_reason,
            if(claim_status = 'held', shown.doubt.seen, null) as hold_detail,
            if(claim_status = 'claimable', if(shown is null, answered.proof, 'released'), null) as proof,
            case
                when claim_status <> 'claimable' then null
                when shown is null then answered.evidence
                else concat_ws(' ', answered.evidence, 'An analyst checked this charge on '
                    || strftime(coalesce(ruling.decided_at, shown.answer.decided_at), '%-d %B %Y') || '.')
            end as evidence,
            coalesce(ruling.decided_by, shown.answer.decided_by) as decided_by,
            coalesce(ruling.decided_at, shown.answer.decided_at) as decided_at,
            coalesce(ruling.decision_reason, shown.answer.decision_reason) as decision_reason
        from answered
    )

    select
        *,
        -- Like errors on one invoice are one finding.
        left(md5(to_json(
            [vendor, invoice_id, error_type, error_subtype, coalesce(decision, claim_status), currency, practice]
            || if(claim_status = 'held', [doubt_id], [])
        )), 16) as finding_id
    from decided
{% endmacro %}


{# An answer that named this claim wins over a lasting answer about the same caller or destination. #}
{% macro answer_to_doubt() -%}
    (if(list_contains(decisions.answered_types, doubt.doubt_type), decisions.answer, doubt.answer))
{%- endmacro %}


{# One question: a kind of doubt, what it is about, such as a caller or a file, and the vendor unless it is about a log. #}
{% macro doubt_id(vendor, doubt_type, trait) -%}
    left(md5(concat_ws('|', {{ vendor }}, {{ doubt_type }}, {{ trait }})), 16)
{%- endmacro %}


{# Errors on invoice lines, with the columns that `decided_claims` expects of errors on calls. #}
{% macro line_claims(errors, invoices, vendors) %}
    select
        errors.*,
        hash(errors.vendor, errors.subject, errors.error_type, errors.error_subtype, errors.file, errors.line, errors.line_key)
            as claim_key,
        {{ cycle_start('invoices.period_start', 'vendors.cycle_start_day') }} as billing_cycle,
        null::bigint as record_key,
        null::varchar as vendor_record_id,
        null::date as call_date,
        null::varchar as practice,
        0 as first_twin
    from {{ errors }} as errors
    inner join {{ invoices }} as invoices on errors.vendor = invoices.vendor and errors.invoice_id = invoices.invoice_id
    inner join {{ vendors }} as vendors on errors.vendor = vendors.vendor
{% endmacro %}
