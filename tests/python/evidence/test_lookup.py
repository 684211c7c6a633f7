import csv
import hashlib
import io
import shutil
from datetime import datetime

import duckdb
import pytest

from reconciler.cli import main
from reconciler.errors import UsageError
from reconciler.ingest.load.intake import take_in
from reconciler.outputs.lookup.numbers import numbers_in, read_numbers
from reconciler.outputs.lookup.period import Period
from reconciler.settings.file import read_settings
from reconciler.workspace import Workspace

NUMBER = "+12125550100"
MARCH = ["--from", "2026-03-01", "--to", "2026-03-04"]


def ids(answer):
    return [call["own_record"]["call_id"] if call["own_record"] else "theirs" for call in answer["calls"]]


def test_each_call_is_listed_once_with_both_sides(office, look):
    answer = look(office, "(212) 555-0100")
    assert ids(answer) == ["c1", "c2", "c3", "k1", "k2", "c4", "c5", "theirs", "c6"]
    first, received, *_, cancelled, _ = answer["calls"]
    assert (first["role"], received["role"]) == ("made", "received")
    for side, file, line in (("own_record", "switch_1.csv", 3), ("vendor_record", "acme_1.zip", 2)):
        sha256 = hashlib.sha256((office / "inbox" / file).read_bytes()).hexdigest()
        assert (first[side]["file"], first[side]["line"], first[side]["sha256"]) == (file, line, sha256)
    assert [record["record_id"] for record in first["other_vendor_records"]] == ["a4"]
    assert [record["record_id"] for record in cancelled["other_vendor_records"]] == ["a8"]


@pytest.mark.parametrize(("number", "calls"), [("101", ["c3"]), ("sip:101@pbx", ["c3"]), ("2125550122", ["c5"])])
def test_a_call_is_found_under_either_sides_number(office, look, number, calls):
    assert ids(look(office, number)) == calls


def test_the_account_is_the_holder_at_the_time(office, look):
    answer = look(office, NUMBER)
    calls = zip(ids(answer), answer["calls"], strict=True)
    accounts = {name: (call["account"], call["account_source"]) for name, call in calls}
    assert accounts["c4"] == ("first", "inventory")
    assert accounts["c5"] == ("second", "inventory")
    assert accounts["c6"] == ("desk", "call_log")


@pytest.mark.parametrize(
    ("number", "first", "last", "result", "reason"),
    [
        ("3125550000", "2026-03-01", "2026-03-02", "no_calls", None),
        ("3125550000", "2026-03-04", "2026-03-05T00:00", "no_calls", None),
        ("3125550000", "2026-03-02", "2026-03-03", "no_calls_in_partial_data", "a scheduled file is missing"),
        (NUMBER, "2026-03-03", "2026-03-03", "no_data", "a scheduled file is missing"),
        (NUMBER, "2026-04-01", "2026-04-02", "no_data", "after the last file"),
        (NUMBER, "2025-01-01", "2025-01-02", "no_data", "no call log covers it"),
        ("2125550177", "2026-03-02", "2026-03-02", "no_calls_in_partial_data", "rejected row that may be a call of"),
    ],
)
def test_no_calls_is_told_from_no_data(office, look, number, first, last, result, reason):
    answer = look(office, number, first, last)
    reasons = [gap["reason"] for gap in answer["gaps"] if gap["may_hide_calls"]]
    assert (answer["calls"], answer["result"]) == ([], result)
    assert any(reason in each for each in reasons) if reason else not reasons


def test_during_a_build_it_answers_and_names_what_is_not_yet_published(office, look):
    workspace = Workspace(office)
    late = "caller,callee,initiated_at\n3125550000,4155550100,2026-03-01 09:00:00\n"
    (workspace.inbox / "switch_late.csv").write_text(late)
    with workspace.locked():
        take_in(workspace, read_settings(workspace), print)
        answer = look(office, "3125550000", "2026-03-01", "2026-03-01")
    assert answer["result"] == "no_calls_in_partial_data"
    assert [gap["reason"] for gap in answer["gaps"]] == ["switch_late.csv has arrived, but is not yet published"]


def test_a_period_is_in_its_time_zone_and_includes_both_ends(office, look):
    answer = look(office, NUMBER, "2026-03-02", "2026-03-02T11:00", "--timezone", "Europe/Berlin")
    assert [call["started_at"] for call in answer["calls"]] == [
        "2026-03-02T00:59:59+01:00",
        "2026-03-02T11:00:00+01:00",
    ]
    assert ids(look(office, NUMBER, "2026-03-01 23:00", "2026-03-01")) == ["c4"]


def test_a_time_that_daylight_saving_repeats_takes_in_both():
    period = Period.read("2026-11-01T01:30", "2026-11-01T01:30", "America/New_York")
    assert (period.start, period.end) == (datetime(2026, 11, 1, 5, 30), datetime(2026, 11, 1, 6, 30, 1))


def test_numbers_are_read_as_the_files_are():
    typed = ["030 1234567", "+49 (0)30 1234567", "0012125550100", "tel:+1-212-555-0100", "110", "Anonymous"]
    assert list(map(str, read_numbers(duckdb.connect(), typed, "DE"))) == ["+49301234567", NUMBER, "110", "Anonymous"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_numbers(office, look, tmp_path, encoding):
    file = tmp_path / "numbers.csv"
    file.write_bytes('Number\r\n"(415) 555-0111"\r\n\r\n+14155550112,\r\n4155550111\r\n3125550000'.encode(encoding))
    answer = look(office, file)
    assert (ids(answer), answer["numbers_without_calls"]) == (["c1", "c3"], ["+13125550000"])


@pytest.mark.parametrize("line", ["1.21256E+10", "2125550100,Alice", "2125550100;2125550101"])
def test_a_doubtful_line_is_refused_and_not_searched_in_vain(tmp_path, line):
    (tmp_path / "numbers.txt").write_text(f"2125550100\n{line}\n")
    with pytest.raises(UsageError, match="line 2"):
        numbers_in(tmp_path / "numbers.txt")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([NUMBER, "--from", "01/03/2026", "--to", "2026-03-04"], "is not a time"),
        ([NUMBER, "--from", "2026-03-05", "--to", "2026-03-04"], "is before --from"),
        ([NUMBER, *MARCH, "--timezone", "berlin"], "Europe/Berlin"),
        ([NUMBER, *MARCH, "--country", "UK"], "ISO code"),
        (["", *MARCH], "not a phone number"),
        (["2125550100 2125550101", *MARCH], "more than one number"),
        (["--numbers", "absent.txt", *MARCH], "Cannot read"),
        (MARCH, "either a NUMBER"),
    ],
)
def test_bad_usage(office, capsys, words, message):
    assert main(["lookup", str(office), *words]) == 2
    assert message in capsys.readouterr().err


def test_text_stays_text(office, look, capsys):
    assert look(office, "x' or 1=1 --{{ 7 }}")["calls"] == []
    main(["lookup", str(office), NUMBER, *MARCH, "--format", "csv"])
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [row["caller"] for row in rows[:2]] == [NUMBER, "'=cmd|calc"]


def test_the_table_gives_calls_and_gaps(office, capsys):
    main(["lookup", str(office), NUMBER, *MARCH])
    said = capsys.readouterr().out
    assert "switch_1.csv:3" in said
    assert "9 calls. Data is missing" in said
    assert "2026-03-03T00:00:00+00:00 until 2026-03-04T00:00:00+00:00, switch: a scheduled file is missing" in said


def test_the_demos_busiest_number_has_every_call_of_ours(demo, look, tmp_path):
    folder = shutil.copytree(demo.folder, tmp_path / "demo", ignore=shutil.ignore_patterns("scratch", "built", "raw"))
    with duckdb.connect(demo.folder / "marts.duckdb", read_only=True) as db:
        (number,) = db.execute("select mode(caller) from fct_call_reconciliation").fetchone()
        query = "select own_file, own_line from fct_call_reconciliation where ? in (caller, callee) and own_line > 0"
        expected = db.execute(query, [number]).fetchall()
    calls = look(folder, number, "2000-01-01", "2100-01-01")["calls"]
    found = [(call["own_record"]["file"], call["own_record"]["line"]) for call in calls if call["own_record"]]
    assert sorted(found) == sorted(expected) != []


def test_a_day_that_the_marts_lack_is_not_taken_for_a_quiet_one(office, look):
    with duckdb.connect(office / "marts.duckdb") as db:
        db.execute("create table calls as from fct_call_reconciliation where call_date <> '2026-03-02'")
        db.execute("create or replace view fct_call_reconciliation as from calls")
    assert look(office, NUMBER, "2026-03-02", "2026-03-02")["result"] == "no_data"
