"""Simulated workspaces to measure: the scenario's, one with a very busy number, and one with many vendors."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import duckdb
import yaml

SCENARIO = Path(__file__).parents[1] / "scenario"
ANY_CALLER, ANY_CALLEE = "12122000000 + hash(n, 5) % 7000000", "14152000000 + hash(n, 6) % 7000000"
SETTINGS = {
    "vendors": {"acme": {"increments": "6/6", "decimals": 6, "rounding": "up"}},
    "feeds": {
        kind: {"kind": kind, "vendor": "acme", "files": f"{kind}*"} for kind in ("call_log", "vendor_cdr", "rate_deck")
    },
}


def scenario(folder: Path, calls: int, days: int) -> Path:
    """Generated once per size, since that takes longer than some of the runs."""
    out = folder / f"scenario_{calls}_{days}"
    if not (out / "workspace/reconciler.yml").exists():
        shutil.rmtree(out, ignore_errors=True)
        command = [sys.executable, SCENARIO / "generate.py", out, "--calls", str(calls), "--days", str(days)]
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


def weekly_decks(workspace: Path, count: int, rows: int) -> None:
    """Whole decks, the last of them in force on the day of `one_day`. Each changes a tenth of the rates."""
    feeds = SETTINGS["feeds"] | {"rate_deck": SETTINGS["feeds"]["rate_deck"] | {"deck_update": "replace"}}
    (workspace / "reconciler.yml").write_text(yaml.safe_dump(SETTINGS | {"feeds": feeds}))
    (workspace / "inbox/rate_deck.csv").unlink()
    with duckdb.connect() as db:
        for week in range(count):
            db.sql(f"""
                select if(n = 0, 1, 14000000 + n) as prefix, 'Area ' || n // 1000 as destination,
                    0.06 + hash(n, (n + {week}) // 10) % 50 * 0.001 - if(n % 97 = 0, 0.05, 0) as rate,
                    date '2026-03-09' - {7 * week} as effective_from
                from range({rows}) as numbers (n)
            """).write_csv(str(workspace / f"inbox/rate_deck_{100 - week}.csv"))


def messages(target: Path, rows: int) -> Path:
    """A day's usage log in hourly files, with the texts that are never loaded."""
    shutil.rmtree(target, ignore_errors=True)
    (inbox := target / "inbox").mkdir(parents=True)
    feeds = {"sms": {"kind": "usage_log", "vendor": "acme", "files": "sms*"}}
    (target / "reconciler.yml").write_text(yaml.safe_dump(SETTINGS | {"feeds": feeds}))
    with duckdb.connect() as db:
        for hour in range(24):
            db.sql(f"""
                select md5(n::varchar) as event_id,
                    timestamp '2026-03-10' + to_seconds(n * 86400 // {rows}) as occurred_at,
                    'sms' as unit, 1 + hash(n) % 3 as quantity, 'Your code is ' || hash(n, 1) % 1000000 as body
                from range({hour * rows // 24}, {(hour + 1) * rows // 24}) as numbers (n)
            """).write_csv(str(inbox / f"sms_{hour:02}.csv"))
    return target


def many_vendors(target: Path, calls: int, vendors: int, days: int) -> Path:
    """One log, and a file of records and a deck for each vendor. One record in a hundred is a minute too long."""
    shutil.rmtree(target, ignore_errors=True)
    (inbox := target / "inbox").mkdir(parents=True)
    names = [f"v{number}" for number in range(vendors)]
    feeds = {"switch": {"kind": "call_log", "files": "call_log*"}}
    with duckdb.connect() as db:
        db.execute(f"""
            create table calls as
            select n, 'v' || n % {vendors} as vendor, '+' || ({ANY_CALLER}) as caller, '+' || ({ANY_CALLEE}) as callee,
                1 + hash(n, 1) % 300 as talk,
                timestamp '2026-03-01' + to_seconds(n * {days * 86400 - 400} // {calls}) as dialled
            from range({calls}) as numbers (n)""")
        logged = (
            "select n as call_id, vendor, caller, callee, dialled as initiated_at, talk as duration_seconds from calls"
        )
        db.sql(logged).write_csv(str(inbox / "call_log.csv"))
        for name in names:
            db.sql(f"""
                select n as record_id, caller, callee, dialled + to_seconds((2 + hash(n, 3) % 9)::int) as connected_at,
                    (talk + 5) // 6 * 6 + if(hash(n, 4) % 100 = 0, 60, 0) as billed_seconds,
                    billed_seconds::int * 0.001 as charge
                from calls where vendor = '{name}'""").write_csv(str(inbox / f"{name}_vendor_cdr.csv"))
            (inbox / f"{name}_rate_deck.csv").write_text("prefix,rate\n1,0.06\n")
            for kind in ("vendor_cdr", "rate_deck"):
                feeds[f"{name}_{kind}"] = {"kind": kind, "vendor": name, "files": f"{name}_{kind}*"}
    terms = {name: dict(SETTINGS["vendors"]["acme"]) for name in names}
    (target / "reconciler.yml").write_text(yaml.safe_dump({"vendors": terms, "feeds": feeds}))
    return target
