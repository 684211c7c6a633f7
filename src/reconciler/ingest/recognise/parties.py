"""Tells the caller from the callee, and both from other numbers."""

import re

from reconciler.ingest.read.words import direction_of
from reconciler.ingest.recognise.columns import Column
from reconciler.ingest.recognise.draft import Draft, listed
from reconciler.ingest.recognise.vocabulary import words_in


def _ends(column: Column) -> list[str]:
    return [re.sub(r"\D", "", text)[-7:] for text in column.texts]


def _are_other_numbers(one: Column, other: Column) -> bool:
    """The same number may be given as dialled and in full. An extension is no rival to a full number."""
    pairs = [(mine, its) for mine, its in zip(_ends(one), _ends(other), strict=True) if len(its) == 7]
    return 10 * sum(mine != its for mine, its in pairs) > len(pairs)


def _likelihood(draft: Draft, column: Column) -> tuple[float, ...]:
    match = draft.matches[column]
    fullness = round(column.share("full number"), 1)
    return bool(column.filled), match.strength, fullness, column.variety > 1, match.length, column.digits


def take_numbers(draft: Draft) -> None:
    for field in ("caller", "callee", "lrn"):
        named = [column for column in draft.named(field) if column.filled or field != "callee"]
        named.sort(key=lambda column: _likelihood(draft, column), reverse=True)
        draft.take(field, draft.choose(field, named, _are_other_numbers))
    spare = [c for c in draft.unnamed() if c.is_mostly("full number", "mangled number") and not c.is_times]
    spare = [column for column in spare if not column.counts_up] or spare
    # Accounts, prefixes and amounts are seldom as long as a number with its area code.
    spare = [column for column in spare if column.digits > 8] or [c for c in spare if c.digits == 8]
    if "callee" not in draft.found:
        _guess_numbers(draft, spare)
    else:
        callee = draft.found["callee"][0]
        if not draft.is_sure(callee) or not callee.is_mostly("full number"):
            draft.ask_which("callee", callee, [column for column in spare if _are_other_numbers(callee, column)])
        if "caller" not in draft.found:
            draft.guess("caller", draft.choose("caller", spare, _are_other_numbers))
    if "callee" in draft.found:
        _check_callee(draft, draft.found["callee"][0])


def _guess_numbers(draft: Draft, spare: list[Column]) -> None:
    if len(spare) == 1 or (spare and "caller" in draft.found):
        draft.guess("callee", draft.choose("callee", spare, _are_other_numbers))
    elif spare:
        # The caller usually comes first. A prefix on or beside a number, or far more variety, bears that out.
        codes = [code for code in draft.unnamed() if code.digits > 1]
        rated = [c for c in spare if _technical_prefixes(c) or any(code.starts(c) for code in codes)]
        callee = rated[0] if len(rated) == 1 else max(spare[1:], key=lambda column: column.variety)
        caller, *others = sorted((column for column in spare if column is not callee), key=lambda c: c.variety == 1)
        draft.guess("caller", caller)
        draft.guess("callee", callee)
        others = [column for column in others if column.variety > 1 or caller.variety == 1]  # else it is an account
        if any(_are_other_numbers(callee, other) and _are_other_numbers(caller, other) for other in others):
            draft.ask(f"Which of {listed(spare, 'and')} are the caller and the callee? Check the feed's choice.")
        elif len(rated) != 1 and caller.variety > 0.6 * callee.variety:
            draft.ask(f"Is {caller} the caller and {callee} the callee, as the feed has them, or the reverse?")


def _check_callee(draft: Draft, callee: Column) -> None:
    fuller = [c for c in draft.named("callee") if c.share("full number") > callee.share("full number") + 0.5]
    if fuller:
        draft.ask_which("callee", callee, fuller)
    elif not callee.is_mostly("full number", "short number", "mangled number"):
        draft.ask(f"Is callee in {callee}? Many of its values are not phone numbers.")
    elif draft.kind == "vendor_cdr" and 2 * len(callee.filled) < len(callee.texts):
        draft.ask(f"Is callee in {callee}? It is empty in most rows.")
    for code in draft.named("country_code"):
        if set(code.filled) - {"1"} and not code.starts(callee) and not any(t[0] in "+0" for t in callee.filled):
            draft.ask(f"Does {code} go before {callee}? If so, list both columns under `callee`, or set `country`.")
    lengths = [len(re.sub(r"^(\+|00|011)", "", text)) for text in callee.filled if text.isdigit()]
    if prefixes := _technical_prefixes(callee):
        draft.keys["strip_prefixes"] = prefixes
    elif 2 * sum(length > 14 for length in lengths) > len(callee.filled):
        draft.ask(f"Do the numbers in {callee} start with a technical prefix? If so, list it under `strip_prefixes`.")


def _technical_prefixes(column: Column) -> list[str]:
    marked = {found[0] for text in column.filled if (found := re.match(r"\d+[#*](?=\+?\d{7})", text))}
    return sorted(marked) if len(marked) < 5 else []


def check_direction(draft: Draft) -> None:
    callee = draft.column("callee")
    if not callee or callee not in draft.matches or draft.is_sure(callee):
        return
    directions = {direction_of(text) for column in draft.found.get("direction", []) for text in column.filled}
    callers = draft.found.get("caller", [])
    codes = [column for column in draft.named("direction") if 1 < column.variety < 8 and not draft.is_used(column)]
    if "direction" in draft.fills:
        directions = {"inbound", "outbound"}
    if {"did", "ddi"} & set(words_in(callee.name)) and not directions - {None}:
        if any(callee.variety > 2 * caller.variety for caller in callers):
            draft.ask(f"Are the calls to {callee} inbound? If so, add `direction: {{value: inbound}}` under columns.")
            return
        draft.fills["direction"] = {"value": "inbound"}
        draft.notes.append(f"{callee.name} holds your own numbers, so the calls are read as inbound.")
    elif (codes or directions >= {"inbound", "outbound"}) and not callers:
        draft.ask(
            f"Is {callee} the number called in inbound calls too? If it holds their caller, use `skip_rows` for them."
        )
