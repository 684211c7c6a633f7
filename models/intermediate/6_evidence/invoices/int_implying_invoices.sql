{{ config(meta={'scope': {'vendor': 'vendor'}}) }}

-- Diagnosis reads this short list, so that an ordinary invoice does not have all its vendor's days diagnosed again.
select vendor, invoice_id
from {{ ref('int_invoice_detail') }}
where implied_amount > 0
