"""Records that are not simply the rows of a table, and presets that are only a mapping."""

import json

import pytest
from pydantic import ValidationError

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.prefixes import prefixes_in
from reconciler.settings.reading import Reading, mapped_presets

A, B = ({"callee": number, "connected_at": "2026-10-30T10:00:00Z"} for number in "12")


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "document",
    [
        {"count": 2, "anything": [A, B]},
        {"links": [{"a": 1}] * 3, "response": {"page": {"Gespräche": [A, B]}}},
        {"inbound": [A], "outbound": [B], "errors": []},
        {"accounts": [{"id": 1, "calls": [A]}, {"id": 2, "calls": []}, {"id": 3, "calls": [B]}]},
        {"results": [[A | {"data": [B, B]}, B]]},
    ],
)
def test_json_records_are_found_under_any_key(read, document, indent):
    found = read(json.dumps(document, indent=indent), format="jsonl")
    assert (found["callee"], found.reasons) == (["1", "2"], {})


def test_a_json_record_with_a_list_is_no_page_even_if_it_lacks_a_key(read):
    lines = [A | {"legs": [{"a": 1}]}, {"connected_at": A["connected_at"], "tags": []}, B]
    for text in ("\n".join(map(json.dumps, lines)), json.dumps({"x": lines}, indent=0)):
        found = read(text, format="jsonl")
        assert (found["callee"], list(found.reasons.values())) == (["1", "2"], ["callee is empty"])


def test_a_page_with_other_keys_is_refused_and_an_empty_one_is_not(read):
    assert read('{"count": 0, "value": []}', format="jsonl").reasons == {}
    with pytest.raises(UnreadableFileError, match="no record has the key"):
        read(json.dumps({"x": [{"to": 1}]}), format="jsonl")


def test_cells_that_name_themselves(read):
    found = read(
        "2026-10-30 10:00:00,END,Name='a, Called=9',Called='2125550100',Duration='60'\n"
        '2026-10-30 10:01:00|END|Duration=6 Called="2125550101" Name=Ann Lee\n'
        "2026-10-30 10:02:00,BEG,Called='2125550102'\n"
        "2026-10-30 10:03:00,END,Duration='1',Called='21255\n",
        format="key_value",
        columns={"connected_at": 1, "callee": "Called", "duration_seconds": "Duration"},
        skip_rows=",BEG,",
    )
    assert found["callee", "duration_ms"] == [("2125550100", 60000), ("2125550101", 6000)]
    assert [(line, is_harmless) for line, _, is_harmless in found.refused] == [(3, True), (4, False)]


@pytest.mark.parametrize("end", ["", ";;"])
def test_lines_that_are_quoted_whole(read, end):
    text = f'prefix,destination,rate\n"44,""UK, fixed"",0.01"{end}\n"33,France,0.02"{end}\n'
    assert read(text, "rate_deck")["prefix", "destination", "rate"] == [
        ("44", "UK, fixed", "0.01"),
        ("33", "France", "0.02"),
    ]


@pytest.mark.parametrize(
    ("cell", "prefixes"),
    [
        ("3519xxxxx", "3519"),
        ("^49.*", "49"),
        (r"^\+?4420\d{8}$", "4420"),
        ("_447X.", "447"),
        ("44%, 33*", "44 33"),
        ("44[1-37]", "441 442 443 447"),
        ("1NXX", "12 13 14 15 16 17 18 19"),
        ("^1800[0-9]+", "1800"),
    ],
)
def test_a_pattern_gives_its_prefixes(read, cell, prefixes):
    assert read(f'prefix,rate\n"{cell}",0.1\n', "rate_deck")["prefix"] == prefixes.split()


@pytest.mark.parametrize("cell", ["44.*7", "^(?!44)", "44[^7]", "44[7-1]", "1XXXXXXXX1", ".*", "44?"])
def test_a_pattern_that_is_no_set_of_prefixes_is_rejected(cell):
    with pytest.raises(ValueError, match=r"prefix|backwards"):
        prefixes_in(cell)


@pytest.mark.parametrize(
    "written",
    ["02:00:00 PST 2026-03-05", "10:00:00.000 GMT MAR 05 2026", "Thu Mar  5 10:00:00 UTC 2026", "63939924000"],
)
def test_times_with_the_clock_first_or_from_the_year_nought(read, written):
    assert read(f"callee,connected_at\n1,{written}\n")["connected_at", "is_utc"] == [("2026-03-05 10:00:00", True)]


def test_a_reports_total_talk_may_differ_by_its_rows_fractions(read):
    rows = "connected_at,callee,duration_seconds\n" + "2026-10-30 10:00:00,2125550100,0:00:10\n" * 3
    assert read(rows + "Total,,0:00:32\n").incomplete is None
    assert read(rows + "Total,,0:00:40\n").incomplete


def test_asterisk_s_table_gives_its_trunk_legs(read):
    found = read(
        "calldate,clid,src,dst,channel,dstchannel,lastapp,lastdata,duration,billsec,disposition,uniqueid\n"
        '2026-10-30 10:00:00,Bo,201,92125550100,PJSIP/201-0000000a,PJSIP/acme-0000000b,Dial,"PJSIP/2125550100@acme,60",'
        "70,61,ANSWERED,1793354400.1\n"
        "2026-10-30 10:05:00,Bo,201,202,PJSIP/201-0000000c,PJSIP/202-0000000d,Dial,PJSIP/202,9,9,BUSY,1793354700.2\n",
        "call_log",
        format="freepbx",
    )
    assert found["callee", "trunk", "duration_ms", "status"] == [
        ("2125550100", "acme", 61000, "answered"),
        ("202", "202", 0, "busy"),
    ]


@pytest.mark.parametrize("name", mapped_presets())
def test_a_mapped_preset_serves_both_kinds_of_calls_and_gives_way_to_the_feed(name):
    place = "Mine"
    for kind in ("call_log", "vendor_cdr"):
        columns = Reading(kind=kind, format=name.upper(), columns={"caller": place}).columns
        assert (columns["caller"], columns["callee"]) == (place, mapped_presets()[name]["columns"]["callee"])
    with pytest.raises(ValidationError, match="holds calls"):
        Reading(kind="rate_deck", format=name)


@pytest.mark.parametrize(
    ("ids", "read_as"),
    [
        (["1.79E+09"] * 3, []),
        (["1791968400", "1791968401", "1791968402"], []),
        (["1791968400", "1791968401.1", '"1791968402,2"'], [None, "1791968401.1", "1791968402.2"]),
        (["2125550100"] * 3, [None] * 3),
    ],
)
def test_an_asterisk_id_that_a_spreadsheet_rounded_costs_its_row(read, ids, read_as):
    text = "calldate,src,dst,channel,dstchannel,billsec,disposition,uniqueid\n"
    text += "".join(f"2026-10-14 09:00:00,101,102,SIP/101-01,SIP/102-02,5,ANSWERED,{each}\n" for each in ids)
    found = read(text, "call_log", format="asterisk")
    assert (found["call_id"], len(found.reasons)) == (read_as, 3 - len(read_as))
    assert all("spreadsheet" in reason for reason in found.reasons.values())
    assert len(read(text, "call_log", format="asterisk", columns={"call_id": {"value": ""}}).rows) == 3
