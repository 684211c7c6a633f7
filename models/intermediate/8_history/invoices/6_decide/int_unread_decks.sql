select invoices.vendor, invoices.invoice_id, min(decks.seen) as seen
from {{ ref('int_invoices') }} as invoices
inner join {{ ref('int_feed_doubts') }} as decks
    on invoices.vendor = decks.vendor and invoices.ends_at > decks.from_at and invoices.begins_at < decks.until_at
where decks.doubt_type in ('unread_deck', 'refused_rate', 'unclear_rate')
group by all
