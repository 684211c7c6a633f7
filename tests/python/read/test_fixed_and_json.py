import json

import pytest

from reconciler.errors import UnreadableFileError

FIXED = {"format": "fixed", "columns": {"connected_at": "2-15", "callee": "16-27", "billed_seconds": "28-33"}}


def fixed(*seconds):
    return "HCARRIER 0042\n" + "".join(f"D20261030100000é125550100  {value:06}\n" for value in seconds)


@pytest.mark.parametrize("keys", [{"record_prefix": "D"}, {}])
def test_fixed_width_counts_characters_and_checks_a_bare_count(read, keys):
    found = read(fixed(6, 90) + "T000000002\n", **FIXED, **keys)
    assert found["line", "callee", "billed_seconds"] == [(2, "é125550100", 6), (3, "é125550100", 90)]
    assert (found.reasons, found.incomplete) == ({}, None)
    assert (
        read(fixed(6) + "T000000002\n", **FIXED, **keys).incomplete == "line 3 states 2 records, but the file holds 1"
    )


@pytest.mark.parametrize("keys", [{"record_prefix": "D"}, {}])
def test_a_count_above_fixed_width_records_is_checked(read, keys):
    found = read("Records: 3\n" + fixed(6, 90), **FIXED, **keys)
    assert (found["line"], found.incomplete) == ([3, 4], "line 1 states 3 records, but the file holds 2")


def test_a_cut_line_or_a_stray_one_is_rejected(read):
    found = read(fixed(6) + "stray\n" + fixed(60)[:-2], **FIXED, record_prefix="D")
    assert found.reasons == {3: "the line does not start with 'D'", 5: "the line stops short of its 33 characters"}
    assert found.incomplete == "the file ends in the middle of line 5"


def test_a_record_prefix_that_no_line_has_loses_nothing(read):
    assert list(read(fixed(6, 12), **FIXED, record_prefix="X").reasons) == [2, 3]


def test_declared_places_in_header_and_trailer(read):
    keys = {
        "header": {"prefix": "H", "sequence": "10-13"},
        "trailer": {"prefix": "T", "count": "2-4", "seconds": "5-10"},
    }
    found = read(fixed(217, 100) + "T002000317\n", **FIXED, **keys, duration_format="hhmmss")
    assert (found["billed_seconds"], found.sequence, found.incomplete) == ([137, 60], 42, None)
    assert "total billed_seconds" in read(fixed(217, 90) + "T002000317\n", **FIXED, **keys).incomplete


def test_hhmmss_is_taken_on_the_trailers_word_and_otherwise_asked_about(read):
    assert read(fixed(250, 30) + "T 0002 000320\n", **FIXED)["billed_seconds"] == [170, 30]
    assert read(fixed(250, 30) + "T 0002 000280\n", **FIXED)["billed_seconds"] == [250, 30]
    with pytest.raises(UnreadableFileError, match="duration_format"):
        read(fixed(*range(100, 140)), **FIXED)


CALL = '{"to": {"number": 12125550100}, "Connected At": "2026-10-30T10:00:00Z", "charge": %s}'
JSON = {"format": "jsonl", "columns": {"callee": "to.number"}}


@pytest.mark.parametrize("others", [[], ['"0.5"']], ids=["one type", "mixed types"])
def test_json_numbers_never_touch_a_float(read, others):
    charges = ["-98765432.12345677", "0.0", "1e-7", "100", "-0.25", *others]
    found = read("\n".join(CALL % charge for charge in charges), **JSON)
    assert found["charge"][:5] == ["-98765432.12345677", "0", "0.0000001", "100", "-0.25"]
    assert set(found["callee"]) == {"12125550100"}


def test_a_broken_json_line_costs_one_row(read):
    lines = [CALL % 1] * 700 + ["", "[1]", (CALL % 1)[:-9], CALL % 2, (CALL % 1)[:30]]
    found = read("\n".join(lines), **JSON)
    assert (len(found.rows), found["line"][-1], list(found.reasons)) == (701, 704, [702, 703, 705])
    assert found.incomplete == "the file ends in the middle of line 705"


def test_a_broken_first_line_does_not_make_a_document(read):
    assert list(read("{\n" + CALL % 1, **JSON).reasons) == [1]


@pytest.mark.parametrize("wrap", [lambda calls: calls, lambda calls: {"status": "ok", "cdr": calls}])
def test_a_json_document_gives_each_record_its_line(read, wrap):
    text = json.dumps(wrap([json.loads(CALL % 1)] * 2), indent=1)
    first, second = read(text, **JSON)["line"]
    assert (text.splitlines()[first - 1].strip(), second - first) == ("{", 7)


def test_a_record_with_a_list_in_it_is_not_taken_for_a_page(read):
    assert read("\n".join([CALL % '1, "items": [{"tax": 2}]'] * 2), **JSON)["line", "charge"] == [(1, "1"), (2, "1")]


def test_a_misspelt_key_refuses_the_file(read):
    with pytest.raises(UnreadableFileError, match=r"no record has the key 'chrge'.*Is 'charge' meant"):
        read(CALL % 1, format="jsonl", columns={"callee": "to.number", "charge": "chrge"})
