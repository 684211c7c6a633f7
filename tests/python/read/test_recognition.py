"""`inspect` reads a layout rightly, or asks. All the files are made up."""

import io
import json
from datetime import datetime, timedelta

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from reconciler.cli import main
from reconciler.errors import UnreadableFileError


def call(n):
    start, ring, talk = datetime(2026, 10, 14, 9) + timedelta(minutes=7 * n), 3 + n % 5, 11 + n * 53 % 400
    billed = -(-talk // 6) * 6
    answer, end = start + timedelta(seconds=ring), start + timedelta(seconds=ring + talk)
    times = {"start": start, "answer": answer, "end": end, "epoch": 1791968400 + 420 * n}
    lengths = {"talk": talk, "whole": ring + talk, "billed": billed, "minutes": billed / 60, "ms": talk * 1000 + 7}
    parties = {"a": f"303555010{n % 3}", "b": f"415555{n * 37 % 100:02}{n:02}", "ip": f"203.0.113.{100 + n}"}
    return {"n": n, "cost": f"{billed / 6000:.4f}", "sale": f"{billed / 4000:.4f}"} | times | lengths | parties


def code(n):
    rates = {name: f"0.0{first}{n * 7 % 10}{n}" for name, first in (("r", 1), ("s", 2), ("t", 3))}
    return {"n": n + 1, "cc": (44, 33, 49)[n % 3], "area": 20 + n, "npa": 303, "nxx": 550 + n} | rates


def table(header, row, make=call, end=""):
    return "".join(f"{line}\n" for line in filter(None, [header, *(row.format(**make(n)) for n in range(12)), end]))


def deck(header, row, end=""):
    return table(header, row, code, end)


@pytest.fixture
def inspect(tmp_path, capsys):
    def inspect(content, *options, name="file"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["inspect", str(tmp_path / name), *map(str, options)])
        output = capsys.readouterr().out
        (feed,) = yaml.safe_load(output)["feeds"].values()
        asked = " ".join(line for line in output.splitlines() if "QUESTION" in line)
        assert status == (3 if asked else 0)
        return feed | feed.get("columns", {}), asked

    return inspect


RIGHT = {
    "an address is no number": (
        table("", "7,{start},{ip},{talk},1{b}"),
        {"callee": 5, "connected_at": 2, "duration_seconds": 4, "caller": None},
    ),
    "a rate beside calls makes no deck": (
        table("Ref,Destination,Began At,Start,Seconds,Price per minute", "r{n},+1{b},x,{epoch},{talk},0.05"),
        {"kind": "vendor_cdr", "callee": "Destination", "connected_at": "Start", "charge": None},
    ),
    "billable time is the talk where the duration is longer": (
        table("host,src,dst,start,duration,billsec", "{ip},{a},{b},{start},{whole},{talk}"),
        {"kind": "call_log", "duration_seconds": "billsec"},
    ),
    "and is billed where it is rounded up": (
        table("From,To,Start,Duration,Billable time,Cost", "{a},{b},{start},{talk},{billed},{cost}"),
        {"kind": "vendor_cdr", "duration_seconds": "Duration", "billed_seconds": "Billable time"},
    ),
    "a duration with ringing gives way to the times": (
        table("start,answer,end,src,dst,duration_seconds", "{start},{answer},{end},{a},{b},{whole}"),
        {"kind": "call_log", "answered_at": "answer", "duration_seconds": {"value": ""}},
    ),
    "the times show milliseconds": (
        table("start,end,src,dst,length", "{answer},{end},{a},{b},{ms}"),
        {"duration_seconds": "length", "duration_format": "milliseconds"},
    ),
    "the price shows minutes": (
        table("Date,Time,To,Duration,Rate,Amount", "{start:%d/%m/%Y,%H:%M},{b},{minutes},0.01,{cost}"),
        {"connected_at": ["Date", "Time"], "duration_format": "minutes", "date_order": "day_first"},
    ),
    "a charge grows with the call and a rate does not": (
        table("", "{start},{a},9901#{b},{billed},0.01,{cost}"),
        {"caller": 2, "callee": 3, "billed_seconds": 4, "charge": 6, "strip_prefixes": ["9901#"]},
    ),
    "a called number of ours is inbound": (
        table("Time,Caller,Destination,DID,Talking", "{start},{b},Sales (800),{a},0:01:{n:02}"),
        {"callee": "DID", "direction": {"value": "inbound"}},
    ),
    "a namesake that does not fit is switched off": (
        table("start,to,secs,lrn,cost (p)", "{start},{b},{talk},yes,{cost}"),
        {"lrn": {"value": ""}, "money_scale": 100},
    ),
    "keyed cells": (
        table(
            "", "{start},BEG,From='{a}',To='{b}',Id='x'\n{end},END,From='{a}',To='{b}',Start='{epoch}',Secs='{talk}'"
        ),
        {"format": "key_value", "callee": "To", "duration_seconds": "Secs", "connected_at": "Start"},
    ),
    "a list under any key": (
        json.dumps(
            {"links": [{"a": 1}], "out": {"x": [{"to": {"number": "4155550100"}, "start": 1791968400, "secs": 5}]}}
        ),
        {"format": "jsonl", "callee": "to.number"},
    ),
    "short names of the three rates": (
        deck("# Sent by us\n# NPA, NXX, LATA, Inter. rate, Intra rate, IJ", "{npa},{nxx},656,{r},{s},{t}"),
        {"prefix": ["# NPA", "NXX"], "interstate_rate": "Inter. rate", "indeterminate_rate": "IJ"},
    ),
    "an area code goes on from its country's": (
        deck("Country Code,City Code(s),Old Rate,New Rate", "{cc},{area},{r},{s}"),
        {"prefix": ["Country Code", "City Code(s)"], "rate": "New Rate"},
    ),
    "unless it has that already": (
        deck("Country Code,Area Code,Price per 30 sec", "{cc},{cc}{area},{r}"),
        {"prefix": "Area Code", "rate_per_seconds": 30},
    ),
    "a row's number is no prefix": (deck("", "{n},Somewhere,{cc}{area},{r}"), {"prefix": 3, "rate": 4}),
    "a title's date and increments, and a footnote": (
        deck("Effective Date:,2026-10-15\nBilling: 60/1\nCode,Rate", "{cc}{area},{r}", "We bill you every 30 days."),
        {"effective_from": {"label": "Effective Date"}, "increments": {"label": "Billing"}},
    ),
    "numbers with prices are no deck": (
        table("DID,Per Minute Cost,Setup Fee,Monthly Fee,Destination", "1{b},0.01,1,2,10{n:02}"),
        {"kind": "inventory", "number": "DID", "monthly_rent": "Monthly Fee"},
    ),
    "an account's number, and seconds beside those billed": (
        table("", "2125550100,{a},1{b},{start},{billed},{cost},{talk}"),
        {"caller": 2, "callee": 3, "billed_seconds": 5, "duration_seconds": 7},
    ),
    "what is charged may be money": (
        table("Start,To,Seconds,Charged", "{start},{b},{talk},{cost}"),
        {"kind": "vendor_cdr", "charge": "Charged"},
    ),
    "a date is no number": (
        table("Invoice No,Invoice Date,From,To,Type,Amount", "A7,2026-11-15,2026-10-01,2026-10-31,usage,{cost}"),
        {"kind": "invoice", "period_start": "From", "period_end": "To"},
    ),
    "a flag gives the direction": (
        table("start,src,dst,secs,cost,is_inbound", "{start},{a},{b},{talk},{cost},t"),
        {"direction": {"column": "is_inbound", "words": {"t": "inbound", "f": "outbound"}}},
    ),
    "a column gives the zone": (
        table("Start,Time Zone,To,Secs", "{start},America/Denver,{b},{talk}"),
        {"timezone": "America/Denver"},
    ),
    "a price that does not grow is the rate": (
        table("start,to,secs,price,total_price", "{start},{b},{talk},0.01,{cost}"),
        {"charge": "total_price"},
    ),
    "a rate begins at a time of day, in UTC, unless it is forbidden": (
        deck("Code,Rate,Valid from (UTC),Time,Forbidden", "{cc}{area},{r},2026-11-01,13:00,N"),
        {
            "effective_from": ["Valid from (UTC)", "Time"],
            "timezone": "UTC",
            "status": {"column": "Forbidden", "words": {"y": "blocked", "n": ""}},
        },
    ),
    "the change shows which rate is new": (deck("", "Somewhere,{cc}{area},{r},{s},Decrease"), {"rate": 3}),
    "calls under their invoice's number": (
        table("Invoice No:,A7\nStart,To,Secs,Cost", "{epoch},{b},{talk},{cost}", end="Total,,,0.343"),
        {"kind": "vendor_cdr"},
    ),
    "messages of several sorts": (
        table("message_id,sent_at,from,to,type,segments", "m{n},{start},{a},{b},SMS,2"),
        {"kind": "usage_log", "occurred_at": "sent_at", "unit": "type", "quantity": "segments"},
    ),
    "messages of one sort": (
        table("Id,Date,From,To,Body,NumSegments", "m{n},{start},{a},{b},Hello,1"),
        {"kind": "usage_log", "unit": {"value": "sms"}, "event_id": "Id"},
    ),
    "an invoice's minutes and rates": (
        table("Invoice,From,To,Country,Minutes,Rate,Amount", "A7,2026-10-01,2026-10-31,Cuba,{minutes},0.01,{cost}"),
        {"kind": "invoice", "quantity": "Minutes", "unit_price": "Rate", "destination": "Country"},
    ),
    "twilio": (
        table("Sid,StartTime,To,Status,Duration,Price,PriceUnit", "CA{n},{start},+1{b},Completed,{talk},-{cost},USD"),
        {"format": "twilio"},
    ),
    "a 3CX log with its reason in lower case": (
        table(
            "", "Call {n},A_{n},00:01:00,{start},{answer},{end},src_participant_terminated,Ext.20,{b},20,10000,{b},,"
        ),
        {"format": "3cx_log"},
    ),
    "avaya": (
        table("", "{start},00:01:00,5,201,O,{b},{b},,0,{n},0,E201,Ann,T9001,Line 1.1,0,0"),
        {"format": "avaya", "kind": "call_log"},
    ),
    "connected time is the talk, a flag is not, and continuation rows are joined": (
        table("Call Start,Connected Time,Called,Is Internal,Call ID,Continuation", "{start},00:01:{n:02},{b},1,{n},0"),
        {"duration_seconds": "Connected Time", "join_rows": True},
    ),
    "a duration with a minimum is billed time": (
        "Start,To,Duration,Cost\n"
        + "".join(f"2026-10-14 09:00,4155550100,{s},0.{s:04}\n" for s in (60, 60, 60, 71, 203)),
        {"billed_seconds": "Duration", "duration_seconds": None},
    ),
    "3cx_log": (
        table("", "Call {n},A_{n},00:01:00,{start},{answer},{end},TerminatedBySrc,Ext.20,{b},20,10000,{b},,"),
        {"format": "3cx_log", "kind": "call_log"},
    ),
    "vicidial": (
        table("call_date\tphone_number_dialed\tstatus\tlength_in_sec", "{start}\t{b}\tNI\t{talk}"),
        {"format": "vicidial"},
    ),
    "bandwidth": (
        table(
            "CallStartDateTime,CallType,CallSource,CallDestination,Duration,Amount,BdrID",
            "{start:%Y/%m/%d %I:%M:%S %p},INTERSTATE,1{a},{b},{billed},{cost},{n}",
        ),
        {"format": "bandwidth"},
    ),
    "a preset that lacks a column gives way": (
        table("CallStartDateTime,CallDestination,Duration,BdrID", "{start},{b},{billed},{n}"),
        {"format": "csv", "callee": "CallDestination"},
    ),
}


@pytest.mark.parametrize("case", RIGHT)
def test_a_layout_is_read_rightly(inspect, case):
    content, expected = RIGHT[case]
    feed, asked = inspect(content)
    assert ({key: feed.get(key) for key in expected}, asked) == (expected, "")


ASKED = {
    "or the reverse": table("", "{start},{b},{a},{talk}"),
    "Is callee in Dialed (": table("Start,Dialed,Called,Secs", "{start},{b},{a},{talk}"),
    "Is duration_seconds in column 4": table("", "{start},{a},{b},{whole},{talk}"),
    "in minutes, as the feed": table("Start,To,Duration", "{start},{b},{minutes}"),
    "column 4 (0.2) in minutes": table("", "{start},{a},{b},{minutes},{cost}"),
    "in milliseconds, as the feed": table("Start,To,Duration", "{start},{b},{ms}"),
    "disagrees with the row's times": table("Start,End,To,Seconds", "{start},{end},{b},9{talk}"),
    "include ringing": table("Start,To,Duration,Status", "{start},{b},{whole},BUSY"),
    "Is charge in Buy cost (": table("Start,To,Secs,Buy cost,Sell cost", "{start},{b},{talk},{cost},{sale}"),
    "may be a rate": table("Start,To,Secs,Price", "{start},{b},{talk},0.01"),
    "refunds": table("Start,To,Secs,Price", "{start},{b},{talk},-{cost}"),
    "include Connect fee": table("Start,To,Secs,Cost,Connect fee", "{start},{b},{talk},{cost},0.01"),
    "which outbound": table("Start,To,Secs,Direction", "{start},{b},{talk},{n}"),
    "start with the year": table("Start,To,Secs", "{start:%y-%m-%d %H:%M},{b},{talk}"),
    "is not in the vocabulary": table("Start,Kohde,Secs", "{start},{b},{talk}"),
    "interstate, intrastate and indeterminate": deck("", "CO,1{npa},{nxx},{r},{s},{t}"),
    "Is intrastate_rate in column 3": deck("npanxx,inter,intra,intra", "{npa}{nxx},{r},{s},{t}"),
    "the hours of peak and off-peak": deck("Code,Peak,Off peak", "{cc}{area},{r},{s}"),
    "Is Surcharge (": deck("Code,Rate,Surcharge", "{cc}{area},{r},{s}"),
    "be taken off these rates": deck("A discount of 30% applies\nCode,Rate", "{cc}{area},{r}"),
    "stand for, on line 2 of file": deck("Destination,Rate", "Zone {n},{r}"),
    "the national codes": deck("Dial code,Rate", "01{area},{r}"),
    "Is charge in Local amount (": table("Start,To,Secs,Free amount,Local amount", "{start},{b},{talk},0.000,{cost}"),
    "owns each trunk": table("start,src,dst,secs,cost,egress_trunk", "{start},{a},{b},{talk},{cost},alder{n}"),
    "continue the call above": table("Start,To,Talk,Status", "{start},{b},{talk},OK\n,{b},{talk},OK"),
    "What is Local rate": deck("npanxx,inter,intra,Local rate", "{npa}{nxx},{r},{s},{t}"),
    "without their 1": deck("Code,Rate", "{npa}{nxx},{r}"),
    "two rates": deck("Code,Quality,Rate", "{cc},Q{n},{r}"),
    "money_scale": deck("Code,Rate", "{cc}{area},{nxx}"),
    "billing increment": deck("", "{cc}{area},{r},60,6"),
    "end a code": deck("Code,Rate,Change", "{cc}{area},{r},D"),
    "a bad row": deck("Code,Rate", "{cc}{area},{r}", "All the other codes cost 0.50"),
    "Is Length (": table("Start,To,Length,Answered", "{start},{b},{whole},0"),
    "Is Seconds (": table("Start,To,Seconds,SIP response", "{start},{b},{whole},487"),
    "Is Total time (": table("Start,To,Ringing,Total time", "{start},{b},{whole},{whole}"),
    "go before": table("Start,Phone code,Phone number,Secs", "{start},44,{b},{talk}"),
    "Are the calls to to_did": table("time,from_ani,to_did,secs", "{start},{a},{b},{talk}"),
    "in inbound calls too": table(
        "Start,Type,Number,Secs", "{start},3,{b},{talk}", end="2026-10-14 12:00,1,4155550100,5"
    ),
    "one segment": table("Sent,To,Body", "{start},{b},Hello"),
    "your own count": table("Sent,To,Segments,Price", "{start},{b},1,0.0079"),
    "In most rows it does not": table("Invoice,From,To,Qty,Rate,Amount", "A7,2026-10-01,2026-10-31,{talk},1,{cost}"),
    "Which zone": table("Start (EST),To,Secs", "{start},{b},{talk}"),
    "increment too": deck("Code,Rate,Min duration,Then", "{cc}{area},{r},30,6"),
    "begins or ends": deck("Code,Rate,Effective,Lapses", "{cc}{area},{r},2026-01-01,2026-12-31"),
    "numbers that you hold": table("", "+1{b}"),
}


@pytest.mark.parametrize("question", ASKED)
def test_what_is_unclear_is_a_question(inspect, question):
    assert question in inspect(ASKED[question])[1]


def test_messages_among_calls_are_skipped(inspect, read):
    content = table("Type,Start,To,Secs", "Voice,{start},{b},{talk}\nSMS,{start},{b},")
    found = read(content, **{key: inspect(content)[0][key] for key in ("columns", "skip_rows")})
    assert (len(found.rows), {is_harmless for *_, is_harmless in found.refused}) == (12, {True})


def test_a_date_in_the_name_is_proposed_and_asked_about(inspect):
    feed, asked = inspect(deck("Code,Rate", "{cc}{area},{r}"), name="az_2026-10-15.csv")
    assert (feed["effective_from"], "2026-10-15" in asked) == ({"file_name": "az_{value}.csv"}, True)


def test_a_time_after_the_date_in_the_name(inspect):
    feed, asked = inspect(deck("Code,Rate", "{cc}{area},{r}"), name="RATES-2026-03-24-16-46-40.csv")
    assert (feed["effective_from"], "bad row" in asked) == ({"file_name": "RATES-{value}-??-??-??.csv"}, False)


@pytest.mark.parametrize(("text", "cause"), [('<?xml version="1.0"?>\n<calls/>', "XML"), ("<html><table>", "HTML")])
def test_markup_is_named_as_the_cause(tmp_path, capsys, read, text, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(text)
    assert (main(["inspect", str(tmp_path / "delivered")]), cause in capsys.readouterr().err) == (1, True)


def test_sheets_that_price_the_same_codes_are_a_question(inspect):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Valid from", datetime(2026, 10, 15)])
    for title, price in (("Gold", 0.2), ("Silver", 0.1)):
        sheet = book.create_sheet(title)
        for row in (["Code", "Rate"], [44, price]):
            sheet.append(row)
    book.save(data)
    feed, asked = inspect(data.getvalue())
    assert (feed["sheet"], feed["effective_from"], "sheet Silver" in asked) == ("Gold", {"label": "Valid from"}, True)


def test_the_text_of_messages_is_not_shown(tmp_path, capsys):
    (tmp_path / "file").write_text(table("Sent,To,Body,Segments", "{start},{b},Secret {n},1"))
    assert (main(["inspect", str(tmp_path / "file")]), "Secret" in capsys.readouterr().out) == (0, False)


def test_parquet(inspect):
    data = io.BytesIO()
    pq.write_table(
        pa.Table.from_pylist(
            [{"start": c["start"], "dst": int(c["b"]), "secs": c["talk"]} for c in map(call, range(5))]
        ),
        data,
    )
    feed, asked = inspect(data.getvalue())
    assert (feed["format"], feed["callee"], feed["connected_at"], asked) == ("parquet", "dst", "start", "")


def test_a_user_s_own_words(inspect, tmp_path):
    words = tmp_path / "words.yml"
    words.write_text("calls: {callee: [Kohde]}")
    assert inspect(ASKED["is not in the vocabulary"], "--vocabulary", words)[1] == ""
    words.write_text("calls: {calle: [Kohde]}")
    assert main(["inspect", str(tmp_path / "file"), "--vocabulary", str(words)]) == 2
