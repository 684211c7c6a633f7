"""The presets of office phone systems and diallers, and the rows of a file that belong to one call."""

import json

import pytest

from reconciler.ingest.read import source
from reconciler.ingest.read.known import Known

OURS, THEIRS, MOBILE = "12125550100", "13035550111", "14155550122"
CALL = ("stated_vendor", "callee", "direction", "duration_ms")


def test_freepbx_s_did_and_a_menu_s_answer_with_no_answer_column(read):
    text = f"""calldate,src,dst,channel,dstchannel,lastapp,lastdata,billsec,disposition,did
2026-10-30 10:00:00,{THEIRS},600,PJSIP/alder-00000001,PJSIP/201-00000002,Dial,PJSIP/201,40,ANSWERED,{OURS}
2026-10-30 10:10:00,{THEIRS},{OURS},PJSIP/alder-00000003,PJSIP/201-00000004,Dial,PJSIP/201,25,NO ANSWER,
2026-10-30 10:20:00,201,{THEIRS},PJSIP/201-00000005,PJSIP/alder-00000006,Dial,PJSIP/{THEIRS}@alder,9,NO ANSWER,
2026-10-30 10:30:00,201,{THEIRS},PJSIP/201-00000007,PJSIP/alder-00000008,Dial,PJSIP/{THEIRS}@alder,30,ATENDIDA,
"""
    assert read(text, "call_log", Known({"alder": "alder"}.get, False), format="freepbx")[CALL] == [
        ("alder", OURS, "inbound", 40_000),
        ("alder", OURS, "inbound", 25_000),
        ("alder", THEIRS, "outbound", 0),
        ("alder", THEIRS, "outbound", 30_000),
    ]


def three_cx(parties, changed=",,"):
    times = "2026/10/30 10:00:00,2026/10/30 10:00:05,2026/10/30 10:01:05"
    return f"Call 1,A_1,00:01:00,{times},src_participant_terminated,{parties},{changed}\n"


THREE_CX = {
    "outbound": (three_cx(f"Ext.201,{THEIRS},201,10001,9{THEIRS}"), [("10001", THEIRS, "outbound", 60_000)]),
    "inbound to a queue": (three_cx(f"{THEIRS},Ext.800,10001,800,800"), [("10001", None, "inbound", 60_000)]),
    "inbound to our number": (three_cx(f"{THEIRS},Ext.800,10001,800,{OURS}"), [("10001", OURS, "inbound", 60_000)]),
    "transferred out": (
        three_cx("Ext.201,Ext.200,201,200,200", f"ReplacedDst,{MOBILE},10002"),
        [("10002", MOBILE, "outbound", 60_000)],
    ),
    "on three trunks": (
        three_cx(f"{THEIRS},{OURS},10000,10001,{OURS}", f"ReplacedDst,{MOBILE},10002"),
        [
            ("10000", None, "inbound", 60_000),
            ("10001", OURS, "outbound", 60_000),
            ("10002", MOBILE, "outbound", 60_000),
        ],
    ),
    "saved by a data frame": (
        three_cx(f"Ext.201,{THEIRS},201,10001.0,{THEIRS}"),
        [("10001", THEIRS, "outbound", 60_000)],
    ),
    "long extensions": (three_cx("Ext.10201,Ext.10202,10201,10202,10202"), [("Ext.10202", "10202", None, 60_000)]),
}


@pytest.mark.parametrize(("text", "expected"), THREE_CX.values(), ids=THREE_CX)
def test_a_3cx_row(read, text, expected):
    header = (
        "historyid,callid,duration,time-start,time-answered,time-end,reason-terminated,from-no,to-no,from-dn,to-dn,"
    )
    header += "dial-no,reason-changed,final-number,final-dn\n"
    assert read(text, "call_log", format="3cx_log")[CALL] == expected
    assert read(header + text, "call_log", format="3cx")[CALL] == expected


def test_a_3cx_report_s_later_legs_continue_the_call_above(read):
    text = f"""Call Time,Caller ID,Destination,Status,Ringing,Talking,Totals
10/30/2026 9:00:00 AM,Ann (201),{THEIRS},answered,00:00:10,00:00:30,
,{THEIRS},Bo (202),answered,00:00:05,00:01:00,00:01:45
10/30/2026 9:10:00 AM,{THEIRS},Menu (800),answered,00:00:00,00:00:08,
,{THEIRS},{MOBILE},answered,00:00:12,00:00:40,00:01:00
Total:,,Calls - 2,,00:00:27,00:02:18,00:02:45
"""
    found = read(text, "call_log", format="3cx_report")
    assert (found.reasons, found.incomplete) == ({}, None)
    assert found["line", "part", "callee", "initiated_at", "duration_ms"] == [
        (2, 1, THEIRS, "2026-10-30 09:00:00", 30_000),
        (3, 2, THEIRS, "2026-10-30 09:00:00", 65_000),
        (4, 1, None, "2026-10-30 09:10:00", 8_000),
        (5, 2, None, "2026-10-30 09:10:00", 52_000),
        (5, None, MOBILE, "2026-10-30 09:10:00", 52_000),
    ]


def test_avaya_counts_hold_and_a_transfer_s_ringing_but_not_the_first_ringing(read):
    text = f"""2026/10/30 09:00:00,00:01:00,8,{THEIRS},I,201,{OURS},,0,7,1,E201,Ann,T9001,Line 1.1,12,0
2026/10/30 09:00:10,00:00:00,20,202,O,{MOBILE},9{MOBILE},,0,8,0,E202,Bo,T9002,Line 2.1,0,0
2026/10/30 09:00:00,00:00:30,4,{THEIRS},I,201,{OURS},,0,7,0,T9001,Line 1.1,E202,Bo,0,5
2026/10/30 09:05:00,00:00:50,3,{THEIRS},I,{MOBILE},{OURS},,0,9,0,T9001,Line 1.1,T9002,Line 2.1,0,0
"""
    assert read(text, "call_log", format="avaya")["call_id", "part", *CALL] == [
        ("7", 0, "T9001", OURS, "inbound", 72_000),
        ("8", 0, "T9002", MOBILE, "outbound", 0),
        ("7", 0, "T9001", OURS, "inbound", 39_000),
        ("9", 0, "T9001", OURS, "inbound", 50_000),
        ("9/2", 0, "T9002", MOBILE, "outbound", 50_000),
    ]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("last_row", ["T9002,Line 2.1,T9001,Line 1.1", "T9001,Line 1.1,E202,Bo", None])
def test_avaya_gives_no_talk_time_to_outside_calls_that_a_phone_has_joined(read, order, last_row):
    transfer = [
        f"2026/10/30 09:00:00,00:00:20,0,201,O,{THEIRS},{THEIRS},,0,7,1,E201,Ann,T9001,Line 1.1,10,0\n",
        f"2026/10/30 09:00:20,00:00:06,4,201,O,{MOBILE},{MOBILE},,0,8,0,E201,Ann,T9002,Line 2.1,0,0\n",
    ]
    text = "".join(transfer[::order])
    text += f"2026/10/30 09:00:40,00:00:15,4,203,O,{MOBILE},{MOBILE},,0,9,0,E203,Cy,T9002,Line 2.2,0,0\n"
    text += f"2026/10/30 09:00:00,00:05:00,0,{MOBILE},I,{THEIRS},,,0,7,0,{last_row},0,0\n" if last_row else ""
    found = read(text, "call_log", format="avaya")
    timed = {call for call, ms in found["call_id", "duration_ms"] if ms is not None}
    assert timed == ({"7", "8", "9"} if last_row and "Bo" in last_row else {"9"})
    assert set(found["status"]) == {"answered"}


def test_avaya_gives_no_talk_time_to_a_transfer_that_the_end_of_a_file_cuts(read):
    def talk(*rows):
        return dict(read("".join(rows), "call_log", format="avaya")["call_id", "duration_ms"])

    goes_on = f"2026/10/30 09:00:00,00:00:20,0,201,O,{THEIRS},{THEIRS},,0,7,1,E201,Ann,T9001,Line 1.1,10,0\n"
    other = f"2026/10/30 09:00:20,00:00:06,4,201,O,{MOBILE},{MOBILE},,0,8,0,E201,Ann,T9002,Line 2.1,0,0\n"
    unrelated = f"2026/10/30 09:00:40,00:00:15,4,203,O,{MOBILE},{MOBILE},,0,9,0,E203,Cy,T9002,Line 2.2,0,0\n"
    rest = f"2026/10/30 09:00:00,00:05:00,0,{MOBILE},I,{THEIRS},,,0,7,0,T9002,Line 2.1,T9001,Line 1.1,0,0\n"
    assert talk(unrelated, goes_on) == {"9": 15_000, "7": None}
    assert talk(other, unrelated, rest) == {"8": None, "9": 15_000, "7": 300_000, "7/2": 300_000}


def test_avaya_s_seconds_as_a_data_frame_saves_them_and_as_nothing_should(read):
    row = f"2026/10/30 09:00:00,00:01:00,8.0,201,O,{MOBILE},{MOBILE},,0,7,0,E201,Ann,T9001,Line 1.1,{{}},0.0\n".format
    found = read(row("12.0") + row("1.2e1"), "call_log", format="avaya")
    assert (found["duration_ms"], list(found.reasons)) == ([72_000], [2])


VICIDIAL = {
    "an agent's Busy": ("3035550111|B|6001|1||27|NONE", ("3035550111", None, "answered", 27_000)),
    "the dialler's Busy": ("3035550111|B|VDAD|1||0|NONE", ("3035550111", None, "busy", 0)),
    "no answer": ("3035550111|NA|VDAD|1||0|MAIN", ("3035550111", None, "no_answer", 0)),
    "dropped untimed": ("3035550111|PDROP|VDAD|1||0|NONE", ("3035550111", None, "answered", None)),
    "a site's own status": ("3035550111|XYZ|6001|1||0|NONE", ("3035550111", None, "answered", None)),
    "inbound": ("3035550111|SALE|6001|1||50|3.00", (None, "inbound", "answered", 50_000)),
    "abroad": ("02079460123|NI|6001|44||50|NONE", ("+442079460123", None, "answered", 50_000)),
    "with its code already": ("442079460123|NI|6001|44||50|NONE", ("+442079460123", None, "answered", 50_000)),
    "a quote in a comment": ('3035550111|NI|6001|1|"call later|50|NONE', ("3035550111", None, "answered", 50_000)),
}


@pytest.mark.parametrize(("cells", "expected"), VICIDIAL.values(), ids=VICIDIAL)
def test_a_vicidial_row(read, cells, expected):
    text = "call_date|phone_number_dialed|status|user|phone_code|comments|length_in_sec|alt_dial\n"
    text += f"2026-10-30 10:00:00|{cells}\n" * 2
    found = read(text.replace("|", "\t"), "call_log", format="vicidial")
    assert found["callee", "direction", "status", "duration_ms"] == [expected] * 2


def test_cucm_s_single_number_reach(read):
    text = f"""dateTimeOrigination,dateTimeConnect,dateTimeDisconnect,duration,callingPartyNumber,\
finalCalledPartyNumber,origDeviceName,destDeviceName,finalMobileCalledPartyNumber
1793354400,1793354420,1793354460,40,2001,2002,SEP01,alder,{MOBILE}
"""
    assert read(text, "call_log", format="cucm")["stated_vendor", "callee"] == [("alder", MOBILE)]


def test_a_teams_charge_in_another_currency_is_rejected(read):
    call = {"startDateTime": "2026-10-30T10:00:00Z", "calleeNumber": THEIRS, "duration": 9, "charge": 0.1}
    page = json.dumps({"value": [call | {"currency": "USD"}, call | {"currency": "AUD"}]}, indent=1)
    found = read(page, known=Known(currency="USD"), format="teams")
    assert (found["charge"], *found.reasons.values()) == (
        ["0.1"],
        "the charge is in AUD but the vendor's `currency` is USD",
    )


@pytest.mark.parametrize("lines_at_once", [1, 100])
def test_any_feed_can_fill_down_and_join_rows(read, monkeypatch, lines_at_once):
    monkeypatch.setattr(source, "BLOCK_LINES", lines_at_once)
    monkeypatch.setattr("reconciler.ingest.read.delimited.HEADER_WITHIN_LINES", 1)
    text = f"""Who,initiated_at,callee,duration_seconds
ann,2026-10-30 10:00:00,{THEIRS},10
,,201,20
,,202,30
,2026-10-30 10:05:00,{MOBILE},40
"""
    found = read(text, "call_log", join_rows=True, columns={"account": {"column": "Who", "fill_down": True}})
    assert found["account", "part", "callee"] == [("ann", n, THEIRS) for n in (1, 2, 3)] + [("ann", 1, MOBILE)]
    assert found["initiated_at"] == ["2026-10-30 10:00:00"] * 3 + ["2026-10-30 10:05:00"]


def test_a_list_with_a_record_on_each_line(read):
    record = json.dumps({"connected_at": "2026-10-30 10:00:00", "callee": THEIRS})
    found = read(f'{{"records": [\n{record},\n{record},\n{record}\n]}}', format="jsonl")
    assert (found["line"], found.reasons) == ([2, 3, 4], {})
