"""Delimited files as people and programs save them."""

import bz2
import csv
import gzip
import io
import random

import pytest

from reconciler.errors import UnreadableFileError

HEADER = "record_id,Gebühr,callee,connected_at,billed_seconds,charge"
ROWS = ["a,é,2125550100,2026-10-30 10:00:00,6,0.0010", "b,x,2125550101,2026-10-30 11:00:00,60,0.0100"]
CLEAN = "\n".join([HEADER, *ROWS, ""])
FIELDS = ("record_id", "callee", "connected_at", "billed_seconds", "charge")
EXPECTED = [
    ("a", "2125550100", "2026-10-30 10:00:00", 6, "0.001"),
    ("b", "2125550101", "2026-10-30 11:00:00", 60, "0.01"),
]


def quoted(separator):
    return "".join(separator.join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in CLEAN.splitlines())


FORMS = {
    "semicolons and decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "tabs in UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "UTF-8 with a mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.replace(",0.", ",€0.").encode("cp1252"),
    "Windows-1251 in an unused column": CLEAN.replace("é", "Иван Петров").encode("cp1251", "replace"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "quotes": quoted(","),
    "spaces before quotes": quoted(", "),
    "padding": CLEAN.replace(",", " | "),
    "names in other case and punctuation": CLEAN.replace(HEADER, HEADER.upper().replace("_", " ")),
    "a delimiter after each row": "\n".join([HEADER, *(row + "," for row in ROWS)]),
    "a delimiter after the header": CLEAN.replace("charge", "charge,"),
    "titles, rules and empty rows": f"Usage, October\nAccount:,12345\n\n{HEADER}\n-----\n{ROWS[0]}\n,,,,,\n{ROWS[1]}\n",
    "pages": f"Usage\n{HEADER}\n{ROWS[0]}\nPage 1 of 2\nUsage\n{HEADER}\n{ROWS[1]}\nEnd of report\n",
    "totals": CLEAN + "Subtotal,,,,6,1\nTotal,,,,66,$0.01\n2 records\n",
    "sorted with the header last": "\n".join([*ROWS, HEADER]),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_resaved_file_reads_as_the_clean_one(read, form):
    found = read(FORMS[form])
    assert (found[FIELDS], found.reasons, found.incomplete) == (EXPECTED, {}, None)


def test_lines_are_physical_and_a_cell_may_span_them(read):
    found = read(f'Title\n\n{HEADER}\n\na,"one\n\ntwo",1,2026-10-30 10:00:00,6,1\n{ROWS[1]}\n')
    assert (found["line", "record_id"], found.reasons) == ([(5, "a"), (8, "b")], {})


def test_each_broken_quote_costs_one_row(read):
    broken = ROWS[0].replace("é", '"open')
    found = read("\n".join([HEADER, broken, ROWS[1], broken, broken, ROWS[1], ROWS[0].replace("é", '5" tall')]))
    assert found["line"] == [3, 6, 7]
    assert found.reasons == dict.fromkeys([2, 4, 5], "a quote is opened and never closed")


def test_rows_of_the_wrong_width_and_stray_text_are_rejected(read):
    found = read(
        "\n".join([HEADER, ROWS[0].replace("0.0", "0,0"), "disk full", ROWS[1], "c,x,,2026-10-30 10:00,6,1\n"])
    )
    assert found["line"] == [4]
    assert found.reasons == {
        2: "the row has 7 cells where 6 are expected; a value may need quotes",
        3: "the row has 1 of 6 cells, so callee is missing",
        5: "callee is empty",
    }


def test_positions_need_no_header_and_a_bad_first_row_is_no_title(read):
    columns = {"callee": 3, "connected_at": 4}
    assert read(f"Usage\n{CLEAN}", columns=columns)["line"] == [3, 4]
    found = read("\n".join(["z,x,2125550100,never,6,1", *ROWS]), columns=columns)
    assert (found["line"], list(found.reasons)) == ([2, 3], [1])


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        (CLEAN, {"columns": {"charge": "chrge"}}, "line 1: the header has no column 'chrge'.*Is 'charge' meant"),
        ("Please log in", {}, "no header with the columns connected_at, callee"),
        (CLEAN.replace("Gebühr", "callee"), {}, "columns 2 and 3 are both named 'callee'"),
        (CLEAN + HEADER.replace("Gebühr,callee", "callee,Gebühr"), {}, "line 4 is a second header"),
        ("\n".join(ROWS * 2), {"columns": {"callee": 9, "connected_at": 4}}, "rows have 6 cells, but callee is given"),
        (CLEAN + "x" * 1_100_000, {}, "line 4 is longer than the limit of 1 MiB"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), {}, "workbook is damaged"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(read, text, keys, message):
    with pytest.raises(UnreadableFileError, match=message):
        read(text, **keys)


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ("Total,,,,66,$0.05\n", "line 4 states a total charge of $0.05, but the file holds 0.011"),
        ("Total,,,,72,0.011\n", "line 4 states a total billed_seconds of 72, but the file holds 66"),
        ("TRL,3\n", "line 4 states 3 records, but the file holds 2"),
        ("c,x,21255", "the file ends in the middle of line 4"),
    ],
)
def test_a_file_that_disagrees_with_its_ending_loads_and_is_incomplete(read, ending, reason):
    found = read(CLEAN + ending)
    assert (found[FIELDS], found.incomplete) == (EXPECTED, reason)


def test_a_declared_header_and_trailer(read):
    keys = {
        "columns": {"callee": 3, "connected_at": 4, "charge": 6},
        "header": {"prefix": "00", "sequence": 2},
        "trailer": {"prefix": "99", "count": 2, "count_includes": 2, "amount": 3},
    }
    body = "\n".join(["00,417", *ROWS, ""])
    found = read(body + "99,4,0.011\n", **keys)
    assert (found["line"], found.reasons, found.incomplete, found.sequence) == ([2, 3], {}, None, 417)
    assert read(body, **keys).incomplete == "the trailer, a line that starts with '99', is missing"


@pytest.mark.parametrize("seed", range(4))
def test_where_blocks_end_changes_nothing(read, monkeypatch, seed):
    rng, text = random.Random(seed), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["record_id", "callee", "connected_at", "charge"])
    ids = [rng.choice(["plain", "é,€", 'say "x"', "two\nlines"]) + str(number) for number in range(1500)]
    writer.writerows([[name, "1", "2026-10-30 10:00:00", "0.25"] for name in ids] + [["Total", "", "", "375.00"]])
    monkeypatch.setattr("reconciler.ingest.read.source.BLOCK_BYTES", rng.randint(500, 9000))
    monkeypatch.setattr("reconciler.ingest.read.controls.ROWS_KEPT_UNSUMMED", 400)
    monkeypatch.setattr("reconciler.ingest.read.cells.SMALL_BYTES", seed * 3000)
    found = read(text.getvalue())
    assert (found["record_id"], found.reasons, found.incomplete) == (ids, {}, None)
    assert found["position"] == list(range(1, 1501))
