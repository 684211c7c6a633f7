"""Each preset on small made-up records, in the variants that its producer writes."""

import json

import pytest
from asn1crypto.parser import emit

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.known import Known

TIMES = '"2026-10-30 10:00:00","2026-10-30 10:00:20","2026-10-30 10:01:00"'
LEG = '"SIP/100-01","PJSIP/alder-out-0000002a","Dial","PJSIP/12125550100@alder-out,60"'
ASTERISK = f'"acct","100","92125550100","out","""Lee, A"" <100>",{LEG},{TIMES},60,40,"ANSWERED","DOCUMENTATION"'
CUSTOM = f'"Lee","100","92125550100","out",{LEG},{TIMES},"60.2","40.0","ANSWERED","OMIT","acct","1793354400.7","","3"'
CALL = ("caller", "callee", "answered_at", "duration_ms", "status")


def test_asterisk_in_every_width(read):
    tails = ["", ',"1793354400.7"', ',"a note"', ',"1793354400.7",""', ',"note","peer","1793354400.1","3"']
    tails += [',"1793354400.7","","","1793354400.1","3"']
    found = read("".join(f"{ASTERISK}{tail}\n" for tail in tails), "call_log", format="asterisk")
    assert found[CALL] == [("100", "12125550100", "2026-10-30 10:00:20", 40_000, "answered")] * 6
    assert found["call_id"] == [None, "1793354400.7", None, "1793354400.7", None, "1793354400.7"]
    assert set(found["stated_vendor", "account"]) == {("alder-out", "acct")}


def test_asterisks_custom_layout_and_an_overridden_column(read):
    found = read(CUSTOM, "call_log", format="asterisk", columns={"callee": 3})
    assert found["call_id", *CALL] == [
        ("1793354400.7", "100", "92125550100", "2026-10-30 10:00:20", 40_000, "answered")
    ]


def test_asterisk_seconds_count_only_when_answered(read):
    text = "\n".join(
        ASTERISK.replace("ANSWERED", word) for word in ("NO ANSWER", "ANSWERED", "BUSY", "NORMAL_CLEARING")
    )
    found = read(text, "call_log", format="asterisk")
    assert found["status", "duration_ms"] == [("no_answer", 0), ("answered", 40_000), ("busy", 0), ("answered", 40_000)]
    found = read(text, format="asterisk")
    assert found["connected_at", "stated_vendor"][:2] == [("2026-10-30 10:00:00", None), ("2026-10-30 10:00:20", None)]


def test_freeswitch_csv_with_unescaped_quotes_and_the_built_in_template(read):
    row = f'"%s","100","2125550100","default",{TIMES},"60","40","NORMAL_CLEARING","u","", "acct"\n'
    unanswered = (row % "Lee").replace("2026-10-30 10:00:20", "")
    found = read(row % "Lee" + row % 'Lee "Al", Jr' + row % 'Lee"' + unanswered, "call_log", format="freeswitch_csv")
    assert found["caller", "duration_ms", "account"] == [("100", 40_000, "acct")] * 3 + [("100", 0, "acct")]


def leg(**variables):
    usual = {"uuid": "u1", "direction": "inbound", "start_uepoch": "1793354400500000", "answer_epoch": "1793354420"}
    flows = [{"caller_profile": {"caller_id_number": "%2B1303", "destination_number": n}} for n in ("+1212", "7010")]
    return {"variables": usual | {"billsec": "40", "flow_billsec": "60"} | variables, "callflow": flows}


def test_freeswitch_json(read):
    text = json.dumps(leg(last_arg="sofia/gateway/alder/x") | {"mos": "?"}, indent=1).replace('"?"', "-nan")
    found = read(text, "call_log", format="freeswitch_json")
    assert found[CALL] == [("+1303", "+1212", "2026-10-30 10:00:20", 40_000, "answered")]
    assert found["stated_vendor", "direction"] == [("alder", "outbound")]


def test_freeswitch_b_legs_are_not_counted_twice_unasked(read):
    text = "\n".join(map(json.dumps, [leg(answer_epoch="0"), leg(uuid="u2", originator="u1") | {"callflow": []}]))
    found = read(text, "call_log", format="freeswitch_json")
    assert found["call_id", "status"] == [("u1", "no_answer")]
    assert "set `legs`" in found.reasons[2]
    assert read(text, "call_log", format="freeswitch_json", legs="b")["call_id"] == ["u2"]


def test_freeswitch_xml_leaves_entities_unread(read):
    cdr = """<cdr><variables><start_epoch>1793354400</start_epoch><answer_epoch>1793354420</answer_epoch>
        <billsec>40</billsec></variables><callflow><caller_profile><destination_number>%s</destination_number>
        </caller_profile></callflow></cdr>\n"""
    text = '<!DOCTYPE cdr [<!ENTITY e "1">]>\n' + cdr % "%2B1212" + cdr % "&e;"
    found = read(text, "call_log", format="freeswitch_xml")
    assert (found["line", "callee", "duration_ms"], list(found.reasons)) == ([(2, "+1212", 40_000)], [5])


ACC = """INVITE|a|b|one|200|OK|1793354400|x|3035550100|2125550100
INVITE|a|b|one|200|OK|1793354430|x|3035550100|2125550100
INVITE|c||two|486|Busy|1793354431|x|3035550100|2125550101
ACK|a|b|one|200|OK|1793354431|x|3035550100|2125550100
BYE|e|f|earlier|200|OK|1793354440|x|2125550102|3035550100
INVITE|g|h|later|200|OK|1793354450|x|3035550100|2125550103
BYE|b|a|one|200|OK|1793354490|x|2125550100|3035550100
"""
ACC_HEADER = "id,method,from_tag,to_tag,callid,sip_code,sip_reason,time,x,src_user,dst_user\n"
ACC_TABLE = "".join(f"9,{line.replace('|', ',')}\n" for line in ACC.splitlines())


@pytest.mark.parametrize("text", [ACC, ACC_TABLE, ACC_HEADER + ACC_TABLE], ids=["flat", "table", "named"])
def test_kamailio_pairs_the_first_invite_with_its_bye(read, text):
    found = read(text, "call_log", format="kamailio_acc")
    assert sorted(found["call_id", "callee", "answered_at", "ended_at", "part"]) == [
        ("earlier", None, None, "2026-10-30 10:00:40", 2),
        ("later", "2125550103", "2026-10-30 10:00:50", None, 1),
        ("one", "2125550100", "2026-10-30 10:00:00", "2026-10-30 10:01:30", None),
        ("two", "2125550101", None, None, None),
    ]
    assert found["line"] == sorted(found["line"])


def test_kamailio_pairs_across_blocks(read, monkeypatch):
    monkeypatch.setattr("reconciler.ingest.read.source.BLOCK_BYTES", 15_000)
    event = "{}|a|b|c{}|200|OK|{}|3035550100|2125550100\n"
    text = "".join(
        event.format(m, n, at) for m, at in (("INVITE", 1793354400), ("BYE", 1793354490)) for n in range(600)
    )
    assert read(text, format="kamailio_acc")["duration_ms"] == [90_000] * 600


def test_opensips_durations_need_no_bye(read):
    text = "method,callid,sip_code,time,duration,callee\nINVITE,c,200,2026-10-30 10:00:00,11,2125550100\n"
    assert read(text, "call_log", format="kamailio_acc")["duration_ms", "part"] == [(11_000, None)]


def test_kamailio_does_not_guess_among_many_numbers(read):
    text = "INVITE|a|b|c|200|OK|1793354400|1001|3035550100|2125550100\n"
    with pytest.raises(UnreadableFileError, match="Give their positions"):
        read(text, "call_log", format="kamailio_acc")
    assert read(text, "call_log", format="kamailio_acc", columns={"caller": 9, "callee": 10})["caller"] == [
        "3035550100"
    ]


def test_cucm(read):
    text = """"cdrRecordType","dateTimeOrigination","dateTimeConnect","dateTimeDisconnect","duration",\
"callingPartyNumber","finalCalledPartyNumber","outpulsedCalledPartyNumber","pkid"
INTEGER,INTEGER,INTEGER,INTEGER,INTEGER,VARCHAR(50),VARCHAR(50),VARCHAR(50),UNIQUEIDENTIFIER
1,1793354400,1793354420,1793354460,40,"100","92125550100","2125550100","k1"
1,1793354400,0,1793354460,0,100,101,,k2
"""
    found = read(text, "call_log", format="cucm")
    assert found["call_id", "callee", "status"] == [("k1", "2125550100", "answered"), ("k2", "101", "no_answer")]
    assert read("cdrRecordType,numberPacketsSent\nINTEGER,INTEGER\n2,5\n", "call_log", format="cucm").rows == []


def act(kind, width, cells):
    cells = {1: kind, 3: "0x01", 5: "GMT-08:00-Pacific(US)", 6: "07/02/2026", 7: "23:59:58.5"} | cells
    return ",".join(cells.get(at, "") for at in range(1, width + 1)) + "\n"


def test_ribbon(read):
    stop = act("STOP", 90, {10: "511", 14: "6", 21: "2125550100", 68: "ALDER", 69: '"SIP,id@host,x"'})
    text = (
        "Sonus Networks, Inc.00000000FF6\nREBOOT,GSX,1\n"
        + act("START", 70, {})
        + stop
        + act("ATTEMPT", 80, {18: "303"})
    )
    found = read(text, "call_log", format="ribbon")
    assert found["call_id", "callee", "answered_at", "duration_ms", "stated_vendor"] == [
        ("id@host", "2125550100", "2026-07-03 08:00:03.610000", 60, "ALDER"),
        ("0x01", "303", None, 0, None),
    ]
    assert found.reasons == {}
    found = read(stop, "call_log", format="ribbon", timezone="America/Los_Angeles")
    assert found["initiated_at", "is_utc"] == [("2026-07-02 23:59:58.500000", False)]


def test_twilio_as_a_page_as_lines_and_as_a_table(read):
    call = {"sid": "CA1", "to": "+1212", "start_time": "Fri, 30 Oct 2026 10:00:00 +0000", "status": "completed"}
    call |= {"duration": "4", "price": "-0.0140", "direction": "trunking-terminating"}
    calls = [call, call | {"sid": "CA2", "status": "busy", "duration": "", "price": None, "direction": None}]
    table = "id,to,start_time,status,duration,price,direction\n"
    table += (
        "CA1,+1212,2026-10-30 10:00:00 UTC,completed,4,-0.014,outbound-api\nCA2,+1212,2026-10-30 10:00:00 UTC,busy,,,"
    )
    for text in (json.dumps({"calls": calls}), "\n".join(map(json.dumps, calls)), table):
        assert read(text, format="twilio")["record_id", "connected_at", "duration_ms", "charge", "direction"] == [
            ("CA1", "2026-10-30 10:00:00", 4000, "0.014", "outbound"),
            ("CA2", "2026-10-30 10:00:00", 0, None, None),
        ]


def test_flowroute_charges_leave_out_fees(read):
    text = "direction,start_time,destination,callerid,total_cost,result,duration,billed_duration,cost_subtotal\n"
    text += "Inbound,2026-10-30 10:00:00+00,1212,+1303,0.0047,completed,29,30,0.00075\n"
    found = read(text, format="flowroute")
    assert found["duration_ms", "billed_seconds", "charge", "direction"] == [(29_000, 30, "0.00075", "inbound")]


def test_flowroute_s_connect_fee_is_part_of_the_charge_and_the_rest_is_fees(read):
    text = "start_time;destination;callerid;total_cost;result;duration;billed_duration;cost_subtotal;connect_fee\n"
    text += "".join(f"2026-10-30 10:00:00+00;1212;+1303;0,0647;completed;29;30;0,0500;{fee}\n" for fee in ("0,01", "0"))
    assert read(text, format="flowroute")["charge", "fees"] == [("0.06", "0.0047"), ("0.05", "0.0147")]


def twilio(*calls):
    usual = {"from": "+1303", "to": "+1212", "start_time": "2026-10-30T10:00:00Z", "status": "completed"}
    return json.dumps(
        {"calls": [usual | {"duration": "60", "price": "-0.014", "price_unit": "usd"} | c for c in calls]}
    )


def test_twilio_s_leg_on_our_side_is_a_fee_and_no_second_call(read):
    text = twilio(
        {"direction": "inbound", "from": "sip:1303@x.sip.twilio.com", "to": "sip:+1212@x", "price": "-0.004"},
        {"direction": "outbound-dial", "price": None},
        {"direction": "outbound-dial", "to": "client:anna", "price": "-0.004"},
        {"direction": "trunking-originating", "to": "sip:+1212@pbx"},
    )
    assert read(text, format="twilio")["callee", "direction", "duration_ms", "charge", "fees"] == [
        ("access leg", None, 0, "0", "0.004"),
        ("+1212", "outbound", 60_000, None, None),
        ("access leg", None, 0, "0", "0.004"),
        ("sip:+1212@pbx", "inbound", 60_000, "0.014", None),
    ]


def test_twilio_s_price_in_another_currency_is_refused(read):
    text = twilio({}, {"price_unit": "JPY"}, {"price_unit": "JPY", "price": None})
    assert [row["reason"] for row in read(text, format="twilio").rejected] == [
        "the charge is in JPY but the vendor's `currency` is USD"
    ]
    found = read(text, known=Known(currency="JPY"), format="twilio")
    assert (found["position"], found.refused) == ([2, 3], [(1, "+1212", False)])


def ber(tag, *contents):
    if isinstance(contents[0], list):
        return emit(1, 1, tag, b"".join(contents[0]))
    return emit(1, 0, tag, contents[0].to_bytes(2) if isinstance(contents[0], int) else contents[0])


def tap(stated_events, file_type=(), extras=()):
    charges = [ber(63, [ber(71, kind), ber(62, amount)]) for kind, amount in ((b"00", 2300), (b"01", 2000))]
    start = ber(44, [ber(16, b"20261030120000"), ber(232, 1)])
    call = [ber(152, b"\x44\x77\x00\x90\x01\x23"), ber(407, b"\x12\x12\x55\x50\x10\x0f"), start, ber(223, 61), *charges]
    call += extras
    events = ber(9, call) + ber(14, [start]) + ber(9, [*call, ber(218, b"22")])
    opening = (
        ber(4, [ber(109, b"00042"), *file_type])
        + ber(5, [ber(244, 3)])
        + ber(6, [ber(233, [ber(232, 1), ber(231, b"+0200")])])
    )
    return b"\x61\x80" + opening + b"\x63\x80" + events + b"\0\0" + ber(15, [ber(43, stated_events)]) + b"\0\0"


def test_tap3_with_indefinite_lengths(read):
    found = read(tap(3), format="tap3")
    assert found["caller", "callee", "connected_at", "duration_ms", "charge"] == [
        ("+447700900123", "+12125550100", "2026-10-30 10:00:00", 61_000, "2.3")
    ]
    assert (found.sequence, found.incomplete) == (42, None)
    assert read(tap(4), format="tap3").incomplete == "its audit block states 4 events, but it holds 3"
    with pytest.raises(UnreadableFileError, match="cut short"):
        read(tap(3)[:-20], format="tap3")


def test_tap3_s_camel_fee_is_charged_and_a_test_batch_is_not(read):
    assert read(tap(3, extras=[ber(57, [ber(422, 150)])]), format="tap3")["charge"] == ["2.45"]
    found = read(tap(3, file_type=[ber(110, b"T")]), format="tap3")
    assert (found.rows, found.refused, found.sequence) == ([], [(1, "+12125550100", True)], None)
