"""Finds the terms that show in a vendor's CDRs without pricing them. Only the contract can say that they are right."""

from typing import Any, NamedTuple

from reconciler.ingest.recognise.vocabulary import seed_rows

LEAST_CDRS = 10
USUAL = 0.9  # the rest may be the very errors that a run is to find


class Term(NamedTuple):
    key: str
    value: str
    evidence: str


def terms_shown(cdrs: list[dict[str, Any]]) -> list[Term]:
    billed = [cdr["billed_seconds"] for cdr in cdrs if cdr["billed_seconds"]]
    terms = _increments(billed) if len(billed) >= LEAST_CDRS else []
    places = sorted(max(-cdr["charge"].normalize().as_tuple().exponent, 2) for cdr in cdrs if cdr["charge"])
    if len(places) >= LEAST_CDRS:
        decimals = str(places[int(len(places) * USUAL)])
        terms += [
            Term("decimals", decimals, f"the most decimals that {len(places):,} charges commonly have"),
            Term("rounding", "up", "or half_up or down. After a run, fct_vendor_behaviour shows which the vendor uses"),
        ]
    return terms


def _increments(billed: list[int]) -> list[Term]:
    """The coarsest that fit. A first increment longer than the next is real only if calls are often billed at it."""
    common = [(int(row["first_s"]), int(row["next_s"])) for row in seed_rows("reference/common_increments")] + [(1, 1)]
    for first, step in sorted(common, key=lambda pair: pair[::-1], reverse=True):
        on_a_step = [seconds for seconds in billed if (seconds - first) % step == 0]
        count = sum(seconds >= first for seconds in on_a_step)
        is_real = first == step or (billed.count(first) > 2 and count >= 0.99 * len(on_a_step))
        if is_real and count >= USUAL * len(billed):
            return [Term("increments", f"{first}/{step}", f"fits {count:,} of {len(billed):,} CDRs")]
    return []
