"""Proposes the columns of a deck that hold its prices, and those that say when each price applies."""

import re

from reconciler.ingest.read.fields import CALL_PRICES, RATES
from reconciler.ingest.read.rate_columns import OTHER_ORIGINS
from reconciler.ingest.recognise.columns import Column
from reconciler.ingest.recognise.deck_prefixes import NPA_NXX, all_fit
from reconciler.ingest.recognise.draft import Draft, listed
from reconciler.ingest.recognise.vocabulary import Strength, Vocabulary

BY_STATE = RATES[1:4]
_WORDS_OF_A_PRICE = re.compile(r"(?i)\(.*\)|\b(rates?|prices?|surcharges?|per min\w*|min|eur|usd|gbp)\b")
_PER_SECONDS = re.compile(r"(?i)(?:per|/)[ _]?(\d{0,3})[ _]?s(?:ec|econds?|ecs)?\b")


def take_prices(draft: Draft, title: str) -> None:
    """`title` is the name of the sheet or the file."""
    _take_rate_columns(draft)
    draft.take_named(*BY_STATE, "first_rate", *CALL_PRICES)
    if not draft.rate_columns:
        draft.take_named("rate")
    for field in (field for field in (*BY_STATE, "rate") if field in draft.found):
        # Beside rates by state, one with a word of its own is for something else, such as local calls.
        is_other = field == "rate" and draft.found.keys() & set(BY_STATE) and not draft.is_sure(draft.found[field][0])
        if is_other or not draft.found[field][0].filled:
            del draft.found[field]
    _take_surcharge(draft, title)
    if "rate" in draft.missing and not draft.is_sure(draft.column("minimum_charge")):
        draft.guess("rate", *draft.found.pop("minimum_charge", []))  # min is also short for minute
    spare = [column for column in draft.unnamed() if column.is_money]
    if "rate" in draft.missing:
        _guess_rates(draft, spare)
    _take_price_per_call(draft)
    spare += [column for column in draft.named(*RATES, *CALL_PRICES) if any(column.amounts)]
    used = [group[0] for field, group in draft.found.items() if field in (*RATES, *CALL_PRICES)]
    used += draft.rate_columns.values()
    if unused := [c for c in spare if c not in draft.explained and all(c.amounts != other.amounts for other in used)]:
        draft.ask(f"What is {listed(unused, 'and')}? It looks like a price, but the feed does not use it.")
    for column in used:
        if per := _PER_SECONDS.search(column.name):
            draft.keys["rate_per_seconds"] = int(per[1] or 1) or 1
    _take_steps(draft)


def _take_rate_columns(draft: Draft) -> None:
    """A column for each time band, or for each group of callers."""
    others = draft.named(*CALL_PRICES, "first_rate", "other_money", "other_number")
    prices = [
        c for c in draft.table.columns if c.name and c.may_be_amounts and c not in others and not draft.is_used(c)
    ]
    bands = {column: band for column in prices if (band := draft.vocabulary.best("time_bands", column.name))}
    names = {column: _WORDS_OF_A_PRICE.sub("", column.name).strip(" -/") for column in prices}
    origins = {column: origin_named(name, draft.vocabulary) or name for column, name in names.items() if name}
    origins = {
        column: name
        for column, name in origins.items()
        if column in (*draft.named("rate", "surcharge"), *draft.unnamed())
    }
    if not {OTHER_ORIGINS, "invalid"} & set(origins.values()):
        origins = {}
    for key, meanings in (("rates_by_band", bands), ("rates_by_origin", origins)):
        is_surcharge = [column in draft.named("surcharge") for column in meanings]
        if len(set(meanings.values())) < 2 or (any(is_surcharge) and not all(is_surcharge)):
            continue
        # The first column also prices a row that has no other rate.
        for name in sorted(dict.fromkeys(meanings.values()), key=lambda name: name != OTHER_ORIGINS):
            first, *rivals = (column for column in meanings if meanings[column] == name)
            draft.rate_columns[name] = first
            draft.ask_which(f"the {name} rate", first, rivals)
        draft.keys[key] = {name: column.place for name, column in draft.rate_columns.items()}
        return


def origin_named(text: str, vocabulary: Vocabulary) -> str | None:
    """`other` or `invalid`. Non-EEA is every other caller, but Non-EEA Zone 2 is a group of its own."""
    matches = vocabulary.matches("origins", text)
    return next((m.meaning for m in matches if m.meaning == "invalid" or m.strength > Strength.PARTLY), None)


def _take_surcharge(draft: Draft, title: str) -> None:
    """A table of surcharges is a deck of its own, whose prices are added to the rate."""
    surcharges = [column for column in draft.named("surcharge") if column.filled]
    if surcharges and "rate" in draft.missing:
        draft.take("rate", draft.choose("rate", surcharges))
    elif spare := [column for column in surcharges if any(column.amounts) and not draft.is_used(column)]:
        draft.ask(
            f"Is {listed(spare, 'and')} charged on top of the rate? The feed does not use it. If it is charged once "
            "for each call, map it to `connect_fee`. If it is charged by the minute, put a copy of the file in a "
            "second feed that maps it to `rate`, with `adds: true`."
        )
    is_titled = any(match.meaning == "surcharge" for match in draft.vocabulary.matches("rate_deck", title))
    if any(map(draft.is_used, surcharges)) or is_titled:
        draft.keys["adds"] = True
        if not any(map(draft.is_used, surcharges)) and re.search(r"(?i)rate|price|deck|tarif", title):
            draft.ask(f"Are the prices in {title} added to another deck's rates? The feed says so, with `adds`.")


def _take_price_per_call(draft: Draft) -> None:
    rate, fee = (draft.column(field) for field in ("rate", "connect_fee"))
    if fee and "rate" in draft.missing:
        draft.fills["rate"] = {"value": "0"}
        draft.ask(f"Is {fee} the whole price of a call? The feed assumes so, as no rate by the minute was found.")
    elif fee and rate:
        rows = zip(rate.texts, fee.amounts, strict=True)
        if (fees := [amount for text, amount in rows if not text]) and all(fees):
            draft.fills["rate"] = {"value": "0"}
            draft.notes.append(f"A row with no {rate.place} is charged only its {fee.place}.")


def _take_steps(draft: Draft) -> None:
    draft.take_named("from_second")
    for column in draft.found.get("from_second", []):
        if re.search("(?i)min", column.name) or min(filter(None, column.seconds), default=0) == 1:
            draft.ask(f"Does {column} count seconds from 0? The feed assumes so. If not, convert it with `words`.")


def _guess_rates(draft: Draft, spare: list[Column]) -> None:
    draft.explained.update(spare)
    is_nanp = all_fit(draft, f"1?{NPA_NXX}")
    if len({tuple(column.amounts) for column in spare}) < 2 and not (is_nanp and len(spare) > 1):
        draft.guess("rate", *spare[:1])
    elif is_nanp:
        for field, column in zip(BY_STATE, spare, strict=False):
            draft.guess(field, column)
        draft.ask(
            f"Which of {listed(spare, 'and')} are the interstate, intrastate and indeterminate rates? "
            "The feed has them in that order."
        )
    else:
        # A new rate follows the old one, and a connect fee varies far less than either.
        rate = spare[1] if 2 * spare[1].variety > spare[0].variety else spare[0]
        draft.guess("rate", rate)
        if len(spare) > 2 or not (new := _new_rate(draft, *spare)):
            draft.ask_which("rate", rate, [column for column in spare if column is not rate])
        else:
            draft.take("rate", new)


def _new_rate(draft: Draft, one: Column, other: Column) -> Column | None:
    """The words beside an old and a new rate may say which way it went."""
    for column in draft.table.columns:
        ways = [{"inc": 1, "dec": -1}.get(text.lower()[:3], 0) for text in column.texts]
        rows = zip(ways, one.amounts, other.amounts, strict=True)
        agreeing = {(way > 0) == (b > a) for way, a, b in rows if way and a is not None and b is not None}
        if len(agreeing) == 1:
            return other if agreeing.pop() else one
    return None
