"""What an analyst might write instead: read, normalise, one as-of join, rate. It checks and explains nothing.

python scripts/polars_baseline.py WORKSPACE OUT.parquet
"""

import gzip
import sys
from pathlib import Path

import polars as pl
import yaml


def read_file(path: Path, feed: dict) -> pl.DataFrame:
    data, columns = path.read_bytes(), feed["columns"]
    data = gzip.decompress(data) if path.suffix == ".gz" else data
    if feed["format"] == "fixed":
        lines = pl.read_csv(data, has_header=False, separator="\x01", new_columns=["line"], quote_char=None)
        spans = {field: [int(end) for end in span.split("-")] for field, span in columns.items()}
        return lines.filter(pl.col("line").str.starts_with(feed["record_prefix"])).select(
            pl.col("line").str.slice(first - 1, last - first + 1).str.strip_chars().alias(field)
            for field, (first, last) in spans.items()
        )
    if feed["format"] == "jsonl":
        table = pl.read_ndjson(data).cast(pl.String)
    else:
        data = data[
            data.rfind(b"\n", 0, data.find(columns["callee" if "callee" in columns else "prefix"].encode())) + 1 :
        ]
        separator = max(",;|\t", key=data[: data.find(b"\n")].decode().count)
        table = pl.read_csv(data, separator=separator, infer_schema=False)
    return table.select(pl.concat_str(name, separator=" ").alias(field) for field, name in columns.items())


def e164(column: str, feed: dict) -> pl.Expr:
    text = pl.col(column)
    for prefix in feed.get("strip_prefixes", []):
        text = text.str.strip_prefix(prefix)
    digits = text.str.replace_all(r"\D", "").str.replace("^(011|00)", "")
    return pl.when(digits.str.len_bytes() == 10).then("1" + digits).otherwise(digits).cast(pl.Int64, strict=False)


def read_calls(inbox: Path, feed: dict, time: str) -> pl.DataFrame:
    table = pl.concat(read_file(path, feed) for path in sorted(inbox.glob(feed["files"]))).drop_nulls("callee")
    moment = pl.col(time).str.to_datetime(
        feed.get("time_format"), time_zone=feed.get("timezone", "UTC"), ambiguous="earliest", strict=False
    )
    return table.with_columns(at=moment.dt.epoch("s"), caller=e164("caller", feed), callee=e164("callee", feed))


def pair(calls: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    """Each record takes the last call to its number dialled before it, on a clock learnt from single calls."""
    single = pl.col("callee").is_unique()
    gaps = records.filter(single).join(calls.filter(single), on="callee").select(pl.col("at") - pl.col("at_right"))
    records = records.with_columns(pl.col("at") - int(gaps["at"].quantile(0.002))).sort("at")
    calls = calls.filter(pl.col("status") != "failed").select("callee", "at", "duration_seconds", own_call_id="call_id")
    calls = calls.with_columns(has_talk=pl.col("duration_seconds") != "0").sort("at")
    records = records.with_columns(has_talk=pl.col("seconds") > 0)
    return records.join_asof(calls, on="at", by=["callee", "has_talk"], tolerance=150, check_sortedness=False)


def rate(pairs: pl.DataFrame, deck: pl.DataFrame, terms: dict) -> pl.DataFrame:
    first, step = map(int, terms["increments"].split("/"))
    deck = deck.select("prefix", rate=pl.col("rate" if "rate" in deck.columns else "interstate_rate").cast(pl.Float64))
    pairs = pairs.with_columns(rate=pl.lit(None, pl.Float64), digits=pl.col("callee").cast(pl.String))
    for length in sorted(set(deck["prefix"].str.len_bytes()), reverse=True):
        found = pl.col("digits").str.head(length).replace_strict(deck["prefix"], deck["rate"], default=None)
        pairs = pairs.with_columns(rate=pl.coalesce("rate", found))
    talk = pl.col("duration_seconds").cast(pl.Int64)
    seconds = pl.when(talk > 0).then(first + ((talk - first).clip(0) + step - 1) // step * step).otherwise(0)
    return pairs.with_columns(expected=(seconds * pl.col("rate") / 60).round(terms["decimals"]))


def main(workspace: Path, out: Path) -> None:
    settings, inbox = yaml.safe_load((workspace / "reconciler.yml").read_text()), workspace / "inbox"
    feeds = settings["feeds"].values()
    calls = pl.concat(read_calls(inbox, feed, "initiated_at") for feed in feeds if feed["kind"] == "call_log")
    results = []
    for vendor, terms in settings["vendors"].items():
        own = {feed["kind"]: feed for feed in feeds if feed.get("vendor") == vendor}
        parts = pl.col("billed_seconds").str.split(":").cast(pl.List(pl.Int64))
        seconds = sum(parts.list.get(-1 - place, null_on_oob=True).fill_null(0) * 60**place for place in range(3))
        records = read_calls(inbox, own["vendor_cdr"], "connected_at").unique("record_id")
        records = records.select(
            "callee",
            "at",
            seconds=seconds,
            vendor_record_id="record_id",
            charge=pl.col("charge").str.strip_prefix("$").str.replace(",", ".").cast(pl.Float64),
        )
        deck = read_file(min(inbox.glob(own["rate_deck"]["files"])), own["rate_deck"])
        rated = rate(pair(calls.filter(pl.col("vendor") == vendor), records), deck, terms)
        results.append(rated.select("vendor_record_id", "own_call_id", "charge", "expected", vendor=pl.lit(vendor)))
    pl.concat(results).write_parquet(out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
