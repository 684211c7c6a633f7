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
