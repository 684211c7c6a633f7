select
    window_start, window_end, signal, subject, explanation, at_stake, currency, other_currencies, is_recent,
    number_to_block, vendors, advice
from signals
order by is_recent desc, at_stake desc, window_start desc, signal, subject
