"""Write a simulated operator's files to OUT/workspace and the right answers to OUT/truth."""

import argparse
import csv
import gzip
import shutil
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import duckdb
import yaml

HERE = Path(__file__).parent
CALLS_PER_EPISODE = 1.55
HONEST_VENDOR = {
    "skew_s": 0,
    "drift_s_per_day": 0,
    "stamp_step_s": 1,
    "withheld_share": 0,
    "echoes_call_id_share": 0,
    "lists_unanswered": False,
    "by_jurisdiction": False,
    "early_deck": False,
}
MACROS = """
create macro u(i, k) as (hash(hash(i::bigint * 64 + k) // 2 + {seed}) % 1000000007 + 0.5) / 1000000007;
create macro normal(i, k) as sqrt(-2 * ln(u(i, k))) * cos(2 * pi() * u(i, k + 1));
create macro digits(n) as n::varchar;
create macro dialled(n) as if(n < 20000000000, '', '011') || n;
create macro ten_digits(n) as if(n < 20000000000, digits(n)[2:], '011' || n);
create macro pretty(n) as if(
    n < 20000000000, '(' || digits(n)[2:4] || ') ' || digits(n)[5:7] || '-' || digits(n)[8:], '+' || n);
create macro clock(s) as printf('%02d:%02d:%02d', s // 3600, s // 60 % 60, s % 60);
"""

Settings = dict[str, Any]
Database = duckdb.DuckDBPyConnection


def simulate(db: Database, profile: Settings, values: Settings) -> None:
    db.execute(MACROS.format(**values))
    rows, share = [], 0.0
    for number, (name, vendor) in enumerate(profile["vendors"].items()):
        terms = vendor["terms"]
        first_s, next_s = map(int, terms["increments"].split("/"))
        row = {key: vendor["truth"].get(key, usual) for key, usual in HONEST_VENDOR.items()} | {
            "vendor": name,
            "vendor_no": number,
            "share_from": share,
            "share_to": share + vendor["share"],
            "first_s": first_s,
            "next_s": next_s,
            "unit": 10 ** (6 - terms["decimals"]),
            "rounding": terms["rounding"],
        }
        share = row["share_to"]
        rows.append("select " + ", ".join(f"{value!r} as {key}" for key, value in row.items()))
    db.execute("create table vendors as " + " union all ".join(rows))
    for script in ("traffic.sql", "billing.sql"):
        db.execute((HERE / script).read_text().format(**values))


def write_lines(db: Database, path: Path, query: str, header: str | None, trailer: str | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    body = path.parent / "body.tmp"
    db.execute(f"copy ({query}) to '{body}' (format csv, header false, quote '', escape '', delimiter '\x01')")
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as out, body.open("rb") as lines:
        if header:
            out.write(f"{header}\n".encode())
        shutil.copyfileobj(lines, out)
        if trailer:
            out.write(f"{trailer}\n".encode())
    body.unlink()


def write_call_logs(db: Database, inbox: Path, start: datetime) -> Settings:
    db.execute("create table logged as from calls where is_delivered order by hour, switch")
    for switch, hour in db.sql("select distinct switch, hour from logged").fetchall():
        query = f"""
            select concat_ws(',', call_id, strftime(make_timestamp(floor(initiated)::bigint * 1000000),
                '%Y-%m-%dT%H:%M:%SZ'), '+' || caller, '+' || callee, duration, status, vendor, 'u' || subscriber)
            from logged where switch = '{switch}' and hour = {hour} order by initiated + setup + talk, id"""
        path = inbox / "switch" / f"{switch}_{start + timedelta(hours=hour):%Y%m%d_%H}.csv"
        write_lines(db, path, query, "id,started,from,to,seconds,result,carrier,user", None)
    columns = {
        "call_id": "id",
        "initiated_at": "started",
        "caller": "from",
        "callee": "to",
        "duration_seconds": "seconds",
        "status": "result",
        "vendor": "carrier",
        "account": "user",
    }
    feed = {"kind": "call_log", "format": "csv", "every": "1h", "columns": columns}
    return {switch: {"files": f"switch/{switch}_*.csv"} | feed for switch in ("east", "west")}


def write_cdrs(db: Database, inbox: Path, name: str, vendor: Settings) -> Settings:
    layout, feed = vendor["layout"], vendor["feed"]
    db.execute(f"""
        create or replace table sent as
        select *, timezone('{feed.get("timezone", "UTC")}', to_timestamp(stamp)) as wall
        from billed where vendor = '{name}' order by position""")

    def write(label: str, condition: str) -> Path:
        path = inbox / feed["files"].replace("*", label)
        trailer = None
        if "trailer" in layout:
            [(trailer,)] = db.sql(f"select {layout['trailer']} from sent where {condition}").fetchall()
        query = f"select {layout['line']} from sent where {condition} order by position"
        write_lines(db, path, query, layout.get("header"), trailer)
        return path

    days = [day for (day,) in db.sql("select distinct wall::date from sent order by 1").fetchall()]
    paths = [write(f"{day:%Y%m%d}", f"wall::date = '{day}'") for day in days]
    if vendor["truth"].get("redelivers"):
        shutil.copy(paths[0], inbox / feed["files"].replace("*", f"{days[0]:%Y%m%d}_resent"))
    if vendor["truth"].get("overlaps"):
        write(f"{days[0]:%Y%m%d}_evening", f"wall::date = '{days[0]}' and hour(wall) >= 22")
    return {"kind": "vendor_cdr", "vendor": name} | feed


def write_decks(db: Database, inbox: Path, name: str, vendor: Settings, change: date) -> Settings:
    columns = {"prefix": "Code", "effective_from": "Effective"}
    if vendor["truth"].get("by_jurisdiction"):
        columns |= {"interstate_rate": "Inter", "intrastate_rate": "Intra", "indeterminate_rate": "Indet"}
        rates = "money(interstate) as Inter, money(intrastate) as Intra, money(intrastate) as Indet"
    else:
        columns |= {"rate": "Rate"}
        rates = "money(interstate) as Rate"
    decks = {date(2026, 1, 1): rates}
    if vendor["truth"].get("early_deck"):
        decks[change] = "money(next_rate) as Rate"
    (inbox / "decks").mkdir(exist_ok=True)
    for day, prices in decks.items():
        db.execute(f"""
            copy (select prefix as Code, {prices}, date '{day}' as Effective
                  from rates where vendor = '{name}' order by prefix::varchar)
            to '{inbox / "decks" / f"{name}_{day}.csv"}'""")
    return {"kind": "rate_deck", "vendor": name, "files": f"decks/{name}_*.csv", "format": "csv", "columns": columns}


def write_invoices(db: Database, inbox: Path, name: str, vendor: Settings, faulty: bool) -> Settings:
    zone, shift = vendor["terms"]["timezone"], vendor["terms"]["cycle_start_day"] - 1
    markup = "1.03" if faulty and vendor["truth"].get("pads_invoice") else "1"
    db.execute(f"""
        insert into invoices
        select vendor, min(day), max(day), upper(vendor) || strftime(min(day), '-%Y%m%d'),
            sum(charge), round(sum(charge) * {markup}, 2)
        from (select *, timezone('{zone}', to_timestamp(stamp))::date as day from billed where vendor = '{name}')
        group by vendor, date_trunc('month', day - {shift})""")
    header = ["invoice_id", "issued_on", "period_start", "period_end", "line_type", "description", "amount"]
    (inbox / "invoices").mkdir(exist_ok=True)
    for row in db.sql(f"""
        select invoice_id, period_end + 5, period_start, period_end, 'usage', 'Voice termination', invoiced_amount
        from invoices where vendor = '{name}'""").fetchall():
        with (inbox / "invoices" / f"{name}_{row[2]:%Y%m%d}.csv").open("w", newline="") as out:
            csv.writer(out).writerows([header, row])
    return {"kind": "invoice", "vendor": name, "files": f"invoices/{name}_*.csv", "format": "csv"}


def write_truth(db: Database, truth: Path) -> None:
    truth.mkdir()
    own = """select call_id, vendor, episode, kind, caller, callee, floor(initiated)::bigint as initiated,
        duration, status, initiated + setup + talk as ended from logged"""
    for name, query in {"own": own, "vendor": "from billed", "invoices": "from invoices"}.items():
        db.execute(f"copy ({query}) to '{truth / name}.parquet'")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a folder that does not exist yet")
    parser.add_argument("--calls", type=int, default=50_000, help="calls a day, roughly")
    parser.add_argument("--days", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--honest", action="store_true", help="messy files, but no billing mistakes")
    parser.add_argument("--unconfirmed", action="store_true", help="leave `confirmed` out of the settings")
    parser.add_argument("--profile", type=Path, default=HERE / "profile.yml")
    args = parser.parse_args()

    if args.out.exists():
        parser.error(f"{args.out} exists already. Name a new folder.")
    profile = yaml.safe_load(args.profile.read_text())
    start = datetime.combine(profile["first_day"], time(), UTC)
    deck_change = start + timedelta(days=max(1, args.days // 2))
    values = profile["traffic"] | {
        "seed": args.seed,
        "days": args.days,
        "episodes": round(args.calls * args.days / CALLS_PER_EPISODE),
        "subscribers": max(100, args.calls // 5),
        "first_second": int(start.timestamp()),
        "deck_change": int(deck_change.timestamp()),
        "lost_hour": 15,
        "faulty": not args.honest,
    }
    inbox = args.out / "workspace" / "inbox"
    args.out.mkdir(parents=True)
    scratch = args.out / "scratch.duckdb"
    with duckdb.connect(scratch, config={"memory_limit": "8GB"}) as db:
        simulate(db, profile, values)
        db.execute("""create table invoices (vendor text, period_start date, period_end date,
            invoice_id text, cdr_amount decimal(18, 6), invoiced_amount decimal(18, 2))""")
        feeds = write_call_logs(db, inbox, start)
        for name, vendor in profile["vendors"].items():
            feeds[f"{name}_cdrs"] = write_cdrs(db, inbox, name, vendor)
            feeds[f"{name}_rates"] = write_decks(db, inbox, name, vendor, deck_change.date())
            feeds[f"{name}_invoices"] = write_invoices(db, inbox, name, vendor, not args.honest)
        write_truth(db, args.out / "truth")
        [(own, theirs)] = db.sql("select (select count(*) from logged), (select count(*) from billed)").fetchall()
    scratch.unlink()

    config = {"country": "US", "vendors": {n: v["terms"] for n, v in profile["vendors"].items()}, "feeds": feeds}
    if not args.unconfirmed:
        config["confirmed"] = {"prices": "2099-12-31", "logs": "2099-12-31"}
    yaml.SafeDumper.ignore_aliases = lambda *_: True
    (args.out / "workspace" / "reconciler.yml").write_text(yaml.safe_dump(config, sort_keys=False))
    print(f"{own:,} own calls and {theirs:,} vendor records in {args.out / 'workspace'}")


if __name__ == "__main__":
    main()
