"""Spells out how a call is priced, from the figures in its row of fct_call_reconciliation. It prices nothing."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from reconciler.outputs.marts import Row
from reconciler.text import exact

Part = dict[str, Any]  # of price_parts, or one of its steps


class Sum(NamedTuple):
    text: str
    amount: Decimal


def formula(call: Row) -> str:
    """The sum behind `expected_amount`, before the call's minimum or maximum charge and rounding."""
    return _sum(call).text


def limit_reached(call: Row) -> str | None:
    """`minimum` or `maximum`, if one of them takes the place of the formula's sum."""
    excess = call.unrounded_amount - _sum(call).amount
    return None if abs(excess) < Decimal("1e-9") else "minimum" if excess > 0 else "maximum"


def deck_rows(call: Row, name_of: Callable[[str], str | None] = str) -> Iterator[tuple[str, str]]:
    """Each rate in the price, as Base or Added, with the vendor's own file, sheet and line."""
    for part in call.price_parts or ():
        for step in part["steps"]:
            last = step["until_second"]
            facts = [
                f"prefix {step['prefix']}",
                step["origin"] and f"origin {step['origin']}",
                step["time_band"] and f"time band {step['time_band']}",
                f"{exact(step['rate'])} a minute",
                step["percent"] and f"which is {exact(step['listed_rate'])} with {step['percent'].normalize():+f}%",
                step["from_second"] and f"from second {step['from_second']}",
                last and f"up to second {last}",
                part["increments"] and f"increments {part['increments']}",
                part["minimum_charge"] and f"at least {exact(part['minimum_charge'])} a call",
                part["maximum_charge"] and f"at most {exact(part['maximum_charge'])} a call",
            ]
            place = deck_place(name_of(step["deck_file"]), step["deck_sheet"], step["deck_line"])
            yield "Added" if part["added_by"] else "Base", f"{place}: {', '.join(filter(None, facts))}"


def deck_place(file: str | None, sheet: str | None, line: int) -> str:
    return ", ".join(filter(None, [file, sheet and f"sheet {sheet}", f"line {line}"]))


def _sum(call: Row) -> Sum:
    plain = {
        "connect_fee": call.connect_fee,
        "increments": None,
        "steps": [{"from_second": 0, "until_second": None, "rate": call.rate}],
    }
    parts = call.price_parts or [plain]
    sums = [_part_sum(part, call) for part in parts]
    if len(parts) > 1:
        sums = [_within_limits(each, part) for each, part in zip(sums, parts, strict=True)]
    return _added(sums)


def _part_sum(part: Part, call: Row) -> Sum:
    seconds = call.expected_seconds
    if part["increments"]:
        first, later = map(int, part["increments"].split("/"))
        seconds = first + (later and -(-max(call.timed_seconds - first, 0) // later) * later)
    terms = [Sum(f"fee {exact(part['connect_fee'])}", part["connect_fee"])] if part["connect_fee"] else []
    for step in part["steps"]:
        if (length := min(seconds, step["until_second"] or seconds) - step["from_second"]) > 0:
            terms.append(Sum(f"{length} s x {exact(step['rate'])} / 60", length * step["rate"] / 60))
    return _added(terms)


def _within_limits(total: Sum, part: Part) -> Sum:
    if part["minimum_charge"] and total.amount < part["minimum_charge"]:
        return Sum(f"{exact(part['minimum_charge'])} (the minimum, in place of {total.text})", part["minimum_charge"])
    if part["maximum_charge"] and total.amount > part["maximum_charge"]:
        return Sum(f"{exact(part['maximum_charge'])} (the maximum, in place of {total.text})", part["maximum_charge"])
    return total


def _added(terms: list[Sum]) -> Sum:
    return Sum(" + ".join(term.text for term in terms if term.text), sum((term.amount for term in terms), Decimal(0)))
