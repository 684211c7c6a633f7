"""Simulated workspaces to measure: the outside scenario's, and two with one very busy number."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import duckdb
import yaml

SETTINGS = {
    "vendors": {"acme": {"increments": "6/6", "decimals": 6, "rounding": "up"}},
    "feeds": {
        kind: {"kind": kind, "vendor": "acme", "files": f"{kind}*"} for kind in ("call_log", "vendor_cdr", "rate_deck")
    },
}


def scenario(generator: Path, folder: Path, calls: int, days: int) -> Path:
    """Generated once per size, since that takes longer than some of the runs."""
    out = folder / f"scenario_{calls}_{days}"
    if not (out / "workspace/reconciler.yml").exists():
        shutil.rmtree(out, ignore_errors=True)
        command = [sys.executable, generator / "generate.py", out, "--calls", str(calls), "--days", str(days)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return out


def fresh_workspace(source: Path, target: Path, wanted: Callable[[Path], bool] = lambda file: True) -> Path:
    shutil.rmtree(target, ignore_errors=True)
    (target / "inbox").mkdir(parents=True)
    shutil.copy(source / "reconciler.yml", target)
    deliver(source, target, wanted)
    return target


def deliver(source: Path, target: Path, wanted: Callable[[Path], bool]) -> None:
    for file in (source / "inbox").rglob("*"):
        link = target / file.relative_to(source)
        if file.is_file() and wanted(file) and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.hardlink_to(file)


def one_day(target: Path, calls: int, caller: str, callee: str, files: int = 1) -> Path:
    """Evenly spaced short calls, 1% of them unbilled. `caller` and `callee` are SQL over the call's number, n."""
    shutil.rmtree(target, ignore_errors=True)
    inbox = target / "inbox"
    inbox.mkdir(parents=True)
    (target / "reconciler.yml").write_text(yaml.safe_dump(SETTINGS))
    (inbox / "rate_deck.csv").write_text("prefix,rate\n1,0.06\n")
    with duckdb.connect() as db:
        db.execute(f"""
            create table calls as
            select n, '+' || ({caller}) as caller, '+' || ({callee}) as callee, 1 + hash(n, 1) % 30 as talk,
                timestamp '2026-03-10' + to_seconds(n * 86000 // {calls}) as dialled
            from range({calls}) as numbers (n)""")
        db.sql("""
            select 'r' || n as record_id, if(hash(n, 2) % 10 = 0, null, caller) as caller, callee,
                dialled + to_seconds((2 + hash(n, 3) % 9)::int) as connected_at, (talk + 5) // 6 * 6 as billed_seconds,
                billed_seconds::int * 0.001 as charge
            from calls where hash(n, 4) % 100 > 0""").write_csv(str(inbox / "vendor_cdr.csv"))
        rows = db.sql("select concat_ws(',', 'c' || n, caller, callee, dialled, talk) from calls order by n").fetchall()
    size = -(-calls // files)
    for number in range(files):
        lines = [
            "call_id,caller,callee,initiated_at,duration_seconds",
            *(row for (row,) in rows[number * size : (number + 1) * size]),
        ]
        (inbox / f"call_log_{number:05}.csv").write_text("\n".join(lines) + "\n")
    return target
