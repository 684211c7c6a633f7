select *, count(*) over () as total from fct_attention where topic <> 'fraud' order by position limit 25
