"""Decides which sheets of a price list's workbook, or which members of its archive, each need a feed."""

import re
from collections.abc import Iterable

from reconciler.ingest.recognise.draft import Draft
from reconciler.records import TARIFF_KINDS
from reconciler.settings.reading import FIELDS

_LISTS_CHANGES = re.compile(r"(?i)change|delet|remov|\bold\b|previous|summary|nderung")
_MAY_BE_INBOUND = re.compile(r"(?i)toll.?free|freephone|inbound|incoming|origination|\b8(yy|xx)\b|\bdids?\b")


def importance(draft: Draft) -> tuple[object, ...]:
    """The greatest is the file's main table. A code list is often longer than the deck that it serves."""
    is_secondary = draft.kind == "destination_codes" or draft.keys.get("adds") or _lists_changes(draft)
    return not draft.missing, not is_secondary, "origin" not in draft.found, len(draft.found) * draft.table.height


def other_parts(main: Draft, others: list[Draft]) -> tuple[list[Draft], list[Draft]]:
    """Those that need a feed of their own beside the main table's, and those that a person must decide about."""
    if main.kind not in TARIFF_KINDS:
        tables = (other for other in others if not other.missing and other.kind not in TARIFF_KINDS)
        return [], [other for other in tables if other.table.layout != main.table.layout]
    chosen, unclear = [main], []
    for other in sorted(others, key=importance, reverse=True):
        if other.missing or other.kind not in TARIFF_KINDS:
            unclear += [other] * any(column.is_money for column in other.table.columns)
        elif _lists_changes(other) or any(_are_rivals(other, each) for each in chosen):
            unclear += [other] * (other.kind == "rate_deck")
        else:
            chosen.append(other)
    # One feed reads a table that goes on over several sheets.
    if not unclear and all(_is_like(main, other) for other in chosen):
        return [], []
    for deck in (deck for deck in chosen[1:] if deck.kind == "rate_deck"):
        _ask_its_purpose(deck)
    return chosen[1:] + _as_code_list(main, chosen), unclear


def _as_code_list(main: Draft, chosen: list[Draft]) -> list[Draft]:
    """Surcharges may go by the names that the sheet of rates gives its prefixes."""

    def names(drafts: Iterable[Draft]) -> set[str]:
        return {text for draft in drafts for column in draft.found.get("destination", []) for text in column.filled}

    unlisted = names(deck for deck in chosen if "prefix" not in deck.found)
    unlisted -= names(codes for codes in chosen if codes.kind == "destination_codes")
    if "prefix" not in main.found or not unlisted & names([main]):
        return []
    codes = Draft(main.table, "destination_codes", main.vocabulary)
    codes.found = {field: columns for field, columns in main.found.items() if field in FIELDS[codes.kind]}
    codes.fills = {field: fill for field, fill in main.fills.items() if field in FIELDS[codes.kind]}
    return [codes]


def _lists_changes(draft: Draft) -> bool:
    return bool(_LISTS_CHANGES.search(draft.table.label))


def _is_like(one: Draft, other: Draft) -> bool:
    is_for_the_same = bool(_MAY_BE_INBOUND.search(one.table.label)) == bool(_MAY_BE_INBOUND.search(other.table.label))
    return one.table.layout == other.table.layout and one.keys.get("adds") == other.keys.get("adds") and is_for_the_same


def _are_rivals(one: Draft, other: Draft) -> bool:
    """Two decks that give a rate for the same call."""

    def purpose(deck: Draft) -> tuple[object, ...]:
        is_by_origin = deck.found.keys() & {"origin", "origin_prefix"}
        return deck.kind, deck.keys.get("adds"), bool(is_by_origin), bool(_MAY_BE_INBOUND.search(deck.table.label))

    def priced(deck: Draft) -> set[tuple[str, ...]]:
        columns = deck.found.get("prefix") or deck.found["destination"]
        return set(zip(*(column.texts for column in columns), strict=True))

    return one.kind == "rate_deck" and purpose(one) == purpose(other) and bool(priced(one) & priced(other))


def _ask_its_purpose(deck: Draft) -> None:
    label = deck.table.label
    if deck.found.keys() & {"origin", "origin_prefix"} and not deck.keys.get("adds"):
        deck.ask(f"Do the rates in {label} replace the usual rates, as the feed assumes? If not, set `adds: true`.")
    elif _MAY_BE_INBOUND.search(label) and "direction" not in deck.found:
        deck.fills["direction"] = {"value": "inbound"}
        deck.ask(f"Does {label} price inbound calls? The feed says so, under `direction`.")
