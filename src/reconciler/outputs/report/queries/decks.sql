from shown_decks
select * exclude (place), place as page_place
order by place
