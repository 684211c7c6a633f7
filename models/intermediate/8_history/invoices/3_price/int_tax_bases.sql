{% set misplaced_share = 0.01 %}  {# The two sides may put this share of the calls in different jurisdictions. #}

with terms as (
    select vendor, starts_on, ends_before, unnest(taxes) as tax from {{ ref('stg_invoice_terms') }}
),

lines as (
    select
        lines.*,
        invoices.sets_of_terms,
        terms.starts_on,
        terms.tax,
        invoices.may_lack_lines or invoices.unconverted_currencies is not null as may_lack_lines,
        coalesce(lines.tax_name = terms.tax.tax_name, false) as is_the_tax,
        list_intersect(lines.meanings, ['interstate', 'intrastate', 'international']) as places,
        {{ is_taxed_by('lines', 'terms.tax') }} as is_in_base,
        -- A levy on some jurisdictions is not on a line that names only others.
        is_in_base and (
            len(terms.tax.jurisdictions) = 0 or places = [] or list_has_any(places, terms.tax.jurisdictions)
        )
            as is_taxed
    from {{ ref('int_invoice_lines') }} as lines
    inner join {{ ref('int_invoices') }} as invoices
        on
            lines.vendor = invoices.vendor and lines.invoice_id = invoices.invoice_id
            and lines.currency = invoices.currency
    inner join terms on {{ terms_during('invoices') }}
    where not invoices.is_replaced
),

totals as (
    select
        vendor,
        invoice_id,
        currency,
        starts_on,
        tax.tax_name,
        tax.percent as tax_percent,
        tax.base as tax_base,
        tax.jurisdictions,
        may_lack_lines,
        sets_of_terms,
        sum(amount) filter (where is_the_tax) as tax_amount,
        list(amount) filter (where is_the_tax) as tax_lines,
        count(distinct coalesce(description, '')) filter (where is_the_tax) as tax_names,
        coalesce(sum(amount) filter (where is_taxed), 0) as lines_amount,
        list(line_key) filter (where is_taxed) as taxed_keys,
        coalesce(sum(amount) filter (where is_taxed and bills_calls), 0) as calls_amount,
        coalesce(bool_and(is_in_base) filter (where bills_calls), list_contains(tax.base, 'usage')) as is_on_calls,
        coalesce(bool_or(list_has_any(places, ['interstate', 'intrastate'])) filter (where bills_calls), false)
            as lines_name_places,
        -- The base is too low if a guessed charge belongs in it, or a guessed credit does not.
        sum(abs(amount)) filter (
            where is_type_guessed and tax_name is null and len(tax.base_patterns) = 0 and (amount < 0) = is_in_base
        ) as guessed_base_amount,
        sum(amount) filter (where is_the_tax and is_type_guessed and tax.tax_name = '') as guessed_tax_amount,
        -- Tax may be rounded on each of its own lines, or to the nearest cent on each line that it is on.
        greatest(sum(cent) filter (where is_the_tax), sum(cent) filter (where is_taxed) * 0.5) as cents,
        arg_min(file, (not is_the_tax, line_key)) as file,
        arg_min(line, (not is_the_tax, line_key)) as line
    from lines
    group by vendor, invoice_id, currency, starts_on, tax, may_lack_lines, sets_of_terms
    having tax_amount > 0
),

-- Only calls that are known to be of another jurisdiction are left out of a levy's base.
outside as (
    select
        totals.vendor,
        totals.invoice_id,
        totals.tax_name,
        totals.starts_on,
        sum(traffic.amount) filter (where traffic.destination is null or invoices.has_no_records) as amount,
        sum(traffic.overcharged_amount) as overcharged_amount
    from totals
    inner join {{ ref('int_invoices') }} as invoices
        on totals.vendor = invoices.vendor and totals.invoice_id = invoices.invoice_id
    inner join {{ ref('int_hourly_traffic') }} as traffic
        on totals.vendor = traffic.vendor and traffic.vendor_date between invoices.period_start and invoices.period_end
    where
        len(totals.jurisdictions) > 0 and traffic.direction = 'outbound'
        and not list_contains(totals.jurisdictions || ['indeterminate'], traffic.jurisdiction)
    group by all
)

-- Where the terms change, the vendor is allowed the higher tax. A part of the period with no such tax leaves it
-- unchecked.
select
    totals.*,
    if(totals.lines_name_places, 0, least(coalesce(outside.amount, 0), greatest(totals.calls_amount, 0)))
        as outside_amount,
    coalesce(outside.overcharged_amount, 0) as overcharged_outside,
    totals.lines_amount - outside_amount as base_amount,
    {{ percent_of('greatest(base_amount, 0)', 'tax_percent') }} as tax_on_base,
    totals.cents + {{ percent_of('outside_amount * ' ~ misplaced_share, 'tax_percent') }} as tolerance
from totals
left join outside
    on
        totals.vendor = outside.vendor and totals.invoice_id = outside.invoice_id
        and totals.tax_name = outside.tax_name and totals.starts_on = outside.starts_on
window same_tax as (partition by totals.vendor, totals.invoice_id, totals.tax_name)
qualify
    count(*) over same_tax >= totals.sets_of_terms
    and row_number() over (same_tax order by tax_on_base desc, totals.starts_on asc) = 1
