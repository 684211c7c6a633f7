"""Finds the rows of a deck or of invoices that a later version corrects or deletes. The other rows are its history.

A sender may overwrite one file, or one table, with each new deck or invoice. The old rows still apply to old calls.
The queries read the views `old_rows`, `new_rows` and `previous_rows`, which is the version just before the new one.
"""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from reconciler.records import ORIGIN, RAW_COLUMNS

# What a row gives a price for. A deck has one row for it at each date.
PRICED = {
    "rate_deck": "coalesce(prefix, destination), origin_prefix, origin, time_band, from_second, direction",
    "destination_codes": "prefix",
}
_NOT_OF_THE_PRICE = {*ORIGIN, "effective_from", "effective_to", "notified_on", "sheet"}

_DECK_FATES = """
    with
        old as (select position, {facts} from {old}_rows),
        new as (select {facts} from new_rows),
        previous as (select {facts} from previous_rows),
        earliest as (select priced, min(since) as since, arg_min(price, since) as price from new group by priced)
    select old.position, case
        -- A table with no dates cannot say when its price changed, so the old price is kept too.
        when exists (
            from new
            where new.priced = old.priced and new.since is not distinct from old.since
            and (new.price = old.price or old.since is not null or not {is_table})
        ) then 'repeated'
        when earliest.since < old.since then 'covered'
        when earliest.since > old.since and earliest.price <> old.price then 'repriced'
        when earliest.since > old.since and (old.priced, earliest.since) not in (select (priced, since) from old)
            and (old.priced, old.since) in (select (priced, since) from previous) then 'redated'
        -- A code that leaves a table along with a new deck was retired. One that leaves alone was a mistake.
        when earliest.priced is null and {is_table} and old.effective_to is null
            and old.priced in (select priced from previous)
            and (select max(since) from new) <= (select max(since) from previous) then 'deleted'
        else 'history'
    end as fate
    from old
    left join earliest using (priced)"""

# A purge takes the oldest invoices. A file may also be reused for an invoice of any other period.
_INVOICE_FATES = """
    with
        old as (select position, invoice_id, {since} from old_rows),
        new as (select invoice_id, {since} from new_rows)
    select position, case
        when invoice_id in (select invoice_id from new) then if({is_table}, 'covered', 'history')
        when since < (select min(since) from new) then 'history'
        when {is_table} or since <= (select max(since) from new) then 'deleted'
        else 'history'
    end as fate
    from old"""
_INVOICE_SINCE = "min(coalesce(period_start, issued_on)) over (partition by invoice_id) as since"


class Replaced(NamedTuple):
    positions: list[int]  # of the old rows that no longer count
    leaves_no_history: bool  # every other old row is in the new version too
    is_a_guess: bool  # a deck with no row under its old date may be another deck, and no correction


def _fates(database: DuckDBPyConnection, query: str) -> dict[str, list[int]]:
    return dict(database.execute(f"select fate, list(position) from ({query}) group by fate").fetchall())


def _deck_fates(database: DuckDBPyConnection, kind: str, is_table: bool) -> dict[str, list[int]]:
    price = ", ".join(name for name in RAW_COLUMNS[kind] if name not in _NOT_OF_THE_PRICE)
    facts = f"hash({PRICED[kind]}) as priced, hash({price}) as price, effective_from as since, effective_to"
    fates = _fates(database, _DECK_FATES.format(old="old", facts=facts, is_table=is_table))
    if "redated" in fates:
        # The next deck may give a new date to every row, also where the price stays.
        change = _fates(database, _DECK_FATES.format(old="previous", facts=facts, is_table=is_table))
        if "repriced" in change and len(change.get("redated", [])) > len(change.get("repeated", [])):
            fates["history"] = fates.pop("redated")
    return fates


def replaced_rows(database: DuckDBPyConnection, kind: str, *, is_table: bool) -> Replaced:
    if kind == "invoice":
        fates = _fates(database, _INVOICE_FATES.format(since=_INVOICE_SINCE, is_table=is_table))
    else:
        fates = _deck_fates(database, kind, is_table)
    return Replaced(
        positions=[position for fate in ("covered", "redated", "deleted") for position in fates.get(fate, [])],
        leaves_no_history=fates.keys().isdisjoint(("repriced", "history")),
        is_a_guess=kind != "invoice" and "repeated" not in fates,
    )
