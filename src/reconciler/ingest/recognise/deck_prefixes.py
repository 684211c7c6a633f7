"""Proposes the columns that hold the prefixes of a deck or of a code list."""

import re
from itertools import pairwise

from reconciler.ingest.recognise.columns import Column
from reconciler.ingest.recognise.draft import Draft, listed

NPA_NXX = r"[2-9]\d\d[2-9]\d\d\d?"


def take_prefix(draft: Draft) -> None:
    def first(meaning: str) -> Column | None:
        return next((column for column in draft.named(meaning) if any(column.prefixes)), None)

    # A name that is not sure to be a prefix's may be a called number's.
    named = [c for c in draft.named("prefix") if c.filled and (draft.is_sure(c) or _usual_length(c) < 10)]
    country, area = first("country_code"), first("npa") or first("area_code")
    if area and first("nxx"):
        draft.take("prefix", None if first("npa") else country, area, first("nxx"), first("block"))
    elif code := (area if area and not any(map(draft.is_sure, named)) else draft.choose("prefix", named)):
        draft.take("prefix", country if country and not country.starts(code, or_equals=True) else None, code)
        if not country and code is area and not first("npa"):
            draft.ask(f"Which country are the codes in {code} for? Set `prefix_country_code` to its code, or to none.")
    elif country:
        draft.take("prefix", country)
        if others := [c for c in _codes(draft) if c.variety > 1]:
            draft.ask(f"Is prefix in {country} alone, as the feed has it, or is {listed(others)} part of the prefix?")
    elif not draft.named("destination") or not all(column.is_increments for column in _codes(draft)):
        _guess_prefix(draft)


def _usual_length(column: Column) -> int:
    lengths = sorted(len(prefix.lstrip("0")) for prefix in column.prefixes if prefix)
    return lengths[len(lengths) // 2] if lengths else 0


def _codes(draft: Draft) -> list[Column]:
    codes = [c for c in draft.unnamed() if c.may_be_prefixes and not c.is_money and not c.is_times]
    codes = [c for c in codes if 0 < _usual_length(c) < 10 and not (c.counts_up and c.filled[0] in ("0", "1"))]
    return [column for column in codes if not column.is_increments] or codes[:1]


def _guess_prefix(draft: Draft) -> None:
    codes = _codes(draft)
    for npa, nxx in pairwise(codes):
        pairs = zip(npa.texts, nxx.texts, strict=True)
        is_nanp = all(re.fullmatch(r"1?[2-9]\d\d [2-9]\d\d", f"{first} {second}") for first, second in pairs)
        if is_nanp and npa.texts != nxx.texts and not any(c is not npa and npa.starts(c) for c in codes):
            draft.guess("prefix", npa, nxx)
            return
    # A country's code, or an area's, may stand beside the whole prefix.
    codes = [c for c in codes if not any(c.starts(o, or_equals=True) and o.variety > c.variety for o in codes)]
    codes.sort(key=lambda column: -column.variety)
    draft.guess("prefix", *codes[:1])
    if rivals := [column for column in codes[1:] if column.texts != codes[0].texts and column.variety > 1]:
        draft.ask(
            f"Is prefix in {listed([codes[0], *rivals])}, or in several of them together? The feed has the first."
        )


def all_fit(draft: Draft, pattern: str) -> bool:
    rows = list(zip(*(column.texts for column in draft.found.get("prefix", [])), strict=True))
    return sum(bool(re.fullmatch(pattern, "".join(row).replace("-", ""))) for row in rows) > 0.9 * len(rows)
