-- Every change in the decks that are shown: first those that break the notice period, and then by their cost.
select
    vendor, deck_file, changes.effective_from, prefix, destination, direction, time_band, origin_prefix, from_second,
    change, old_rate, new_rate, old_increments, new_increments, changes.currency, changes.notified_on, is_short_notice,
    notice_ends_at, changes.monthly_cost_change, place as page_place
from fct_rate_changes as changes
inner join shown_decks using (vendor, deck_file)
order by
    row_number() over (
        partition by place
        order by
            is_short_notice is true desc, abs(changes.monthly_cost_change) desc nulls last,
            abs(new_rate - old_rate) desc nulls last, prefix, change_key
    ),
    place
