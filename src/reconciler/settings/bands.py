"""The hours of the week in which each of a deck's time bands applies."""

import re
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
QUARTERS_A_DAY = 96
QUARTERS_A_WEEK = 7 * QUARTERS_A_DAY
_DAY = "|".join(DAYS)
_TIME = r"(?:[01]?\d|2[0-3]):(?:00|15|30|45)|24:00"
_HOURS = re.compile(rf"(?:({_DAY})(?:-({_DAY}))?)? ?(?:({_TIME})-({_TIME}))?")


class Band(NamedTuple):
    name: str
    quarters: list[int]  # quarter hours since Monday began


def _quarter(time: str) -> int:
    hours, minutes = time.split(":")
    return int(hours) * 4 + int(minutes) // 15


def _quarters(hours: str) -> Iterator[int]:
    """Hours that end before they begin run into the next day."""
    found = _HOURS.fullmatch(re.sub(" ?- ?", "-", " ".join(hours.lower().split())))
    if not found or not found[0]:
        raise ValueError(f"cannot read {hours!r}; write days and quarter hours, such as Mon-Fri 08:00-18:00, or other")
    first_day = DAYS.index(found[1] or "mon")
    last_day = DAYS.index(found[2] or found[1] or "sun")
    begins, ends = _quarter(found[3] or "0:00"), _quarter(found[4] or "24:00")
    length = (ends - begins - 1) % QUARTERS_A_DAY + 1
    for day in range(first_day, first_day + (last_day - first_day) % 7 + 1):
        for step in range(length):
            yield (day * QUARTERS_A_DAY + begins + step) % QUARTERS_A_WEEK


def _bands(given: object) -> list[Band]:
    if not isinstance(given, dict):
        raise ValueError("give each band's name and hours, such as peak: Mon-Fri 08:00-18:00")
    texts = {str(name): ",".join(map(str, v)) if isinstance(v, list) else str(v) for name, v in given.items()}
    others = [name for name, text in texts.items() if text.strip().lower() == "other"]
    if len(others) > 1:
        raise ValueError(f"only one band can be other, and {others[0]} and {others[1]} both are")
    week: dict[int, str] = {}
    for name in (name for name in texts if name not in others):
        for quarter in (quarter for hours in texts[name].split(",") for quarter in _quarters(hours)):
            if week.setdefault(quarter, name) != name:
                day, rest = divmod(quarter, QUARTERS_A_DAY)
                moment = f"{DAYS[day].title()} {rest // 4:02}:{rest % 4 * 15:02}"
                raise ValueError(f"{week[quarter]} and {name} both cover {moment}")
    other = others[0] if others else None
    return [Band(name, [q for q in range(QUARTERS_A_WEEK) if week.get(q, other) == name]) for name in sorted(texts)]


TimeBands = Annotated[list[Band], BeforeValidator(_bands)]
