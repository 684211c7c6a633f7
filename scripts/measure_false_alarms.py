"""Counts fraud signals in traffic that has no fraud, where each one is a false alarm."""

import argparse
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import duckdb

from reconciler.cli import main as reconciler
from reconciler.demo import company, files, folder, traffic
from reconciler.errors import ExitStatus

ALARMS = """
    select signal, count(*) from fct_fraud_signals group by signal
    union all
    select 'false_answer', count(*) from fct_false_answer_routes
"""
SIGNALS = ("irsf", "wangiri", "traffic_pumping", "robocall", "concurrency", "false_answer")


def simulate(workspace: Path, copies: int, seed: int) -> None:
    """The demo's ordinary traffic with nothing planted, drawn afresh for each copy of its accounts."""
    world = company.found(Random(seed))
    accounts = list(world.accounts.values())
    for copy in range(copies):
        renamed = [replace(account, name=f"{account.name}-{copy}") for account in accounts]
        world.accounts = {account.name: account for account in renamed}
        traffic.add_ordinary_calls(world)
    world.close()
    folder.save(workspace, files.render(world))


def measure(workspace: Path) -> None:
    with redirect_stdout(sys.stderr):
        if reconciler(["run", str(workspace)]) not in (ExitStatus.DONE, ExitStatus.NEEDS_A_PERSON):
            sys.exit("The run failed, so nothing was measured.")
    with duckdb.connect(workspace / "marts.duckdb", read_only=True) as marts:
        [(calls,)] = marts.sql("select count(own_initiated_at) from fct_call_reconciliation").fetchall()
        alarms = dict(marts.sql(ALARMS).fetchall())
    if not calls:
        sys.exit("The workspace has no calls of ours, so nothing was measured.")
    print(f"{calls:,} calls")
    for signal in SIGNALS:
        count = alarms.get(signal, 0)
        print(f"{signal:16}{count:6,} false alarms{count * 1e6 / calls:9.1f} per million calls")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", nargs="?", type=Path, help="one known to be free of fraud; simulated if left out")
    parser.add_argument("--copies", type=int, default=10, help="of the demo's twelve accounts")
    parser.add_argument("--seed", type=int, default=2)
    args = parser.parse_args()
    if args.workspace:
        measure(args.workspace)
    else:
        with TemporaryDirectory() as scratch:
            simulate(Path(scratch), args.copies, args.seed)
            measure(Path(scratch))


if __name__ == "__main__":
    main()
