import gzip
from collections import Counter
from datetime import date

import duckdb
import pytest
from loading_dock import CDR_FEED, cdrs

from reconciler import progress
from reconciler.ingest.load import raw_writer
from reconciler.ingest.load.placing import cycle_of
from reconciler.records import RAW_COLUMNS
from reconciler.sql import read_parquet

LOG = {"kind": "call_log", "files": "log*"}
SAMPLES = {
    "call_log": "callee,initiated_at\n+14155550100,2026-03-01 10:00:00\n",
    "vendor_cdr": cdrs([1, 2000]) + "r3,1,2,never,60,0.01\n",
    "rate_deck": "prefix,rate\n44,0.01\n",
    "destination_codes": "prefix,destination\n44,United Kingdom\n",
    "invoice": "invoice_id,period_start,period_end,line_type,amount\nA,2026-03-01,2026-03-31,usage,5\n",
    "inventory": "number\n+12125550100\n",
    "usage_log": "occurred_at,unit\n2026-03-01 10:00:00,sms\n",
}


def test_every_dataset_has_exactly_the_agreed_columns(dock):
    dock.configure(**{kind: {"kind": kind, "vendor": "acme", "files": kind} for kind in SAMPLES})
    for kind, content in SAMPLES.items():
        dock.put(kind, content)
    dock.take_in()
    files = dock.ledger("select dataset, path from raw_files")
    assert {dataset for dataset, _ in files} == set(RAW_COLUMNS)
    for dataset, path in files:
        columns = duckdb.execute(f"describe from {read_parquet([dock.root / path])}").fetchall()
        expected = [(name, str(duckdb.sqltype(data_type))) for name, data_type in RAW_COLUMNS[dataset].items()]
        assert [column[:2] for column in columns] == expected
    assert dock.batches("records_read, records_rejected")[1] == (3, 1)
    assert dock.rows("line, raw_text", "rejected") == [(4, "r3,1,2,never,60,0.01")]


@pytest.mark.parametrize(
    ("zone", "times", "days"),
    [
        ("America/New_York", ["2026-03-07 18:59:59", "2026-03-07 19:00:00"], ["2026-03-07", "2026-03-08"]),
        ("America/New_York", ["2026-03-08 19:59:59", "2026-03-08 20:00:00"], ["2026-03-08", "2026-03-09"]),
        ("Asia/Kathmandu", ["2026-03-08 05:44:59", "2026-03-08 05:45:00"], ["2026-03-07", "2026-03-08"]),
        ("Asia/Tokyo", ["2026-03-08T01:00:00", "2026-03-08T01:00:00Z"], ["2026-03-07", "2026-03-08"]),
    ],
)
def test_rows_go_to_their_utc_day_and_its_cycle(dock, zone, times, days):
    dock.configure({"acme": {"cycle_start_day": 8}}, cdrs=CDR_FEED | {"timezone": zone})
    dock.deliver("cdr.csv", "callee,connected_at,billed_seconds\n" + "".join(f"1,{time},6\n" for time in times))
    assert dock.rows("day::varchar") == days
    assert dock.ledger("select vendor, day, records from batch_days order by day") == [("acme", day, 1) for day in days]
    for path, day, last_day in dock.ledger("select path, day, last_day from raw_files"):
        cycle = "2026-02-08" if day == "2026-03-07" else "2026-03-08"
        assert path.startswith(f"store/raw/vendor_cdr/cycle={cycle}/day={day}/")
        assert (last_day == "2026-03-09") == (days == ["2026-03-08", "2026-03-09"])  # quiet days share a cycle's file
        held = duckdb.execute(f"select distinct day::varchar from {read_parquet([dock.root / path])}").fetchall()
        assert set(held) == {(day,), (last_day,)}


def test_a_cycle_starts_on_the_last_day_of_a_short_month():
    starts = [cycle_of(date(2026, *day), 31) for day in [(1, 1), (2, 27), (2, 28), (3, 30), (3, 31)]]
    assert list(map(str, starts)) == ["2025-12-31", "2026-01-31", "2026-02-28", "2026-02-28", "2026-03-31"]


def test_a_batch_knows_its_span_in_utc(dock):
    dock.configure(log=LOG | {"vendor": "acme", "timezone": "Europe/Berlin"})
    rows = "1,2026-03-01 10:00:00,2026-03-01 12:00:00\n2,2026-03-01 11:00:00,2026-03-01 11:30:00\n"
    dock.deliver("log.csv", "callee,initiated_at,ended_at\n" + rows)
    span = ("2026-03-01 09:00:00", "2026-03-01 10:00:00", "2026-03-01 10:30:00")
    assert dock.batches("first_at, last_at, first_ended_at") == [span]


def test_a_row_s_vendor_comes_from_its_name_its_trunk_or_the_feed(dock):
    vendors = {"acme": {"trunks": ["gw-*", "z*"]}, "Zenith": {}, "o'neil": {}}
    dock.configure(vendors, log=LOG | {"vendor": "o'neil"})
    rows = "".join(f"1,2026-03-01 10:00:00,{trunk}\n" for trunk in ["ZENITH", "GW-7", "", "other"])
    dock.deliver("log.csv", "callee,initiated_at,vendor\n" + rows)
    expected = [("Zenith", "ZENITH"), ("acme", "GW-7"), ("o'neil", None), (None, "other")]
    assert dock.rows("vendor, trunk", "call_log") == expected


def test_a_resent_file_is_a_duplicate_within_its_kind_and_vendor(dock):
    dock.configure(cdrs=CDR_FEED, same=CDR_FEED | {"files": "s*"}, other=CDR_FEED | {"files": "o*", "vendor": "zenith"})
    for name in ["cdr_1.csv", "cdr_2.csv", "same.csv", "other.csv"]:
        dock.put(name, cdrs([1, 2]))
    dock.take_in()
    dock.deliver("cdr_0.csv", cdrs([1, 2]))
    first, again = ("loaded", None, 2), ("duplicate", 1, 2)
    assert dock.batches("status, repeats_batch_id, records_read") == [first, again, again, first, again]
    assert dock.rows("vendor") == ["acme", "acme", "zenith", "zenith"]


@pytest.mark.parametrize("content", ["", cdrs([])])
def test_files_without_records_are_never_duplicates(dock, content):
    dock.configure(cdrs=CDR_FEED | {"sequence": "cdr_{n}.csv"})
    dock.put("cdr_07.csv", content)
    dock.deliver("cdr_08.csv", content)
    dock.deliver("cdr_09.csv", content)
    assert dock.batches("status, records_read, sequence_number") == [("loaded", 0, number) for number in (7, 8, 9)]


def test_typed_and_untouched_columns_stay_in_step_in_a_long_file_of_many_days(dock):
    lines = cdrs(range(300_000)).splitlines()
    for number in range(7, 300_000, 1000):
        lines[number + 1] = f"r{number},1,2,never,60,0.01"
    dock.deliver("cdr.csv", "\n".join(lines) + "\n")
    number = "record_id[2:]::integer"
    in_step = f"connected_at = timestamp '2026-03-01' + to_minutes({number}) and line = {number} + 2"
    assert Counter(dock.rows(f"{in_step} and day = connected_at::date")) == {True: 299_700}
    assert dock.rows("line, raw_text", "rejected") == [(n + 2, lines[n + 1]) for n in range(7, 300_000, 1000)]


@pytest.mark.parametrize("flush_bytes", [1, raw_writer.FLUSH_BYTES])
def test_a_bad_file_fails_alone(dock, monkeypatch, flush_bytes):
    monkeypatch.setattr(raw_writer, "FLUSH_BYTES", flush_bytes)
    dock.put("cdr_1.csv", cdrs([1]))
    dock.put("cdr_2.csv", "these,are\nother,columns\n")
    dock.put("cdr_3.csv.gz", gzip.compress(cdrs(range(5000)).encode())[:-8] + b"checksum")
    dock.deliver("cdr_4.csv", cdrs([4]))
    assert dock.batches("status, records_read") == [("loaded", 1), ("failed", 0), ("failed", 0), ("loaded", 1)]
    assert dock.ledger("select batch_id from batch_steps where error is not null") == [2, 3]
    assert dock.records() == [1, 4]


def test_rows_written_before_their_file_failed_count_neither_then_nor_after_a_retry(dock, monkeypatch):
    from reconciler.ingest.read.files import FileReader

    tables = FileReader.tables

    def fail_at_the_end(reader):
        for table in tables(reader):
            yield table
            if table.num_rows == 2:
                raise ValueError("a fault in a reader")

    monkeypatch.setattr(raw_writer, "FLUSH_BYTES", 1)
    monkeypatch.setattr(FileReader, "tables", fail_at_the_end)
    dock.put("cdr_1.csv", cdrs([1]))
    dock.deliver("cdr_2.csv", cdrs([2, 3]))
    assert (dock.batches(), dock.records()) == (["loaded", "failed"], [1])
    monkeypatch.setattr(FileReader, "tables", tables)
    assert dock.command("retry", 2) == 0
    assert dock.records() == [1, 2, 3]


def test_small_files_share_a_raw_file_and_progress_is_told(dock, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_S", 0)
    for number in range(40):
        dock.put(f"cdr_{number}.csv", cdrs([number]))
    dock.take_in()
    assert dock.rows("batch_id, record_id") == [(number + 1, f"r{number}") for number in range(40)]
    assert len(dock.ledger("select path from raw_files")) == 1
    assert dock.said[-1] == "Loading: 40 of 40 files, 40 records"


def test_a_log_needs_a_vendor_or_a_column_for_one(dock):
    dock.configure(log=LOG)
    dock.put("log_1.csv", SAMPLES["call_log"])
    dock.deliver("log_2.csv", "callee,initiated_at,vendor\n100,2026-03-01 10:00:00,\n")
    assert dock.batches() == ["failed", "loaded"]
    assert "give the feed a vendor" in dock.batches("reason")[0]


def test_a_file_whose_values_break_a_shared_query_fails_alone(dock, monkeypatch):
    typed_rows = raw_writer.typed_rows

    def brittle(database, feed, fields):
        database.from_arrow(fields).select("if(record_id = 'r3', record_id, '0')::integer").fetchall()
        return typed_rows(database, feed, fields)

    monkeypatch.setattr(raw_writer, "typed_rows", brittle)
    for number in range(1, 6):
        dock.put(f"cdr_{number}.csv", cdrs([number]))
    dock.take_in()
    assert (dock.batches().index("failed"), dock.records()) == (2, [1, 2, 4, 5])


def test_times_at_the_ends_of_the_calendar_are_accounted_for(dock):
    dock.configure({"acme": {"cycle_start_day": 15}}, cdrs=CDR_FEED | {"timezone": "Asia/Tokyo"})
    times = ["0001-01-01 00:00:00", "9999-12-31 23:59:59", "infinity", "1880-01-01 09:10:00", "2026-03-01 10:00:00"]
    dock.deliver("cdr.csv", "callee,connected_at,billed_seconds\n" + "".join(f"1,{time},6\n" for time in times))
    assert dock.batches("status, records_read") == [("loaded", 5)]
    assert len(dock.rows("line")) + len(dock.rows("line", "rejected")) == 5


def test_a_row_on_two_vendors_trunks_is_two_records_once_both_are_named(dock):
    channels = "PJSIP/acme-00000001,PJSIP/gw-00000002,Dial,PJSIP/13035550111@gw"
    times = "2026-03-01 10:00:00,2026-03-01 10:00:05,2026-03-01 10:01:00"
    dock.put(
        "log.csv", f",14155550122,12125550100,c,,{channels},{times},60,55,ANSWERED,OMIT\n,1,2,c,,{channels},never\n"
    )
    for trunks, second in [([], (None, None)), (["gw"], ("zenith", "outbound"))]:
        dock.configure({"acme": {}, "zenith": {"trunks": trunks}}, log=LOG | {"format": "asterisk", "vendor": None})
        dock.take_in()
        assert dock.rows("vendor, direction", "call_log") == [("acme", "inbound"), second]
    assert dock.rows("line, number, is_harmless", "rejected") == [(2, None, False)]
