"""Proposes the columns of a rate deck, and of a code list, which gives the prefixes of the destinations in a deck."""

import re
from pathlib import PurePath

from reconciler.ingest.read.words import says_deleted
from reconciler.ingest.recognise.columns import YES
from reconciler.ingest.recognise.deck_prefixes import NPA_NXX, all_fit, take_prefix
from reconciler.ingest.recognise.deck_prices import BY_STATE, take_prices
from reconciler.ingest.recognise.deck_titles import labels, take_dates, take_unit
from reconciler.ingest.recognise.draft import Draft, listed
from reconciler.ingest.recognise.tables import Table
from reconciler.ingest.recognise.times import take_zone
from reconciler.ingest.recognise.vocabulary import Vocabulary

_PER_CALL = re.compile(r"(?i)(price |pence |p ?)?(per |/)call|ppc|pro (anruf|verbindung)|par appel")


def draft_deck(table: Table, vocabulary: Vocabulary, file_name: str) -> Draft:
    draft = Draft(table, "rate_deck", vocabulary)
    take_prefix(draft)
    take_prices(draft, table.label.removeprefix("sheet ") or PurePath(file_name).stem)
    take_unit(draft)
    _take_increments(draft)
    _take_unit_of_rows(draft)
    draft.take_named("origin_prefix")
    draft.take_likeliest("destination", "origin")
    if "origin_prefix" in draft.found or draft.rate_columns.keys() & {"other", "invalid"}:
        draft.found.pop("origin", None)  # only the name of those prefixes
    _take_time_band(draft)
    draft.take_direction()
    _take_shared(draft, file_name)
    if "prefix" not in draft.found and "destination" in draft.found:
        draft.keys["has_code_list"] = True
    for column in draft.unnamed():
        if column.is_mostly("full number") and column.digits > 8 and not column.is_times:
            draft.ask(f"Is this file a rate deck? {column} seems to hold phone numbers. If it is not, use --kind.")
    for column in draft.named("unpriced_term"):
        if any(column.amounts):
            draft.ask(f"Is {column} part of the price? The feed does not use it. See the vendor's `free_under_s`.")
    return draft


def draft_codes(table: Table, vocabulary: Vocabulary, file_name: str) -> Draft:
    """The destinations may be groups of callers, as for origin surcharges."""
    draft = Draft(table, "destination_codes", vocabulary)
    draft.take("prefix", *draft.named("origin_prefix")[:1])
    if "prefix" not in draft.found:
        take_prefix(draft)
    draft.take("destination", *(draft.named("origin") + draft.named("destination", "time_band"))[:1])
    if "destination" not in draft.found:
        draft.guess("destination", *[column for column in draft.unnamed() if column.is_mostly("name")][:1])
    _take_shared(draft, file_name)
    return draft


def is_plainly_codes(codes: Draft, deck: Draft) -> bool:
    """A deck whose rate was not recognised has a column of figures to spare."""
    figures = [column for column in codes.unnamed() if column.may_be_amounts and not column.counts_up]
    is_named = any(map(codes.is_sure, codes.found.get("prefix", []))) or len(codes.table.columns) == 2
    return not codes.missing and "rate" in deck.missing and not figures and is_named


def _take_shared(draft: Draft, file_name: str) -> None:
    draft.take_named("effective_from", "effective_to", "notified_on")
    _take_status(draft)
    take_dates(draft, file_name)
    _check_dates(draft)
    take_zone(draft)
    names = "".join(column.name for column in draft.found.get("prefix", [])).lower()
    if all_fit(draft, NPA_NXX) and "npa" not in names and not draft.found.keys() & set(BY_STATE[:2]):
        draft.ask("Are the prefixes North American codes without their 1? Set `prefix_country_code` to 1 or to none.")


def _take_time_band(draft: Draft) -> None:
    """A column named Band may hold charge bands, which are destinations."""
    for column in (column for column in draft.named("time_band") if column.filled and not draft.rate_columns):
        has_known_band = any(draft.vocabulary.best("time_bands", text) for text in set(column.filled))
        if column.is_mostly("words") and (has_known_band or "prefix" in draft.found or "destination" in draft.found):
            draft.take("time_band", column)
            return
    if "prefix" not in draft.found and "destination" not in draft.found:
        draft.take("destination", *draft.named("time_band")[:1])


def _take_unit_of_rows(draft: Draft) -> None:
    """A column may say that some rows' rates are for a whole call. Increments of 60/0 say that too."""
    for column in (column for column in draft.table.columns if column.variety < 8):
        words = dict.fromkeys(sorted(text for text in set(column.filled) if _PER_CALL.fullmatch(text)), "60/0")
        others = [field for field in ("first_increment", "next_increment") if field in draft.found]
        if words and not others and draft.found.get("increments", [column]) == [column]:
            is_own = "increments" in draft.found
            draft.take("increments", column)
            draft.fills["increments"] = {"words": words | ({} if is_own else {"*": ""})}
        elif words:
            draft.ask(
                f"Are the rows with {listed(map(repr, words))} priced by the call? Their increments must be 60/0."
            )


def _take_increments(draft: Draft) -> None:
    first, following, both = (
        draft.choose(field, draft.named(field)) for field in ("first_increment", "next_increment", "increments")
    )
    if not (first or following or both):
        spare = [column for column in draft.unnamed() if column.is_increments]
        pairs = [column for column in spare if not column.is_mostly("whole")]
        if pairs:
            draft.guess("increments", pairs[0])
        elif spare:
            fields = ["increments"] if len(spare) == 1 else ["first_increment", "next_increment"]
            if any(column.name for column in spare):
                fields = []
            for field, column in zip(fields, spare, strict=False):
                draft.guess(field, column)
            if fields or any(set(column.filled) != {"1"} for column in spare):
                draft.ask(
                    f"Is {listed(spare, 'and')} a billing increment? The feed {'uses' if fields else 'skips'} it."
                )
        elif stated := labels(draft, "increments", "next_increment"):
            draft.fills["increments"] = {"label": stated[0]}
    elif first:
        draft.take("first_increment", first)
        draft.take("next_increment", following or both)
    else:
        draft.take("increments", both or following)
    if len(found := [*filter(None, (first, following, both))]) == 1 and found[0].is_mostly("whole"):
        for column in (c for c in draft.unnamed() if c.is_increments and c.texts != found[0].texts):
            draft.ask(f"Is {column} a billing increment too? The feed has only {found[0]}.")


def _take_status(draft: Draft) -> None:
    """The reader finds the usual columns by itself, but only under a header, and knows only whole words."""
    for column in (*draft.named("status"), *draft.unnamed()):
        words = {text.lower() for text in column.filled}
        if any(map(says_deleted, words)) and column not in draft.matches:
            draft.take("status", column)
        elif column in draft.matches and (letters := sorted(words & {"d", "r", "x", "b", "c"})):
            draft.take("status", column)
            draft.fills["status"] = {"words": dict.fromkeys(map(str.upper, letters), "")}
            draft.ask(f"Does {listed(map(str.upper, letters))} in {column.place} end a code? If so, map it to deleted.")
    flags = [c for c in draft.named("is_blocked", "is_enabled") if c.filled]
    said = [c for c in flags if any((t.lower() in YES) == (draft.matches[c].meaning == "is_blocked") for t in c.filled)]
    if "status" not in draft.found and not any(column.is_mostly("words") for column in draft.named("status")):
        draft.take_flag("status", is_blocked=("blocked", ""), is_enabled=("", "blocked"))
    for column in (column for column in said if not draft.is_used(column)):
        draft.ask(f"Does {column} block some codes? If so, map it to `status`, with `words` that give blocked.")


def _check_dates(draft: Draft) -> None:
    for field in ("effective_from", "effective_to"):
        for date in (column for column in draft.found.get(field, []) if not column.has_time_of_day):
            after = draft.table.columns[draft.table.columns.index(date) + 1 :][:1]
            if after and after[0].is_mostly("clock") and not draft.is_used(after[0]):
                draft.found[field] = [date, *after]
    for column in draft.unnamed():
        if column.is_times and not column.is_mostly("whole", "decimal"):
            draft.ask(f"Is {column} when a rate begins or ends? The feed does not use it.")
