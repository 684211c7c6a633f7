"""Prints a comparison, for a person or as JSON."""

import json
from decimal import Decimal
from textwrap import fill

from reconciler.compare.notes import moment
from reconciler.compare.request import Request
from reconciler.compare.result import CAUSES, Comparison, Step, Totals
from reconciler.text import counted, exact, print_table, printable

WIDTH = 110
REJECTED_SHOWN = 5


def step_in_words(step: Step) -> str:
    return " ".join([f"{counted(step.affected_calls, 'call')}.", *step.patterns])


def print_comparison(comparison: Comparison, request: Request) -> None:
    for side in (comparison.ours, comparison.theirs):
        _print(f"{side.side.title() + ':':7} {side.label}, {moment(side.first_at)} to {moment(side.last_at)}")
    print(f"Calls that both sides have: {comparison.pairs:,}")
    rows = [["  " * bool(line.step) + line.title, *comparison.figures(line)] for line in comparison.lines]
    print_table([["", "Calls", "Seconds", "Minutes", "Amount"], *rows])
    print()
    steps = [step for step in comparison.steps if step.affected_calls]
    for step in steps:
        _print(f"{CAUSES[step.cause].title}: {' '.join([step_in_words(step), *step.private_patterns])}")
    if not steps:
        print("The two sides agree on every call.")
    for warning in comparison.warnings:
        print()
        _print(warning)
    if unreadable := comparison.unreadable:
        print(f"\nRows that could not be read, and are not in the totals: {len(unreadable):,}")
        for row in unreadable[:REJECTED_SHOWN]:
            _print(f"{row.side.title()}, {row.file} line {row.line}: {row.reason}", "  ")
        print("  If the other side has such a call, it is counted as only in that side.")
        if len(unreadable) > REJECTED_SHOWN:
            print("  The workbook lists them all." if request.out else "  Add --out FOLDER or --json to list them all.")
    print("\nHow the files were read")
    for reading in comparison.readings:
        _print(reading, "  ")
    if steps and not request.out:
        print("\nAdd --out FOLDER for a workbook of the calls behind each step, and a page with a chart by day.")


def _print(text: str, indent: str = "") -> None:
    print(
        fill(printable(text), WIDTH, initial_indent=indent, subsequent_indent=f"{indent}    ", break_on_hyphens=False)
    )


def as_json(comparison: Comparison) -> str:
    """Amounts are text, so that they stay exact."""

    def figures(of: Totals | Step) -> dict[str, object]:
        seconds = float(of.seconds) if of.seconds % 1 else int(of.seconds)
        return {
            "calls": of.calls,
            "seconds": seconds,
            "charge": None if of.charge is None else exact(Decimal(of.charge)),
        }

    def side(totals: Totals) -> dict[str, object]:
        rejected = [row for row in comparison.unreadable if row.side == totals.side]
        return figures(totals) | {
            "first_call_at": totals.first_at.isoformat(),
            "last_call_at": totals.last_at.isoformat(),
            "rejected_rows": [{"file": row.file, "line": row.line, "reason": row.reason} for row in rejected],
        }

    bridge = [
        {
            "cause": step.cause,
            **figures(step),
            "affected_calls": step.affected_calls,
            "patterns": step.patterns + step.private_patterns,
        }
        for step in comparison.steps
    ]
    return json.dumps(
        {
            "ours": side(comparison.ours),
            "theirs": side(comparison.theirs),
            "matched_calls": comparison.pairs,
            "clock_offset_seconds": comparison.clock_offset_seconds,
            "bridge": bridge,
            "read_as": comparison.readings,
            "warnings": comparison.warnings,
        }
    )
