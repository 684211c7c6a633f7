"""Finds how each side writes its numbers, from the numbers that both sides' first rows have."""

import re
from collections import Counter
from functools import cache
from os.path import commonprefix

from reconciler.compare.sides import Side
from reconciler.ingest.recognise.vocabulary import seed_rows

SHARED_DIGITS = 8  # at the end of a number, which are the same however the number is written
LEAST_PREFIXED_SHARE = 0.9
# Several countries share each of these codes.
_LARGEST = {"1": "US", "7": "RU", "39": "IT", "44": "GB", "47": "NO", "61": "AU", "212": "MA", "358": "FI"}


@cache
def _countries() -> dict[str, str]:
    return {plan["dialling_code"]: plan["country"] for plan in seed_rows("numbers/dialling_plans")} | _LARGEST


def _extra_digits(numbers: list[str], others: list[str]) -> list[str]:
    """For each number that both lists have, the digits that the first list writes in front of it."""
    numbers, others = ([re.sub(r"^(011(?=\d{11})|0+)", "", number) for number in each] for each in (numbers, others))
    by_end = {number[-SHARED_DIGITS:]: number for number in others if len(number) >= SHARED_DIGITS}
    twins = ((number, by_end[end]) for number in numbers if (end := number[-SHARED_DIGITS:]) in by_end)
    alike = ((number, twin) for number, twin in twins if number.endswith(twin) or twin.endswith(number))
    return [number[: max(len(number) - len(twin), 0)] for number, twin in alike]


def likely_country(one: Side, other: Side) -> str | None:
    """Where one side writes a number in national form and the other with a country code, that code shows it."""
    first, second = (side.numbers("caller", "callee") for side in (one, other))
    extra = [*_extra_digits(first, second), *_extra_digits(second, first)]
    votes = Counter(_countries()[digits] for digits in extra if digits in _countries())
    return max(sorted(votes), key=votes.__getitem__, default=None)


def without_technical_prefix(side: Side, other: Side) -> Side:
    """A wholesale route may put the same digits, which are no country code, before every called number."""
    extra = _extra_digits(side.numbers("callee"), other.numbers("callee"))
    prefix = commonprefix([digits for digits in extra if digits])  # noqa: RUF071, as these are no paths
    is_on_all = len(extra) > 2 and sum(map(bool, extra)) >= LEAST_PREFIXED_SHARE * len(extra)
    is_technical = is_on_all and not any(digits in _countries() for digits in extra)
    return side.with_usual("strip_prefixes", [prefix] if prefix and is_technical else None)
