"""Collecting from real PostgreSQL, MariaDB and SQLite. One file, so that the servers start once."""

import random
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from decimal import Decimal

import duckdb
import pyarrow.parquet as pq
import pytest
import trustme
from loading_dock import CDR_FEED, DYING_RUN, Dock, cdrs
from servers import PASSWORD, USER, closed_port

from reconciler.errors import UsageError
from reconciler.ingest.collect.database import spool, table, tls
from reconciler.ingest.collect.remote import pace
from reconciler.ingest.load.recovery import enter_originals
from reconciler.ledger import open_ledger, open_or_make_ledger
from reconciler.settings.file import read_settings

COLUMNS = {"initiated_at": "began", "caller": "src", "callee": "dst", "duration_seconds": "seconds"}
TEN = datetime(2026, 3, 1, 10)


def call(minute, seconds=60):
    """It begins so many minutes into 1 March 2026, and has no id."""
    return str(datetime(2026, 3, 1) + timedelta(minutes=minute)), "+12125550100", f"+1415555{minute:04}", seconds


def log_feed(database, **keys):
    source = {} if "query" in keys else {"table": "cdr"}
    return {"kind": "call_log", "vendor": "acme", "url": database.url, "columns": COLUMNS} | source | keys


def make_log(dock, database, *minutes):
    time = "timestamp" if database.system == "postgresql" else "datetime"
    database.run(f"create table cdr (began {time}, src varchar(20), dst varchar(20), seconds integer)")
    database.insert("cdr", *map(call, minutes))
    dock.configure(switch=log_feed(database))


def minutes(dock):
    return sorted(dock.rows("callee[-4:]::integer", "call_log"))


def new_batches(dock):
    before = len(dock.batches())
    dock.take_in()
    assert dock.ledger("select problem from collection_problems where needs_a_person") == []
    return dock.batches("file, records_read")[before:]


def problem(dock):
    dock.take_in()
    [(words, needs_a_person)] = dock.problems("problem, needs_a_person")
    assert needs_a_person
    return words


def test_new_late_changed_and_twin_rows_each_count_once(dock, database, monkeypatch):
    monkeypatch.setattr(table, "ROWS_IN_A_BLOCK", 2)
    monkeypatch.setattr(table, "KEYS_IN_A_QUERY", 2)
    monkeypatch.setattr(spool, "ROWS_IN_A_GROUP", 3)
    make_log(dock, database, 1, 61, 2, 3000, 62, 62)
    first, second = "switch_2026-03-01T00.parquet", "switch_2026-03-01T01.parquet"
    assert new_batches(dock) == [(first, 2), (second, 3), ("switch_2026-03-03T02.parquet", 1)]
    with monkeypatch.context() as idle:
        idle.setattr(table.Table, "blocks", None)
        assert new_batches(dock) == []

    database.insert("cdr", call(3), call(62), call(3100))
    assert new_batches(dock) == [(first, 3), (second, 4), ("switch_2026-03-03T03.parquet", 1)]
    assert minutes(dock) == [1, 2, 3, 61, 62, 62, 62, 3000, 3100]

    database.run("update cdr set seconds = 90 where dst like '%0002'")
    assert new_batches(dock) == [(first, 3)]
    assert [row for row in dock.rows("callee, duration_ms", "call_log") if row[1] != 60_000] == [(call(2)[2], 90_000)]
    assert minutes(dock) == [1, 2, 3, 61, 62, 62, 62, 3000, 3100]
    assert dock.command("verify") == 0


def test_a_purge_loses_nothing_and_hides_no_late_row(dock, sqlite):
    make_log(dock, sqlite, 1, 61, 62, 63)
    dock.take_in()
    sqlite.run("delete from cdr where began < '2026-03-01 01:02'")
    assert new_batches(dock) == []
    assert minutes(dock) == [1, 61, 62, 63]
    sqlite.run("delete from cdr where began < '2026-03-01 01:03'")
    sqlite.insert("cdr", call(2), call(64))
    assert len(new_batches(dock)) == 2
    assert minutes(dock) == [1, 2, 61, 62, 63, 64]


def make_log_with_ids(dock, database, *minutes):
    """A call's id is the minute in which it first began."""
    make_log(dock, database, *minutes)
    database.run("alter table cdr add column id text", "update cdr set id = substr(dst, 9)")


def move(database, minute, to, also="src = src"):
    database.run(f"update cdr set began = '{call(to)[0]}', {also} where dst = '{call(minute)[2]}'")


def starts(dock):
    return sorted(dock.rows("date_diff('minute', timestamp '2026-03-01', initiated_at)", "call_log"))


@pytest.mark.parametrize(
    ("minute", "to"),
    [(62, 121), (62, 63), (62, 9000), (180, 1), (180, 9000), (1, 300), (2, 9000)],
)
def test_a_row_with_an_id_counts_once_wherever_its_start_moves(dock, sqlite, minute, to):
    held = {1, 2, 61, 62, 122, 180}
    make_log_with_ids(dock, sqlite, *held)
    dock.take_in()
    move(sqlite, minute, to, "seconds = 5")
    assert new_batches(dock)
    assert starts(dock) == sorted([*held - {minute}, to])
    assert new_batches(dock) == []
    move(sqlite, minute, minute)
    assert new_batches(dock)
    assert starts(dock) == sorted(held)


def test_a_moved_row_counts_once_after_the_ledger_and_the_log_are_lost(dock, sqlite):
    make_log_with_ids(dock, sqlite, 1, 61, 62, 63)
    dock.take_in()
    sqlite.run("delete from cdr where id <= '0061'")
    move(sqlite, 62, 121)
    dock.take_in()
    assert starts(dock) == [1, 61, 63, 121]
    shutil.rmtree(dock.workspace.store)
    with dock.workspace.locked(), open_or_make_ledger(dock.workspace) as ledger, ledger:
        enter_originals(dock.workspace, read_settings(dock.workspace), ledger, [])
    assert new_batches(dock) == []
    assert starts(dock) == [1, 61, 63, 121]


def test_a_row_that_moves_between_the_count_and_the_fetch_counts_once(dock, database, monkeypatch):
    make_log_with_ids(dock, database, 1, 59, 61)
    dock.take_in()
    database.insert("cdr", (*call(62), "0062"))
    blocks, moves = table.Table.blocks, [59]

    def after_a_move(*arguments):
        while moves:
            move(database, moves.pop(), 60)
        return blocks(*arguments)

    monkeypatch.setattr(table.Table, "blocks", after_a_move)
    assert len(new_batches(dock)) == 2
    assert starts(dock) == [1, 60, 61, 62]


@pytest.mark.parametrize("make", [make_log, make_log_with_ids])
def test_an_hour_that_is_partly_purged_and_otherwise_changed_counts_once(dock, sqlite, make):
    make(dock, sqlite, 1, 2, 3, 3)
    dock.take_in()
    sqlite.run("delete from cdr where dst like '%0001'", "update cdr set seconds = 90", "alter table cdr add note")
    assert new_batches(dock) == [("switch_2026-03-01T00.parquet", 4)]
    assert dock.rows("callee[-1], duration_ms // 1000", "call_log") == [("1", 60), ("2", 90), ("3", 90), ("3", 90)]


@pytest.mark.parametrize("make", [make_log, make_log_with_ids])
def test_a_purged_call_is_not_taken_for_a_later_one_with_its_numbers_or_its_id(dock, sqlite, make):
    make(dock, sqlite, 1, 2, 61)
    dock.take_in()
    kept = sqlite.run("select * from cdr")
    sqlite.run("delete from cdr where dst not like '%0061'")
    sqlite.insert("cdr", (call(9000)[0], *kept[0][1:3], 7, *kept[0][4:]), (*call(62), *kept[1][4:]))
    assert len(new_batches(dock)) == 2
    assert starts(dock) == [1, 2, 61, 62, 9000]


@pytest.mark.parametrize(("answer", "counted"), [("withdraw", [1, 61, 63, 121]), ("retry", [1, 61, 62, 63, 121])])
def test_a_row_without_an_id_that_may_have_moved_is_asked_about_until_answered(dock, sqlite, answer, counted):
    make_log(dock, sqlite, 1, 61, 62)
    dock.take_in()
    move(sqlite, 62, 121, "seconds = 5")
    assert "1 row left this hour" in problem(dock)
    assert f"reconciler {answer} DIR 2" in problem(dock)
    sqlite.insert("cdr", call(63))
    assert f"reconciler {answer} DIR 4" in problem(dock)
    assert dock.command(answer, 4, "--reason", "we looked") == 0
    new_batches(dock)
    assert starts(dock) == counted


@pytest.mark.parametrize(("make", "to"), [(make_log, 300), (make_log_with_ids, 9000)])
def test_the_oldest_row_is_asked_about_if_its_very_like_comes_as_it_goes(dock, sqlite, make, to):
    make(dock, sqlite, 1, 61)
    dock.take_in()
    move(sqlite, 1, to)
    assert "reconciler withdraw DIR 1" in problem(dock)


def test_withdrawing_an_hour_lets_in_what_the_table_now_has(dock, sqlite):
    make_log(dock, sqlite, 1, 2, 61)
    dock.take_in()
    sqlite.run("delete from cdr where dst like '%0002'")
    dock.take_in()
    for batch in (1, 2):
        dock.command("withdraw", batch, "--reason", "test calls")
    assert len(new_batches(dock)) == 1
    assert minutes(dock) == [1]


def test_an_archived_hour_is_fetched_only_for_more_rows(dock, sqlite):
    make_log(dock, sqlite, 1, 2, 3)
    dock.take_in()
    with open_ledger(dock.workspace) as ledger, ledger:
        ledger.execute("insert into archived_days values ('2026-03-01', '2026-03', 'away')")
    (dock.root / dock.batches("original")[0]).unlink()
    sqlite.run("delete from cdr where began < '2026-03-01 00:03'", "alter table cdr add column note")
    assert new_batches(dock) == []
    sqlite.insert("cdr", (*call(4), None))
    dock.take_in()
    assert dock.ledger("select * from waiting_batches") == [(2, "2026-03")]


def test_a_row_that_commits_after_a_later_one_is_caught(dock, postgresql):
    make_log(dock, postgresql, 1)
    with postgresql.owner.engine.connect().execution_options(isolation_level="READ COMMITTED") as slow:
        [(schema,)] = postgresql.run("select current_schema()")
        slow.exec_driver_sql(f"insert into {schema}.cdr values {call(2)}")
        postgresql.insert("cdr", call(3))
        dock.take_in()
        assert minutes(dock) == [1, 3]
        slow.commit()
    dock.take_in()
    assert minutes(dock) == [1, 2, 3]


def test_a_row_without_a_time_is_refused_until_it_has_one(dock, database):
    make_log(dock, database, 1)
    database.insert("cdr", (None, *call(2)[1:]))
    dock.take_in()
    assert dock.rows("number", "rejected") == ["+14155550002"]
    database.run("update cdr set began = '2026-03-01 00:02:00' where began is null")
    dock.take_in()
    assert (minutes(dock), dock.rows("number", "rejected")) == ([1, 2], [])
    assert dock.command("verify") == 0


def test_nothing_is_fetched_twice_after_a_rename_a_new_query_or_a_lost_ledger(dock, sqlite):
    make_log(dock, sqlite, 1, 61)
    dock.take_in()
    dock.configure(pbx=log_feed(sqlite))
    assert new_batches(dock) == []
    dock.configure(pbx=log_feed(sqlite, query="select * from cdr order by began desc"))
    sqlite.insert("cdr", call(2))
    assert new_batches(dock) == [("switch_2026-03-01T00.parquet", 2)]

    shutil.rmtree(dock.workspace.raw)
    with open_ledger(dock.workspace) as ledger, ledger:
        for name in ("batches", "batch_days", "raw_files", "local_seen_files"):
            ledger.execute(f"delete from {name}")
        assert enter_originals(dock.workspace, read_settings(dock.workspace), ledger, []) == 3
    assert new_batches(dock) == []
    assert minutes(dock) == [1, 2, 61]


def test_a_kill_loses_and_doubles_nothing(dock, sqlite, tmp_path):
    def run(fatal_write):
        copy = Dock(tmp_path / str(fatal_write))
        shutil.copytree(dock.root, copy.root, dirs_exist_ok=True)
        return copy, subprocess.run([sys.executable, "-c", DYING_RUN, copy.root, str(fatal_write)], capture_output=True)

    make_log(dock, sqlite, 1, 61)
    dock.take_in()
    sqlite.insert("cdr", call(1), call(121))
    undisturbed, result = run(0)
    for fatal_write in random.Random(1).sample(range(1, int(result.stdout.split()[-1]) + 1), 3):
        killed, result = run(fatal_write)
        assert result.returncode == -signal.SIGKILL
        killed.take_in()
        assert minutes(killed) == [1, 1, 61, 121]
        assert killed.batches("file, status, sha256") == undisturbed.batches("file, status, sha256")
        assert not list(killed.workspace.scratch.iterdir())


@pytest.mark.parametrize(
    ("database", "types", "values", "is_utc"),
    [
        ("postgresql", ("timestamptz", "numeric", "interval"), "'2026-03-01 05:00-05', 1.234, '61 s'", True),
        ("postgresql", ("timestamp(3)", "float8", "numeric(9, 3)"), "'2026-03-01 10:00', 1.234, 61", False),
        ("postgresql", ("bigint", "numeric(9, 3)", "text"), "1772359200000, 1.234, '61'", True),
        ("mysql", ("timestamp", "decimal(9, 3)", "time"), "'2026-03-01 19:00', 1.234, '00:01:01'", True),
        ("mysql", ("datetime(6)", "double", "int unsigned"), "'2026-03-01 10:00', 1.234, 61", False),
        ("mysql", ("int", "varbinary(9)", "float"), "1772359200, '1.234', 61", True),
        ("sqlite", ("", "", ""), "'2026-03-01T10:30:00+00:30', 1.234, 61.0", True),
        ("sqlite", ("datetime", "text", "blob"), "1772359200, 1.234, x'3631'", True),
    ],
    indirect=["database"],
)
def test_values_come_through_whatever_their_type(dock, database, types, values, is_utc):
    database.run(
        "create table bills (connected_at {}, charge {}, billed_seconds {}, callee bigint, caller text)".format(*types),
        f"insert into bills values ({values}, 14155550100, null)",
    )
    dock.configure(cdrs={"kind": "vendor_cdr", "vendor": "acme", "url": database.url, "table": "bills"})
    assert new_batches(dock) == [("cdrs_2026-03-01T10.parquet", 1)]
    rows = dock.rows("connected_at, is_utc, charge, billed_seconds, callee, caller")
    assert rows == [(TEN, is_utc, Decimal("1.234"), 61, "14155550100", None)]


def test_sqlite_may_mix_types_in_a_column(dock, sqlite):
    sqlite.run(
        "create table bills (connected_at, charge, callee, note)",
        "insert into bills values ('2026-03-01 10:00:00', 0.00001, 14155550100.0, cast(x'e9' as text))",
        "insert into bills values (1772359200, '0.5', '14155550100', null), ('soon', 1, 1, 1)",
    )
    dock.configure(cdrs={"kind": "vendor_cdr", "vendor": "acme", "url": sqlite.url, "table": "bills"})
    dock.take_in()
    charges = Decimal("0.00001"), Decimal("0.5")
    assert dock.rows("connected_at, callee, charge") == [(TEN, "14155550100", charge) for charge in charges]
    assert dock.rows("raw_text", "rejected") == ["soon,1,1,"]


def test_asterisk_s_table_needs_only_its_preset_and_may_have_zero_dates(dock, mysql):
    texts = "src dst channel dstchannel lastapp lastdata disposition uniqueid".replace(" ", " text, ")
    mysql.run(f"create table cdr (calldate datetime, answer datetime(6), billsec int, {texts} text) engine MyISAM")
    dial = ("2001", "14155550100", "PJSIP/2001-00000001", "PJSIP/acme-00000002", "Dial", "PJSIP/14155550100@acme")
    mysql.insert(
        "cdr",
        ("2026-03-01 10:00:00", "2026-03-01 10:00:05", 60, *dial, "ANSWERED", "1772359200.1"),
        ("2026-03-01 10:30:00", "0000-00-00 00:00:00", 0, *dial, "BUSY", "1772361000.2"),
    )
    dock.configure(pbx={"kind": "call_log", "format": "asterisk", "url": mysql.url, "table": "cdr"})
    assert new_batches(dock) == [("pbx_2026-03-01T10.parquet", 2)]
    assert dock.rows("vendor, call_id, status, answered_at", "call_log") == [
        ("acme", "1772359200.1", "answered", TEN + timedelta(seconds=5)),
        ("acme", "1772361000.2", "busy", None),
    ]


def test_asterisk_s_row_is_followed_by_its_uniqueid(dock, sqlite):
    sqlite.run("create table cdr (calldate, billsec, src, dst, channel, dstchannel, lastapp, disposition, uniqueid)")
    dial = ("2001", "14155550100", "PJSIP/2001-00000001", "PJSIP/acme-00000002", "Dial", "ANSWERED")
    sqlite.insert("cdr", ("2026-03-01 10:59:58", 60, *dial, "1772362798.1"))
    dock.configure(pbx={"kind": "call_log", "format": "asterisk", "url": sqlite.url, "table": "cdr"})
    dock.take_in()
    sqlite.run("update cdr set calldate = '2026-03-01 11:00:00'")
    assert len(new_batches(dock)) == 2
    assert dock.rows("initiated_at", "call_log") == [TEN + timedelta(hours=1)]


def test_kamailio_s_bye_completes_the_call_of_an_earlier_fetch(dock, sqlite):
    sqlite.run("create table acc (id, method, callid, sip_code, time, src_user, dst_user)")
    sqlite.insert("acc", (1, "INVITE", "a@b", "200", "2026-03-01 10:00:00", "12125550100", "14155550100"))
    dock.configure(
        sip={"kind": "call_log", "vendor": "acme", "format": "kamailio_acc", "url": sqlite.url, "table": "acc"}
    )
    dock.take_in()
    sqlite.insert("acc", (2, "BYE", "a@b", "200", "2026-03-01 10:01:00", "14155550100", "12125550100"))
    dock.take_in()
    assert dock.rows("callee, ended_at, part", "call_log") == [("14155550100", TEN + timedelta(minutes=1), None)]


def test_a_time_may_be_in_two_columns_and_any_spelling(dock, sqlite):
    sqlite.run("create table cdr (day, clock, dst)")
    sqlite.insert("cdr", ("25/03/2026", "10:00:00", "14155550001"), ("25/03/2026", "11:00:00", "14155550002"))
    dock.configure(switch=log_feed(sqlite, columns={"initiated_at": ["Day", "Clock"], "callee": "dst"}))
    assert new_batches(dock) == [("switch_25-03-2026-10.parquet", 1), ("switch_25-03-2026-11.parquet", 1)]
    assert minutes(dock) == [1, 2]


def test_each_state_of_a_deck_is_a_file_of_its_own(dock, database):
    database.run("create table rates (prefix varchar(9), rate decimal(9, 4))")
    dock.configure(deck={"kind": "rate_deck", "vendor": "acme", "url": database.url, "table": "rates"})
    assert new_batches(dock) == []
    database.insert("rates", ("44", 1), ("49", 2))
    assert new_batches(dock) == [("deck_000001.parquet", 2)]
    assert new_batches(dock) == []
    for change in (
        "update rates set rate = rate + 1",
        "update rates set rate = rate - 1",
        "delete from rates where rate = 2",
    ):
        database.run(change)
        dock.take_in()
    assert dock.batches("status, records_read") == [("loaded", 2)] * 3 + [("loaded", 1)]


def test_a_deck_table_keeps_old_prices_and_drops_corrected_rows(dock, sqlite):
    def rates_after(*changes):
        sqlite.run(*changes)
        new_batches(dock)
        return sorted(set(dock.rows("prefix, rate::integer, strftime(effective_from, '%m-%d')", "rate_deck")))

    dock.configure(deck={"kind": "rate_deck", "vendor": "acme", "url": sqlite.url, "table": "rates"})
    rates_after(
        "create table rates (prefix, rate, effective_from)",
        "insert into rates values ('1', 1, '2026-01-01'), ('44', 4, '2026-03-10'), ('441', 5, '2026-01-01')",
    )
    ones = [("1", 1, "01-01"), ("1", 2, "02-01")]
    changed = rates_after("update rates set rate = 2, effective_from = '2026-02-01' where prefix = '1'")
    assert changed == [*ones, ("44", 4, "03-10"), ("441", 5, "01-01")]
    redated = rates_after("update rates set effective_from = '2026-03-20' where prefix = '44'")
    assert redated == [*ones, ("44", 4, "03-20"), ("441", 5, "01-01")]
    assert rates_after("delete from rates where prefix = '441'") == [*ones, ("44", 4, "03-20")]


def test_an_invoice_table_is_followed_and_only_its_oldest_invoices_are_asked_about(dock, sqlite):
    def invoices_after(*changes):
        sqlite.run(*changes)
        dock.take_in()
        return dock.rows("invoice_id", "invoice"), [text for text in dock.problems("problem") if "oldest" in text]

    def issue(name, month):
        return f"insert into bills values ('{name}', '2026-0{month}-01', '2026-0{month}-28', 'usage', 5)"

    dock.configure(bills={"kind": "invoice", "vendor": "acme", "url": sqlite.url, "table": "bills"})
    make = "create table bills (invoice_id, period_start, period_end, line_type, amount)"
    assert invoices_after(make, issue("A", 1), issue("B", 2), issue("twin", 2)) == (["A", "B", "twin"], [])
    assert invoices_after("delete from bills where invoice_id = 'twin'") == (["A", "B"], [])
    assert invoices_after("update bills set invoice_id = 'A1' where invoice_id = 'A'") == (["A1", "B"], [])
    counted, [question] = invoices_after("delete from bills where invoice_id = 'A1'", issue("C", 3))
    assert counted == ["A1", "B", "C"] and "reconciler retry DIR 3" in question
    assert dock.command("retry", 3) == 0
    assert invoices_after("update bills set invoice_id = 'B1' where invoice_id = 'B'") == (["A1", "B1", "C"], [])
    counted, [question] = invoices_after("delete from bills")
    assert counted == ["A1", "B1", "C"] and "reconciler withdraw DIR 5" in question


def test_cdrs_deleted_from_a_table_stop_counting_and_purged_ones_do_not(dock, sqlite):
    sqlite.run("create table bills (record_id, caller, callee, connected_at, billed_seconds, charge)")
    held = [1, *range(60, 75), 130, 131, 132, 190]
    sqlite.insert("bills", *(line.split(",") for line in cdrs(held).splitlines()[1:]))
    dock.configure(cdrs={"kind": "vendor_cdr", "vendor": "acme", "url": sqlite.url, "table": "bills"})
    dock.take_in()
    sqlite.run("delete from bills where record_id in ('r131', 'r190')")
    new_batches(dock)
    assert dock.records() == [*held[:-4], 130, 132]
    assert ["no longer count" in text for text in dock.problems("problem")] == [True, True]
    sqlite.run("delete from bills where connected_at like '% 01:%'")  # a purge that spares one older row
    assert new_batches(dock) == []
    assert dock.records() == [*held[:-4], 130, 132]
    assert "the oldest CDRs have left the table" in dock.problems("problem")[0]
    assert dock.command("retry", 4) == 0
    assert dock.records()[-1] == 190


def test_only_the_columns_that_a_feed_reads_leave_the_database(dock, database):
    make_log(dock, database, 1)
    database.insert("cdr", (None, *call(2)[1:]))
    database.run("alter table cdr add column sip_password varchar(20)", "update cdr set sip_password = 'hunter2'")
    dock.take_in()
    assert dock.rows("raw_text", "rejected") == [",+12125550100,+14155550002,60,"]
    kept = [str(dock.root / original) for original in dock.batches("original")]
    assert {pq.read_table(file)["sip_password"].drop_null().length() for file in kept} == {0}
    database.run("update cdr set sip_password = 'hunter3'")
    assert new_batches(dock) == []

    database.run("delete from cdr where began is null")
    dock.configure(switch=log_feed(database, columns=COLUMNS | {"account": "sip_password"}))
    dock.take_in()
    assert dock.rows("account", "call_log") == ["hunter3"]


def test_an_address_gains_no_mask(dock, postgresql):
    make_log(dock, postgresql, 1)
    postgresql.run("alter table cdr add column gateway inet default '192.0.2.1'")
    dock.configure(
        {"acme": {"trunks": ["192.0.2.1"]}}, switch=log_feed(postgresql, columns=COLUMNS | {"vendor": "gateway"})
    )
    dock.take_in()
    assert dock.rows("vendor, trunk", "call_log") == [("acme", "192.0.2.1")]


def test_names_are_quoted_and_a_query_is_sent_as_written(dock, database):
    make_log(dock, database, 1, 2, 61)
    quote = database.owner.dialect.identifier_preparer.initial_quote
    schema = {"postgresql": "select current_schema()", "mysql": "select database()", "sqlite": "select 'main'"}
    name = "Calls; 100% :all"
    database.run(f"create view {quote}{name}{quote} as select *, 1 as {quote}order %s :by{quote} from cdr")
    query = (
        "-- recent\nselect * from cdr where dst like '%1' and src <> ' :x' and began < '2026-03-01 01:00:00' -- few\n;"
    )
    dock.configure(
        whole=log_feed(database, table=f"{database.run(schema[database.system])[0][0]}.{name}"),
        some=log_feed(database, query=query, vendor="zenith"),
    )
    assert [rows for _, rows in new_batches(dock)] == [2, 1, 1]


@pytest.mark.parametrize(
    ("database", "query", "refusal"),
    [
        ("postgresql", "with gone as (delete from cdr returning *) select * from gone", "data-modifying"),
        ("postgresql", "select *, wipe() from cdr", "read-only transaction"),
        ("postgresql", "select 1) as a; commit; delete from cdr; commit; select * from (select 1", "multiple commands"),
        ("mysql", "select *, wipe() from cdr", "READ ONLY transaction"),
        ("mysql", "select 1) as a; commit; delete from cdr; commit; select * from (select 1", "SQL syntax"),
        ("sqlite", "with a as (select 1) delete from cdr returning *", "syntax error"),
    ],
    indirect=["database"],
)
def test_a_query_cannot_write(dock, database, query, refusal):
    make_log(dock, database, 1)
    bodies = {
        "postgresql": "language sql as 'delete from cdr returning 1'",
        "mysql": "begin delete from other; return 1; end",
    }
    if body := bodies.get(database.system):
        database.run("create table other as select * from cdr", f"create function wipe() returns int {body}")
    dock.configure(switch=log_feed(database, query=query))
    assert refusal in problem(dock)
    assert database.run("select count(*) from cdr") == [(1,)]


@pytest.mark.parametrize("database", ["postgresql", "mysql"], indirect=True)
def test_no_password_is_stored_or_printed(dock, database, monkeypatch, capsys):
    make_log(dock, database, 1)
    monkeypatch.setenv("WHOLE", database.url.replace("${FEED_PASSWORD}", "hunter3"))
    place = database.url.partition("@")[2].partition("?")[0]
    dock.configure(
        good=log_feed(database),
        wrong=log_feed(database, url=database.url.replace("${FEED_PASSWORD}", "hunter2")),
        option=log_feed(database, url=f"{database.system}://{place}?user={USER}&password=hunter4", table="other"),
        whole=log_feed(database, url="${WHOLE}"),
        echoed=log_feed(database, table="nowhere", url=database.url.replace(place, place + "_${WORD}")),
    )
    monkeypatch.setenv("WORD", "hunter5")
    dock.take_in()
    assert dock.problems("feed") == ["echoed", "option", "whole", "wrong"]
    assert "***" in dock.problems("problem")[0]
    assert minutes(dock) == [1]
    kept = [path.read_bytes() for path in dock.root.rglob("*") if path.is_file() and path.name != "reconciler.yml"]
    everything = b"".join(kept) + repr([dock.said, capsys.readouterr()]).encode()
    assert b"hunter" not in everything
    assert PASSWORD[:6].encode() not in everything


@pytest.mark.parametrize(
    ("host", "is_local"),
    [
        *((host, True) for host in ("", "localhost", "127.0.0.1", "::1", "/run/postgresql")),
        *((host, False) for host in ("db.example", "192.0.2.1", "127.0.0.1.example", "localhost.example")),
    ],
)
def test_only_this_machine_is_trusted_without_tls(host, is_local):
    assert tls.is_this_machine(host) == is_local


@pytest.fixture
def elsewhere(monkeypatch):
    """The servers on loopback count as other machines."""
    monkeypatch.setattr(tls, "is_this_machine", lambda host: False)


# The server's certificate is for 127.0.0.1, and not for the name localhost.
TLS_OPTIONS = {
    "postgresql": {
        "127.0.0.1": False,
        "127.0.0.1 sslrootcert=ours.pem": True,
        "127.0.0.1 sslrootcert=other.pem": False,
        "localhost sslrootcert=ours.pem": False,
        "localhost sslrootcert=ours.pem&sslmode=verify-ca": True,
        "127.0.0.1 sslmode=disable": True,
    },
    "mysql": {
        "127.0.0.1": False,
        "127.0.0.1 ssl_disabled=false": False,
        "127.0.0.1 ssl_ca=ours.pem": True,
        "127.0.0.1 ssl_ca=ours.pem&ssl_verify_cert=true&ssl_verify_identity=true": True,
        "127.0.0.1 ssl_ca=other.pem": False,
        "localhost ssl_ca=ours.pem&ssl_verify_cert=true": False,
        "localhost ssl_ca=ours.pem&ssl_verify_identity=false": True,
        "127.0.0.1 ssl_verify_cert=false": True,
        "127.0.0.1 ssl_disabled=true": True,
    },
}


@pytest.mark.parametrize("database", TLS_OPTIONS, indirect=True)
def test_another_machine_is_verified_unless_the_url_says_otherwise(dock, database, authority, elsewhere):
    make_log(dock, database, 1)
    authority.cert_pem.write_to_path(dock.root / "ours.pem")
    trustme.CA().cert_pem.write_to_path(dock.root / "other.pem")
    feeds, connects = {}, {}
    for number, (words, is_accepted) in enumerate(TLS_OPTIONS[database.system].items()):
        host, _, options = words.partition(" ")
        url = database.url.replace("127.0.0.1", host) + ("&" if "?" in database.url else "?") + options
        feeds[f"feed{number}"], connects[f"feed{number}"] = log_feed(database, url=url), is_accepted
    dock.configure(**feeds)
    dock.take_in()
    assert {feed: feed in dock.batches("feed") for feed in feeds} == connects
    assert all("certificate" in text and "To go without TLS" in text for text in dock.problems("problem"))


MYSQL_GREETING = b"\x0a5.5.68\0\1\0\0\0saltsalt\0\xff\xf7\x21\2\0\x0f\x80\x15" + bytes(10) + b"saltsaltsalt\0"


@pytest.mark.parametrize(
    ("system", "refusal"),
    [("postgresql", b"N"), ("mysql", len(MYSQL_GREETING).to_bytes(4, "little") + MYSQL_GREETING)],
    ids=["postgresql", "mysql"],
)
def test_another_machine_that_offers_no_tls_gets_no_login(dock, system, refusal, elsewhere):
    def serve():
        with server.accept()[0] as client:
            request = client.recv(8) if system == "postgresql" else b""
            client.sendall(refusal)
            return request + client.recv(4096)

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        server.settimeout(60)
        heard, url = pool.submit(serve), f"{system}://reports:hunter2@127.0.0.1:{server.getsockname()[1]}/calls"
        dock.configure(switch={"kind": "call_log", "table": "cdr", "url": url})
        assert "To go without TLS" in problem(dock)
        assert b"reports" not in heard.result()


@pytest.mark.parametrize("system", ["postgresql", "mysql"])
def test_a_dead_or_silent_server_holds_up_no_other_feed(dock, system, monkeypatch):
    monkeypatch.setattr(pace, "PATIENCE_S", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        ports = {"dead": closed_port(), "silent": silent.getsockname()[1]}
        feed = {"kind": "call_log", "table": "cdr"}
        urls = {name: {"url": f"{system}://me@127.0.0.1:{port}/calls"} for name, port in ports.items()}
        dock.configure(cdrs=CDR_FEED, **{name: feed | url for name, url in urls.items()})
        dock.deliver("cdr.csv", cdrs([1]))
    assert dock.problems("feed, needs_a_person") == [("dead", True), ("silent", True)]
    assert "too slow" in dock.problems("problem")[1]
    assert dock.records() == [1]


def test_a_connection_that_breaks_makes_no_batch(dock, postgresql, monkeypatch):
    monkeypatch.setattr(table, "ROWS_IN_A_BLOCK", 1)
    make_log(dock, postgresql, 1, 2, 3)
    blocks = table.Table.blocks

    def cut_off(*arguments):
        for block in blocks(*arguments):
            yield block
            postgresql.run(f"select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = '{USER}'")

    with monkeypatch.context() as broken:
        broken.setattr(table.Table, "blocks", cut_off)
        assert "connection" in problem(dock)
    assert dock.batches() == []
    assert new_batches(dock) == [("switch_2026-03-01T00.parquet", 3)]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"table": "cdrs"}, "no such table: cdrs"),
        ({"url": "sqlite:///var/calls.db"}, "four slashes"),
        ({"url": "${NOT_SET}"}, "NOT_SET is not set"),
        ({"columns": {"callee": "dst"}}, "give initiated_at as one of began, src, dst, seconds"),
        ({"columns": COLUMNS | {"callee": "dest"}}, "Is 'dst' meant?"),
    ],
)
def test_a_wrong_feed_is_one_problem_and_no_batch(dock, sqlite, keys, words):
    make_log(dock, sqlite, 1, 61)
    dock.configure(switch=log_feed(sqlite, **keys))
    assert words in problem(dock)
    assert dock.batches() == []


def test_a_missing_extra_is_named(dock, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    dock.configure(switch={"kind": "call_log", "url": f"postgres://127.0.0.1:{closed_port()}/calls", "table": "cdr"})
    assert "pip install 'reconciler[postgresql]'" in problem(dock)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"url": "mysql://db/calls"}, "table: name the table"),
        ({"table": "cdr"}, "table: needs a url"),
        ({"url": "ftp://host/out", "table": "cdr"}, "table: needs a url"),
        ({"url": "mysql://db/calls", "table": "cdr", "query": "select 1"}, "not both"),
        ({"url": "mysql://db/calls", "query": "/* select */ delete from cdr"}, "only read"),
        ({"url": "mysql://db/calls", "table": "cdr", "format": "jsonl"}, "cannot read a table"),
        ({"url": "sqlite://calls.db", "table": "cdr"}, "sqlite:///calls.db"),
        ({"url": "postgresql://me:12/hunter2@db/calls", "table": "cdr"}, "%2F"),
        ({"url": "postgresql://me:12?hunter2@db/calls", "table": "cdr"}, "%3F"),
    ],
)
def test_settings_that_cannot_work_are_refused(dock, keys, words):
    dock.configure(switch={"kind": "call_log"} | keys)
    with pytest.raises(UsageError, match=words) as refusal:
        read_settings(dock.workspace)
    assert "hunter" not in str(refusal.value)


def test_a_table_gives_the_same_marts_as_its_export(dock, postgresql, tmp_path):
    """The table is fetched three times: rows are purged, changed and written late in between."""
    calls = [call(1), call(2), call(3), call(3), call(4), call(61), call(62)]
    exported = Dock(tmp_path / "exported")
    exported.put("log.csv", "".join(f"{','.join(map(str, row))}\n" for row in [COLUMNS.values(), *calls]))
    make_log(dock, postgresql, 1, 3, 61)
    postgresql.insert("cdr", call(2, seconds=0))
    vendors = {"acme": {"increments": "6/6", "decimals": 4, "rounding": "up"}}
    others = {"cdrs": CDR_FEED, "rates": {"kind": "rate_deck", "vendor": "acme", "files": "deck*"}}
    from_file = {"kind": "call_log", "vendor": "acme", "files": "log*", "columns": COLUMNS}
    for each, feed in ((dock, log_feed(postgresql)), (exported, from_file)):
        each.configure(vendors, switch=feed, **others)
        each.put("cdr.csv", cdrs([1, 2, 3, 4, 5, 61]))
        each.put("deck.csv", "prefix,rate\n1,0.01\n")
    dock.take_in()
    postgresql.insert("cdr", call(3), call(62))
    dock.take_in()
    postgresql.run("delete from cdr where dst like '%0001'", "update cdr set seconds = 60")
    postgresql.insert("cdr", call(4))
    assert dock.command("run") == exported.command("run") == 0

    def facts(of, mart):
        with duckdb.connect(of.workspace.marts, read_only=True) as marts:
            columns = "columns(lambda name: name not similar to '.*(_file|_line|batch_id|_key)')"
            return marts.execute(f"select {columns} from {mart} order by all").fetchall()

    for mart, rows in {"fct_call_reconciliation": 8, "fct_vendor_errors": 1, "fct_vendor_days": 1}.items():
        assert facts(dock, mart) == facts(exported, mart)
        assert len(facts(dock, mart)) == rows
    assert PASSWORD[:6].encode() not in dock.workspace.marts.read_bytes()
