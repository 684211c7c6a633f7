"""A switch's rows as the legs that its vendors see: transfers, failover, groups, diallers and menus."""

import json

import pytest

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.known import Known
from reconciler.outputs.lookup.excerpts import excerpts
from reconciler.settings.reading import Reading

VENDORS = {"alder": "alder", "alder2": "alder", "birch": "birch", "i1": "birch", "192.0.2.9": "birch"}
NAMED = Known(VENDORS.get, has_unnamed_trunks=False)
LEG = ("stated_vendor", "callee", "direction", "status")
OURS, THEIRS, MOBILE = "12125550100", "13035550111", "14155550122"


def row(dst, channel, dstchannel, data="", app="Dial", disposition="ANSWERED", src=OURS, answer="10:00:20", end=""):
    times = ["2026-10-30 10:00:00", answer and f"2026-10-30 {answer}", "2026-10-30 10:01:00"]
    cells = [
        "",
        src,
        dst,
        "c",
        "",
        channel,
        dstchannel,
        app,
        data,
        *times,
        60,
        40 if answer else 0,
        disposition,
        "",
        end,
    ]
    return ",".join(f'"{cell}"' for cell in cells) + "\n"


def ch(name, number=1):
    return f"PJSIP/{name}-{number:08x}"


ASTERISK = {
    "inbound": (row(OURS, ch("alder"), ch(101), "PJSIP/101", src=THEIRS), [("alder", OURS, "inbound", "answered")]),
    "a dialler's": (row("s", ch("alder"), "", "hello", "Playback"), [("alder", None, None, "answered")]),
    "in on one trunk and out on another": (
        row(OURS, ch("alder"), ch("birch"), f"PJSIP/{MOBILE}@birch,30"),
        [("alder", OURS, "inbound", "answered"), ("birch", MOBILE, "outbound", "answered")],
    ),
    "answered by a menu only": (
        row(OURS, ch("alder"), ch("birch"), f"SIP/birch/{MOBILE}", disposition="BUSY"),
        [("alder", OURS, "inbound", "answered"), ("birch", MOBILE, "outbound", "busy")],
    ),
    "forwarded over an unknown trunk": (
        row(OURS, ch("alder"), ch("cedar"), f"PJSIP/cedar/sip:{MOBILE}@host"),
        [("alder", OURS, "inbound", "answered"), ("cedar", MOBILE, None, "answered")],
    ),
    "passed on to a customer": (
        row(OURS, ch("alder"), ch("customer"), f"PJSIP/{OURS}@customer"),
        [("alder", OURS, "inbound", "answered")],
    ),
    "a callback, with the trunk at both ends": (
        row(MOBILE, ch("alder"), ch("alder", 2), f"PJSIP/{MOBILE}@alder", src=THEIRS),
        [("alder", None, None, "answered"), ("alder", MOBILE, "outbound", "answered")],
    ),
    "one of a group": (
        row("600", ch(101), ch("birch"), f"PJSIP/102&PJSIP/{THEIRS}@alder&PJSIP/{MOBILE}@birch,30"),
        [("birch", MOBILE, "outbound", "answered")],
    ),
    "the cut end of a group": (
        row(OURS, ch(101), ch("birch"), ("SIP/1001&" * 7 + f"SIP/birch/{MOBILE}")[:79]),
        [("birch", None, None, "answered")],
    ),
    "a queue's member": (row(OURS, ch(101), ch("birch"), "sales", "Queue"), [("birch", None, None, "answered")]),
    "a short code": (row("9911", ch(101), ch("alder"), "PJSIP/911@alder"), [("alder", "911", "outbound", "answered")]),
    "a group of lines": (
        row("9" + THEIRS, ch(101), f"DAHDI/i1/{THEIRS}-1a", f"DAHDI/g0/{THEIRS}"),
        [("i1", THEIRS, "outbound", "answered")],
    ),
    "local": (
        row(OURS, ch("did"), f"Local/{MOBILE}@out-00000001;1", f"Local/{MOBILE}@out"),
        [("Local", OURS, None, "answered")],
    ),
    "internal": (row(OURS, ch("did"), ch(104), "PJSIP/104@104"), [("104", OURS, None, "answered")]),
    "no dst": (row("", ch(101), "", "(Outgoing Line)", "AppDial"), [(None, None, None, "answered")]),
    "talk before a failure": (row("*97", ch(101), "", "", "VoiceMail", "FAILED"), [(None, "*97", None, "answered")]),
}


@pytest.mark.parametrize(("text", "expected"), ASTERISK.values(), ids=ASTERISK)
def test_an_asterisk_row(read, text, expected):
    found = read(text + "1 records\n", "call_log", NAMED, format="asterisk")
    assert (found[LEG], found.reasons, found.incomplete) == (expected, {}, None)
    assert all((record["status"] == "answered") == bool(record["answered_at"]) for record in found.rows)


@pytest.mark.parametrize("known", [NAMED, Known()], ids=["named", "guessed"])
def test_the_rows_of_a_transfer_share_their_trunk_s_channel(read, known):
    text = row(THEIRS, ch(101), ch("alder", 2), f"PJSIP/{THEIRS}@alder")
    text += row("102", ch("alder", 2), ch(102), "PJSIP/102", src=THEIRS)
    text += row("103", ch(103), ch("alder", 2), "PJSIP/102", src="103")
    text += row(MOBILE, ch("alder", 2), ch("alder", 3), f"PJSIP/{MOBILE}@alder", src=THEIRS)
    found = read(text, "call_log", known, format="asterisk")
    assert found["stated_vendor", "leg_id"] == [("alder", ch("alder", 2))] * 4 + [("alder", ch("alder", 3))]


def test_a_guess_makes_no_second_call_of_a_named_phone_or_a_customer(read):
    text = row(THEIRS, ch("anna"), ch("out"), f"PJSIP/{THEIRS}@out") + row(THEIRS, ch("anna"), "", app="Congestion")
    text += row(OURS, ch("out"), ch("customer"), f"PJSIP/{OURS}@customer") + row(
        OURS, ch("in"), ch("anna"), "PJSIP/anna"
    )
    found = read(text, "call_log", format="asterisk")
    assert found["line", "direction"] == [(1, None), (2, None), (3, None), (4, "inbound")]


def test_a_channel_s_name_that_recurs_is_no_leg_id(read):
    text = row(THEIRS, ch(101), "DAHDI/1-1") + row(THEIRS, ch(101), "IAX2/alder-1234")
    assert read(text, "call_log", NAMED, format="asterisk")["leg_id"] == [None, None]


@pytest.mark.parametrize(
    ("dialled", "sent", "stripped", "expected"),
    [
        ("9" + THEIRS, "5500" + THEIRS, ("5500",), "5500" + THEIRS),
        ("9" + THEIRS, "5509" + THEIRS, ("5509",), "5509" + THEIRS),
        ("9" + THEIRS, "5500" + THEIRS, (), THEIRS),
        ("9" + THEIRS, "55#" + THEIRS, (), THEIRS),
        ("919876543210", "5500919876543210", (), "919876543210"),
        ("902079460123", "5500442079460123", (), "02079460123"),
    ],
)
def test_an_outside_line_and_a_technical_prefix(read, dialled, sent, stripped, expected):
    text = row(dialled, ch(101), ch("alder"), f"PJSIP/{sent}@alder")
    assert read(text, "call_log", Known(strip_prefixes=stripped), format="asterisk")["callee"] == [expected]


def test_a_vendor_s_own_switch_states_no_direction(read):
    text = row(THEIRS, ch("alder"), ch("birch"), f"PJSIP/{THEIRS}@birch")
    assert read(text, known=NAMED, format="asterisk")["callee", "direction"] == [(THEIRS, None)]
    leg = document(sip_gateway="alder")
    assert read(leg, known=NAMED, format="freeswitch_json")["callee", "direction"] == [(THEIRS, None)]


def document(*callees, bridges=(), **variables):
    times = {"start_epoch": "1793354400", "answer_epoch": "1793354420", "end_epoch": "1793354460", "billsec": "40"}
    flows = [{"caller_profile": {"caller_id_number": OURS, "destination_number": n}} for n in callees or [THEIRS]]
    log = {"applications": [{"app_name": "bridge", "app_data": each} for each in bridges]}
    return json.dumps(
        {"variables": {"uuid": "u", "direction": "inbound"} | times | variables, "callflow": flows, "app_log": log}
    )


ALDER, BIRCH = (f"sofia/gateway/{name}/{THEIRS}" for name in ("alder", "birch"))
BY_ALDER, BY_BIRCH = ((name, THEIRS, "outbound", "answered") for name in ("alder", "birch"))
NOT_ALDER = ("alder", THEIRS, "outbound", "no_answer")
FREESWITCH = {
    "the first of two": (document(last_arg=f"{ALDER}|{BIRCH}", originate_causes="a;NONE"), [BY_ALDER]),
    "the second of two": (
        document(last_arg=f"{{a=1,b=2}}[c=3,d=4]{ALDER}|{BIRCH}", originate_causes="ARRAY::a;CALL_REJECTED|:b;NONE"),
        [NOT_ALDER, BY_BIRCH],
    ),
    "either of two vendors": (document(last_arg=f"{ALDER}|{BIRCH}"), [BY_ALDER, BY_BIRCH]),
    "either of one vendor's two": (document(last_arg=f"{ALDER}|{ALDER.replace('alder', 'alder2')}"), [BY_ALDER]),
    "a second bridge, after a gateway that is down": (
        document(bridges=[ALDER, BIRCH], last_app="hangup", originate_causes="b;NONE"),
        [NOT_ALDER, BY_BIRCH],
    ),
    "a desk phone answered first": (
        document(last_arg=f"{ALDER},user/1000@pbx", bridge_channel="sofia/internal/1000@192.0.2.1"),
        [NOT_ALDER],
    ),
    "answered by a menu only": (document(last_arg=ALDER, originate_disposition="NO_ANSWER"), [NOT_ALDER]),
    "inbound, and transferred": (
        document("1000", OURS, sip_gateway="alder", last_arg="user/1000@pbx"),
        [("alder", OURS, "inbound", "answered")],
    ),
    "inbound from an address, and forwarded": (
        document("600", OURS, sip_network_ip="192.0.2.9", last_arg=ALDER),
        [("192.0.2.9", OURS, "inbound", "answered"), BY_ALDER],
    ),
    "the gateway copied to the first leg": (document(sip_gateway_name="alder", last_arg=ALDER), [BY_ALDER]),
    "a dialler's": (document("500", THEIRS, direction="outbound", sip_gateway_name="alder"), [BY_ALDER]),
    "internal": (document("1000", last_arg="user/1000@pbx"), [(None, "1000", None, "answered")]),
}


@pytest.mark.parametrize(("text", "expected"), FREESWITCH.values(), ids=FREESWITCH)
def test_a_freeswitch_leg(read, text, expected):
    assert read(text, "call_log", NAMED, format="freeswitch_json")[LEG] == expected


def test_a_gateway_s_talk_begins_after_the_menu_and_both_legs_name_it_alike(read):
    first = document(last_app="bridge", last_arg=ALDER, bridge_epoch="1793354450", bridge_uuid="b")
    second = document(uuid="b", direction="outbound", originator="u", sip_gateway_name="alder", billsec="10")
    found = read(f"{first}\n{second}", "call_log", NAMED, format="freeswitch_json", legs="both")
    assert found["leg_id", "duration_ms"] == [("b", 10_000)] * 2


@pytest.mark.parametrize(("legs", "is_kept"), [("a", [True, False]), ("b", [True, True])])
def test_a_transferred_gateway_leg_is_logged_as_an_a_leg(read, legs, is_kept):
    transferred = document("1001", THEIRS, direction="outbound", originator="u", sip_gateway_name="alder")
    bridged_again = transferred.replace('"caller_profile": {', '"caller_profile": {"originator": {}, ', 1)
    found = [read(leg, "call_log", NAMED, format="freeswitch_json", legs=legs) for leg in (transferred, bridged_again)]
    assert [each[LEG] == [BY_ALDER] for each in found] == is_kept


def test_freeswitch_xml_has_the_same_flows_and_bridges(read):
    flow = "<callflow><caller_profile><destination_number>{}</destination_number></caller_profile></callflow>".format
    text = f"""<cdr><variables><start_epoch>1793354400</start_epoch><answer_epoch>1793354420</answer_epoch>
        <sip_gateway>birch</sip_gateway></variables><app_log><application app_name="bridge" app_data="{ALDER}"/>
        </app_log>{flow(600)}{flow(OURS)}</cdr>"""
    assert read(text, "call_log", NAMED, format="freeswitch_xml")[LEG] == [
        ("birch", OURS, "inbound", "answered"),
        BY_ALDER,
    ]


def test_freeswitch_s_asterisk_template(read):
    phone, cause = "sofia/internal/101@pbx", "NORMAL_CLEARING"
    text = row(THEIRS, phone, f"sofia/external/{THEIRS}", ALDER, "bridge", cause)
    text += row(THEIRS, phone, "", ALDER, "bridge", cause)
    text += row(OURS, f"sofia/external/{THEIRS}@192.0.2.9", phone, "user/101", "bridge", cause)
    text += row("102", phone, "sofia/internal/102@pbx", "user/102", "bridge", cause)
    assert read(text, "call_log", NAMED, format="freeswitch_csv")[LEG] == [
        BY_ALDER,
        NOT_ALDER,
        ("192.0.2.9", OURS, "inbound", "answered"),
        ("internal", "102", None, "answered"),
    ]


@pytest.mark.parametrize("known", [NAMED, Known()], ids=["named", "guessed"])
def test_a_cucm_transfer_and_an_inbound_call(read, known):
    text = f"""dateTimeOrigination,dateTimeConnect,dateTimeDisconnect,duration,callingPartyNumber,\
originalCalledPartyNumber,finalCalledPartyNumber,origDeviceName,destDeviceName,origLegCallIdentifier,\
destLegIdentifier,joinOnBehalfOf
1793354400,1793354420,1793354460,40,2001,{THEIRS},{THEIRS},SEP01,alder,101,102,0
1793354400,1793354460,1793354560,100,{THEIRS},{OURS},{OURS},alder,SEP02,102,104,10
1793354600,1793354620,1793354660,40,{THEIRS},{OURS},8000,birch,CiscoUM1-VI1,105,106,5
"""
    found = read(text, "call_log", known, format="cucm")
    assert found["stated_vendor", "leg_id", "callee", "initiated_at"] == [
        ("alder", "102", THEIRS, "2026-10-30 10:00:00"),
        ("alder", "102", None, "2026-10-30 10:01:00"),
        ("birch", "105", OURS, "2026-10-30 10:03:20"),
    ]
    assert found["direction"][1:] == [None, "inbound"]


def test_ribbon_and_kamailio_know_an_incoming_trunk(read):
    cells = {
        1: "STOP",
        3: "0x1",
        6: "07/02/2026",
        7: "10:00:00.0",
        10: "5",
        14: "600",
        21: OURS,
        34: "alder",
        68: "pbx",
    }
    text = ",".join(cells.get(at, "") for at in range(1, 90))
    assert read(text, "call_log", NAMED, format="ribbon")[LEG] == [("alder", OURS, "inbound", "answered")]
    text = (
        f"method,callid,sip_code,time,duration,callee,src_ip,dst_domain\nINVITE,c,200,1793354400,9,{OURS},192.0.2.9,pbx"
    )
    assert read(text, "call_log", NAMED, format="kamailio_acc")[LEG] == [("192.0.2.9", OURS, "inbound", "answered")]


@pytest.mark.parametrize(
    "extras",
    ["{0}|5|1793354395|31|30200", "{0}|31|30200|5|1793354395", "{0}|31|5|1793354395", "31|30200|5|1793354395|{0}"],
)
def test_opensips_writes_the_duration_in_a_flat_file(read, extras):
    text = f"INVITE|a|b|c|200|OK|1793354400|{extras.format(f'{OURS}|{THEIRS}')}\n"
    found = read(text, "call_log", format="kamailio_acc")
    assert found["caller", "callee", "duration_ms", "part"] == [(OURS, THEIRS, 31_000, None)]


def test_an_extension_before_the_set_up_time_is_no_duration(read):
    text = "INVITE|a|b|c|200|OK|1793354400|1001|1002|5|1793354395\nBYE|a|b|c|200|OK|1793354409|1001|1002|0|0\n"
    assert read(text, format="kamailio_acc")["callee", "duration_ms"] == [("1002", 9000)]


def test_talk_is_believed_whatever_the_final_code_but_the_callee_s_column_is_needed(read):
    text = "method,callid,sip_code,time,duration,callee\nINVITE,c,408,1793354400,900,2125550100\n"
    assert read(text, "call_log", format="kamailio_acc")["status", "duration_ms"] == [("answered", 900_000)]
    with pytest.raises(UnreadableFileError, match="called number"):
        read(text.replace("callee", "x"), "call_log", format="kamailio_acc")


def test_a_log_that_a_spreadsheet_saved_with_tabs_keeps_its_inbound_number(read):
    text = row(f"{OURS}.0", ch("alder"), ch(101), "PJSIP/101").replace('"', "").replace(",", "\t")
    assert read(text, "call_log", NAMED, format="asterisk")[LEG] == [("alder", OURS, "inbound", "answered")]


def test_both_records_of_a_row_can_be_taken_out_as_evidence(tmp_path):
    (tmp_path / "log").write_text(row(OURS, ch("alder"), ch("birch"), f"PJSIP/{MOBILE}@birch") * 2)
    found = excerpts(tmp_path / "log", "log", Reading(kind="call_log", format="asterisk"), NAMED, {1, 2, 4})
    assert [(each.position, each.line) for each in found] == [(1, 1), (2, 1), (4, 2)]


def test_a_file_of_only_the_other_legs_has_no_records(read):
    found = read(document(), "call_log", format="freeswitch_json", legs="b")
    assert (found.rows, found.rejected) == ([], [])
