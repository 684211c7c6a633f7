{{ config(materialized='view') }}

with by_choice as (
    select call_key, record_key, 'likeliest' as match_method, is_ambiguous
    from {{ ref('int_pairs_likeliest') }}
    union all
    select call_key, record_key, 'leftover' as match_method, true as is_ambiguous
    from {{ ref('int_pairs_leftover') }}
)

select call_key, record_key, 'call_id' as match_method, false as is_ambiguous, day_key
from {{ ref('int_pairs_by_id') }}
union all
select call_key, record_key, if(is_alone, 'only_call', 'in_order') as match_method, is_ambiguous, day_key
from {{ ref('int_pairs_in_order') }}
union all
select by_choice.*, calls.day_key
from by_choice
inner join {{ ref('int_open_calls') }} as calls on by_choice.call_key = calls.call_key
