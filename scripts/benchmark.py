"""Measures speed and memory on simulated traffic. Each figure is a ratio to something timed in the same run.

    python scripts/benchmark.py day

Run nothing else beside it.
"""

import argparse
import json
import os
import platform
import re
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from statistics import median

import duckdb
import psutil
from benchmarking.measure import Measured, bytes_in, measure, phase_seconds, reconciler, release
from benchmarking.workspaces import (
    ANY_CALLEE,
    ANY_CALLER,
    SCENARIO,
    deliver,
    fresh_workspace,
    many_vendors,
    messages,
    one_day,
    scenario,
    weekly_decks,
)
from scenario.score import score

LAST_RELEASE = "7c2a2c8"


def count_calls(workspace: Path) -> int:
    with duckdb.connect(workspace / "marts.duckdb", read_only=True) as marts:
        return marts.sql("select sum(own_calls) from fct_vendor_days").fetchall()[0][0]


def load_seconds(workspace: Path) -> float:
    with closing(sqlite3.connect(workspace / "store/ledger.sqlite")) as ledger:
        query = "select min(started_at), max(finished_at) from batch_steps where step <> 'transformed'"
        began, ended = map(datetime.fromisoformat, ledger.execute(query).fetchone())
    return (ended - began).total_seconds()


def floor_seconds(source: Path) -> float:
    return float(measure(sys.executable, SCENARIO / "floor.py", source).output.split()[-1])


def ask(workspace: Path, query: str) -> list[tuple]:
    with duckdb.connect(workspace / "marts.duckdb", read_only=True) as marts:
        return marts.sql(query).fetchall()


def dispute_all(command: Callable[..., Measured], workspace: Path, packs: Path) -> int:
    """Each vendor's largest claim."""
    largest = """select vendor, arg_max(invoice_id, claimable_amount) from fct_invoice_reconciliation
        where claimable_amount > 0 group by vendor"""
    invoices = ask(workspace, largest)
    shutil.rmtree(packs, ignore_errors=True)
    for vendor, invoice in invoices:
        command("dispute", workspace, vendor, invoice, "--out", packs / vendor)
    for vendor, invoice in invoices:
        command("track", workspace, vendor, f"{invoice}-D1", "sent")
    return len(invoices)


def day(options: argparse.Namespace) -> None:
    """One day, files to published marts with tests, beside DuckDB merely loading the files."""
    out = scenario(options.folder, options.calls, 1)
    source = out / "workspace"
    workspace = fresh_workspace(source, options.folder / "day")
    # Timed on both sides of the run, since a shared machine's speed drifts.
    before, run, after = floor_seconds(source), reconciler("run", workspace), floor_seconds(source)
    floor = (before + after) / 2
    calls = count_calls(workspace)
    print(f"{calls:,} calls: {run.seconds:.1f} s, {run.seconds / floor:.1f} times the floor of {floor:.1f} s")
    print(f"peak memory {run.peak_gib:.2f} GiB")
    print(f"seconds by phase: load {load_seconds(workspace):.1f}, {phase_seconds(workspace)}")
    sizes = {folder: bytes_in(workspace / folder) / calls for folder in ("originals", "store/raw", "store/built")}
    print("bytes a call:", ", ".join(f"{folder} {size:.0f}" for folder, size in sizes.items()))
    print(f"a run with nothing new: {reconciler('run', workspace).seconds:.1f} s")
    print("scores:", json.dumps(score(out, workspace / "marts.duckdb", with_evidence=False)))

    for memory in options.memory:
        tight = reconciler("run", fresh_workspace(source, workspace), RECONCILER_MEMORY=memory)
        print(f"limited to {memory}: {tight.seconds / run.seconds:.2f} times as long, peak {tight.peak_gib:.2f} GiB")
    if options.release:
        then = release(LAST_RELEASE, options.folder)("run", fresh_workspace(source, workspace))
        print(f"{LAST_RELEASE}: {then.seconds:.1f} s, {then.seconds / floor:.1f} times the floor", end="")
        print(f", peak {then.peak_gib:.2f} GiB. Now takes {run.seconds / then.seconds:.2f} times as long")
    if options.growth:
        tenth = scenario(options.folder, options.calls // 10, 1) / "workspace"
        small = reconciler("run", fresh_workspace(tenth, workspace))
        print(f"a tenth of the calls: {small.seconds:.1f} s, so ten times take {run.seconds / small.seconds:.1f} times")


def history(options: argparse.Namespace) -> None:
    """Adding a day to a history, with disputes, beside the first day."""
    source = scenario(options.folder, options.calls, options.days + 1) / "workspace"

    def date_in(file: Path) -> str:
        found = re.search(r"20\d{6}", file.name)
        return found[0] if found else ""

    days = sorted({date_in(file) for file in (source / "inbox/switch").iterdir()})
    workspace = fresh_workspace(source, options.folder / "history", lambda file: date_in(file) <= days[0])
    first = reconciler("run", workspace)
    deliver(source, workspace, lambda file: date_in(file) <= days[-2])
    backfill = reconciler("run", workspace)
    print(f"the first day: {first.seconds:.1f} s")
    print(f"{options.days - 1} more: {backfill.seconds:.1f} s, peak {backfill.peak_gib:.2f} GiB")
    disputed = dispute_all(reconciler, workspace, options.folder / "packs")
    print(f"a run after sending {disputed} disputes: {reconciler('run', workspace).seconds:.1f} s")
    deliver(source, workspace, lambda file: date_in(file) <= days[-1])
    added = reconciler("run", workspace)
    print(f"one more day: {added.seconds:.1f} s, {added.seconds / first.seconds:.2f} times the first")
    print(f"seconds by phase: {phase_seconds(workspace)}")
    print(f"a run with nothing new: {reconciler('run', workspace).seconds:.1f} s")


def lookup(options: argparse.Namespace) -> None:
    """A busy subscriber's calls over the whole of `history`, beside grep. Each is timed five times."""
    workspace = options.folder / "history"
    if not (workspace / "marts.duckdb").exists():
        history(options)
    number = next((workspace / "inbox/switch").iterdir()).read_text().splitlines()[1].split(",")[2]
    words = ["lookup", workspace, number, "--from", "2000-01-01", "--to", "2099-12-31", "--format", "json"]
    lookups = [reconciler(*words) for _ in range(5)]
    greps = [measure("grep", "-rF", number[-10:], workspace / "inbox") for _ in range(5)]
    print(f"{len(json.loads(lookups[0].output)['calls'])} of {count_calls(workspace):,} calls")
    for name, runs in (("look-up", lookups), ("grep over the raw files", greps)):
        seconds = [run.seconds for run in runs]
        print(f"{name}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def small(options: argparse.Namespace) -> None:
    """One more file, and a run after a decision, beside the last release. Each is the median of three."""
    source = scenario(options.folder, options.calls, 6) / "workspace"
    late = sorted((source / "inbox/alder").iterdir())[-3:]
    seconds = {}
    for name, command in (("now", reconciler), (LAST_RELEASE, release(LAST_RELEASE, options.folder))):
        workspace = fresh_workspace(source, options.folder / "small", lambda file: file not in late)
        command("run", workspace)
        more, decided = [], []
        for file in late:
            deliver(source, workspace, file.samefile)
            more.append(command("run", workspace).seconds)
        for (finding,) in ask(
            workspace, "select finding_id from fct_findings where calls > 0 order by amount desc limit 3"
        ):
            command("dismiss", workspace, "--finding", finding, "--reason", "Agreed")
            decided.append(command("run", workspace).seconds)
        seconds[name] = median(more), median(decided)
    print(f"{count_calls(workspace):,} calls")
    for work, now, then in zip(("one more file", "a run after a dismissal"), *seconds.values(), strict=True):
        print(f"{work}: {now:.1f} s, {now / then:.2f} times the {then:.1f} s of {LAST_RELEASE}")


def spread(options: argparse.Namespace) -> None:
    """The same calls as one vendor-day and as 20 vendors by 60 days. Then twice as many, as 300 vendors by 60 days."""
    seconds = []
    for calls, vendors, days in ((options.calls, 1, 1), (options.calls, 20, 60), (2 * options.calls, 300, 60)):
        workspace = many_vendors(options.folder / "spread", calls, vendors, days)
        run = reconciler("run", workspace)
        seconds.append(run.seconds)
        stored = sum(file.is_file() for file in (workspace / "store").rglob("*"))
        print(
            f"{calls:,} calls, {vendors} by {days}: {run.seconds:.1f} s, {run.seconds / seconds[0]:.1f} times", end=""
        )
        print(f" the first, peak {run.peak_gib:.2f} GiB, {stored:,} files")


def files(options: argparse.Namespace) -> None:
    """The same rows in 5,000 files and in 50."""
    for count in (50, 5000):
        workspace = one_day(options.folder / "files", options.calls, ANY_CALLER, ANY_CALLEE, count)
        run = reconciler("run", workspace)
        print(f"{count:,} files: loaded in {load_seconds(workspace):.1f} s, whole run {run.seconds:.1f} s")


def skew(options: argparse.Namespace) -> None:
    """One number called all day, and one pair redialled all day, each beside as many calls to different numbers."""
    for name, calls, caller in (
        ("one number", options.calls, ANY_CALLER),
        ("one pair", options.calls // 10, "12125550100"),
    ):
        spread = reconciler("run", one_day(options.folder / "skew", calls, ANY_CALLER, ANY_CALLEE))
        workspace = one_day(options.folder / "skew", calls, caller, "14155550123")
        busy = reconciler("run", workspace)
        with duckdb.connect(workspace / "marts.duckdb", read_only=True) as marts:
            [(paired, claims)] = marts.sql("""
                select
                    sum(pairs) / sum(vendor_records),
                    (select count(*) from fct_vendor_errors where claim_status = 'claimable')
                from fct_vendor_days""").fetchall()
        print(f"{name}, {calls:,} calls: {busy.seconds / spread.seconds:.2f} times as long as spread calls", end="")
        print(f" ({spread.seconds:.1f} s), peak {busy.peak_gib:.2f} GiB, {paired:.2%} paired, {claims} false claims")


def usage(options: argparse.Namespace) -> None:
    """A day's usage log, beside one with a tenth of the rows."""
    tenth = reconciler("run", messages(options.folder / "usage", options.calls // 10))
    run = reconciler("run", messages(options.folder / "usage", options.calls))
    print(f"{options.calls:,} rows: {run.seconds:.1f} s, {run.seconds / tenth.seconds:.1f} times a tenth", end="")
    print(f", peak {run.peak_gib:.2f} GiB")


def compare(options: argparse.Namespace) -> None:
    """`reconciler compare`, beside `reconciler run` on the same two files: a log and CDRs, then two priced files."""
    workspace = one_day(options.folder / "compare", options.calls, ANY_CALLER, ANY_CALLEE)
    log, cdrs = workspace / "inbox/call_log_00000.csv", workspace / "inbox/vendor_cdr.csv"
    priced = options.folder / "priced.csv"
    with duckdb.connect() as db:
        rows = db.read_csv(str(log), all_varchar=True)
        rows.select("*, duration_seconds::int * 0.001 as charge").write_csv(str(priced))
    run = reconciler("run", workspace)
    print(f"{options.calls:,} calls a side. run: {run.seconds:.1f} s, peak {run.peak_gib:.2f} GiB")
    for name, ours in (("a log and CDRs", log), ("charges on both sides", priced)):
        compared = reconciler("compare", ours, cdrs, "--json")
        pairs = json.loads(compared.output.splitlines()[-1])["matched_calls"]
        print(f"compare, {name}: {compared.seconds:.1f} s, {compared.seconds / run.seconds:.2f} times the run", end="")
        print(f", peak {compared.peak_gib:.2f} GiB, {pairs:,} pairs")


def decks(options: argparse.Namespace) -> None:
    """One more file of calls beside twenty weekly decks, and beside one. Each is the median of three."""
    seconds = []
    for count in (1, 20):
        workspace = one_day(options.folder / "decks", 3000, ANY_CALLER, ANY_CALLEE, files=4)
        weekly_decks(workspace, count, options.calls)
        late = [file.rename(workspace / file.name) for file in sorted(workspace.glob("inbox/call_log*"))[1:]]
        first, runs = reconciler("run", workspace), []
        for file in late:
            file.rename(workspace / "inbox" / file.name)
            runs.append(reconciler("run", workspace).seconds)
        seconds.append(median(runs))
        print(f"{count} of {options.calls:,} rows: compiled in {first.seconds:.1f} s, peak {first.peak_gib:.2f} GiB")
        print(f"one more file of calls: {seconds[-1]:.1f} s, {seconds[-1] / seconds[0]:.2f} times that beside one deck")


def main() -> None:
    benchmarks = {
        each.__name__: each for each in (day, history, lookup, small, spread, files, skew, usage, compare, decks)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", nargs="?", choices=benchmarks, default="day")
    parser.add_argument("--calls", type=int, help="calls a day; for spread, in all; for decks, the rows of a deck")
    parser.add_argument("--days", type=int, default=30, help="history: the days before the one that is added")
    parser.add_argument("--memory", action="append", default=[], help="day: run again under this limit, such as 2GiB")
    parser.add_argument("--growth", action="store_true", help="day: also run a tenth of the calls")
    parser.add_argument("--release", action="store_true", help="day: also run the last release")
    parser.add_argument("--folder", type=Path, help="keep the generated files here (default: a temporary folder)")
    options = parser.parse_args()
    usual_calls = {"day": 10_000_000, "usage": 10_000_000, "small": 3000, "spread": 18_000, "decks": 500_000}
    options.calls = options.calls or usual_calls.get(options.benchmark, 1_000_000)
    print(f"{platform.machine()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB", flush=True)
    with tempfile.TemporaryDirectory() as temporary:
        options.folder = (options.folder or Path(temporary)).resolve()
        options.folder.mkdir(parents=True, exist_ok=True)
        reconciler("run", one_day(options.folder / "first", 10, ANY_CALLER, ANY_CALLEE))  # compiles, once for a release
        benchmarks[options.benchmark](options)


if __name__ == "__main__":
    main()
