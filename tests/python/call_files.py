"""Simulated calls, written as two companies would write them, for `reconciler compare`."""

import csv
import json
import random
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import ROUND_UP, Decimal
from io import StringIO

from reconciler.cli import main

# Ranges that Ofcom and NANPA keep for fiction, and a mobile range of Mexico.
RATES = {"442079460": "0.010", "447700900": "0.030", "12125550": "0.008", "525555550": "0.024"}


@dataclass(frozen=True)
class Call:
    id: str
    at: datetime
    caller: str
    callee: str
    seconds: int
    rate: Decimal
    fee: Decimal = Decimal(0)

    @property
    def charge(self):
        return self.fee + (self.rate * self.seconds / 60).quantize(Decimal("0.0001"), ROUND_UP)

    def rounded_up(self, increment):
        return replace(self, seconds=-(-self.seconds // increment) * increment)


def simulate(count, first=datetime(2026, 11, 9), days=10, seed=1):
    chance, calls = random.Random(seed), []
    for number, second in enumerate(sorted(chance.sample(range(days * 86400), count))):
        prefix = chance.choice(list(RATES))
        callee = prefix + str(chance.randrange(100, 200))
        caller = f"441632960{chance.randrange(100, 130)}"
        seconds = 5 + int(chance.expovariate(1 / 150))
        at = first + timedelta(seconds=second)
        calls.append(Call(f"c{number + 1001}", at, caller, callee, seconds, Decimal(RATES[prefix])))
    return calls


def national(number):
    return f"0{number[2:]}" if number.startswith("44") else f"00{number}"


INTERNATIONAL = {
    "call_id": lambda call: call.id,
    "connect_time": lambda call: call.at,
    "caller": lambda call: call.caller,
    "called_number": lambda call: call.callee,
    "billed_seconds": lambda call: call.seconds,
    "charge": lambda call: call.charge,
}
LOCAL = {
    "Start": lambda call: f"{call.at + timedelta(hours=1, seconds=2):%d/%m/%Y %H:%M:%S}",
    "CLI": lambda call: national(call.caller),
    "Dialled": lambda call: national(call.callee),
    "Seconds": lambda call: call.seconds,
    "Cost": lambda call: call.charge,
}


def without(layout, *columns):
    return {name: cell for name, cell in layout.items() if name not in columns}


def write(file, calls, layout):
    file.parent.mkdir(exist_ok=True)
    with file.open("w", newline="", encoding="utf-8") as written:
        rows = [[cell(call) for cell in layout.values()] for call in sorted(calls, key=lambda call: call.at)]
        csv.writer(written, lineterminator="\n").writerows([list(layout), *rows])
    return file


def compare(*words, status=0):
    """The command's JSON, with `steps` added: the steps that have calls, by cause."""
    with redirect_stdout(StringIO()) as printed:
        assert main(["compare", *map(str, words), "--json"]) == status
    result = json.loads(printed.getvalue(), parse_float=Decimal)
    for figures in (result["ours"], result["theirs"], *result["bridge"]):
        figures["charge"] = figures["charge"] and Decimal(figures["charge"])
    for figure in ("calls", "seconds", "charge"):
        steps = sum(step[figure] or 0 for step in result["bridge"])
        assert (result["ours"][figure] or 0) + steps == (result["theirs"][figure] or 0)
    return result | {"steps": {step["cause"]: step for step in result["bridge"] if step["affected_calls"]}}


def figures(step):
    return step["calls"], step["seconds"], step["charge"]


def totals(calls, sign=1):
    return sign * len(calls), sign * sum(call.seconds for call in calls), sign * sum(call.charge for call in calls)
