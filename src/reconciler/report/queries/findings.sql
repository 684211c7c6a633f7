select findings.*, coalesce(subtypes.explanation, types.explanation) as meaning
from shown_findings as findings
left join dim_error_types as types on findings.error_type = types.error_type and types.error_subtype is null
left join dim_error_types as subtypes
    on findings.error_type = subtypes.error_type and findings.error_subtype = subtypes.error_subtype
order by findings.place, findings.claim_status, findings.rank
