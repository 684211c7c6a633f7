-- The offsets from UTC that a file of CDRs writes its times with, as JSON. See fct_load_batches.
alter table batches add column utc_offsets varchar;
