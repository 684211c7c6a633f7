-- An API gives a long list in pages. Null where the file is not a page.
alter table batches add column page varchar; -- its own link, or empty where the API does not give one
alter table batches add column next_page varchar; -- the link to a page that the file does not hold
