"""Times, amounts, durations and numbers, in each spelling."""

import csv
import io
import random

import pytest

from reconciler.errors import UnreadableFileError
from reconciler.settings.reading import FIELDS

SOUND = {"callee": "2125550100", "connected_at": "2026-10-30 12:00:00"}


def table(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def calls(field, values):
    return table([SOUND | {field: value} for value in values])


def test_each_spelling_of_a_time(read):
    expected = {
        "2026-10-30 21:07:05": ("2026-10-30 21:07:05", False, 1),
        "2026-10-30T21:07": ("2026-10-30 21:07:00", False, 60),
        "2026-10-30T21:07:05Z": ("2026-10-30 21:07:05", True, 1),
        "2026-10-30T21:07:05.25-06:00": ("2026-10-31 03:07:05.250000", True, 1),
        "2026-10-30T21:07+05:30": ("2026-10-30 15:37:00", True, 60),
        "2026-10-30 21:07:05+00": ("2026-10-30 21:07:05", True, 1),
        "2026-10-30 21:07:05 +0200": ("2026-10-30 19:07:05", True, 1),
        "2026-10-30 21:07:05-05": ("2026-10-31 02:07:05", True, 1),
        "2026-10-30 21:07:05 UTC": ("2026-10-30 21:07:05", True, 1),
        "2026-10-30 21:07:05 PDT": ("2026-10-31 04:07:05", True, 1),
        "Fri, 30 Oct 2026 21:07:05 +0000": ("2026-10-30 21:07:05", True, 1),
        "2026/10/30 9:07:05 PM": ("2026-10-30 21:07:05", False, 1),
        "10/30/26 12:07 am": ("2026-10-30 00:07:00", False, 60),
        "30.10.2026 21:07": ("2026-10-30 21:07:00", False, 60),
        "30-Oct-26 21:07:05": ("2026-10-30 21:07:05", False, 1),
        "October 3, 2026 21:07:05": ("2026-10-03 21:07:05", False, 1),
        "20261030210705": ("2026-10-30 21:07:05", False, 1),
        "20261030T210705Z": ("2026-10-30 21:07:05", True, 1),
        "202610302107": ("2026-10-30 21:07:00", False, 60),
        "1793394425.5": ("2026-10-30 21:07:05.500000", True, 1),
        "1793394425000": ("2026-10-30 21:07:05", True, 1),
        "46325.8799189815": ("2026-10-30 21:07:05", False, 1),
    }
    found = read(calls("connected_at", expected))
    assert found.reasons == {}
    assert found["connected_at", "is_utc", "time_step_s"] == list(expected.values())

    # A file with only ISO times is read by shorter SQL.
    iso = dict(list(expected.items())[:6])
    assert read(calls("connected_at", iso))["connected_at", "is_utc", "time_step_s"] == list(iso.values())


def test_times_that_are_not_times_are_rejected_with_field_and_value(read):
    values = ["2026-02-30 10:00:00", "2026-10-30", "infinity", "epoch", "0026-10-30 10:00:00", "1.79339E+09", "07:05.0"]
    values += ["2026-10-30 25:00:00", "2026-10-30 13:00 pm", "2026-10-30T10:00:00+99:00", "9999-12-31 00:00:00"]
    found = read(calls("connected_at", values))
    assert found.rows == []
    assert [reason.split("'")[:2] for reason in found.reasons.values()] == [["connected_at ", v] for v in values]


@pytest.mark.parametrize(
    ("values", "keys", "first"),
    [
        (["01/02/2026 10:00", "13/02/2026 10:00"], {}, "2026-02-01"),
        (["01/02/2026 10:00", "01/13/2026 10:00"], {}, "2026-01-02"),
        (["01.02.2026 10:00"], {}, "2026-02-01"),
        (["02/02/2026 10:00"], {}, "2026-02-02"),
        (["01/02/2026 10:00"], {"date_order": "day_first"}, "2026-02-01"),
        (["1/2/26 10:00"], {"time_format": "%m/%d/%Y %H:%M:%S"}, "2026-01-02"),
        (["2026-01-02 10:00:00"], {"time_format": "%d/%m/%Y %H:%M:%S"}, "2026-01-02"),
        (["01/02/2026 10:00", "13/02/2026 10:00"], {"time_format": "%m/%d/%Y %H:%M"}, "2026-02-01"),
        (["01/02/2026 23:00 -0500"], {"time_format": "%m/%d/%Y %H:%M %z"}, "2026-01-03"),
    ],
)
def test_the_order_of_day_and_month_comes_from_the_feed_or_the_file(read, values, keys, first):
    found = read(calls("connected_at", values), **keys)
    assert (found["connected_at"][0][:10], found.reasons) == (first, {})


@pytest.mark.parametrize("keys", [{}, {"time_format": "%Y-%m-%d %H:%M:%S"}, {"time_format": "%d.%m.%Y %H:%M"}])
def test_a_file_whose_day_and_month_cannot_be_told_apart_is_refused(read, keys):
    with pytest.raises(UnreadableFileError, match=r"delivered: line 2: connected_at '01/02/2026 10:00'.*date_order"):
        read(calls("connected_at", ["01/02/2026 10:00"]), **keys)


def test_one_bad_date_does_not_swap_the_whole_file(read):
    values = ["01/02/2026 10:00"] * 20 + ["13/02/2026 10:00"]
    found = read(calls("connected_at", values), time_format="%m/%d/%Y %H:%M")
    assert set(found["connected_at"]) == {"2026-01-02 10:00:00"}
    assert list(found.reasons) == [22]


def test_evidence_late_in_a_long_file_decides_its_first_rows(read, monkeypatch):
    monkeypatch.setattr("reconciler.ingest.read.source.BLOCK_BYTES", 4096)
    rows = [SOUND | {"connected_at": "01/02/2026 10:00", "charge": "1,234"}] * 2000
    found = read(table([*rows, SOUND | {"connected_at": "13/02/2026 10:00", "charge": "0,5"}]))
    assert found["connected_at", "charge"][0] == ("2026-02-01 10:00:00", "1.234")


@pytest.mark.parametrize(
    "expected",
    [
        {"0.004": "0.004", "$1,234.50": "1234.5", "1,234": "1234", "1.234": "1.234", "(0.25)": "-0.25", ".5": "0.5"}
        | {"-$0.25": "-0.25", "0.25-": "-0.25", "USD 2": "2", "4.38E-04": "0.000438", "0.30000000000000004": "0.3"},
        {"0,1175": "0.1175", "1.234,50 €": "1234.5", "1,234": "1.234", "1.234": "1234", "1\xa0234,5": "1234.5"},
    ],
)
def test_each_spelling_of_an_amount(read, expected):
    assert read(calls("charge", expected))["charge"] == list(expected.values())


def test_amounts_that_are_not_amounts_are_rejected(read):
    values = ["free", "1_000", "5p", "NaN", "inf", "4.4E+11", "99999999999999", "1.2.3", "0x10", "12%"]
    assert len(read(calls("charge", values)).reasons) == len(values)


def test_a_separator_that_nothing_explains_refuses_the_file(read):
    with pytest.raises(UnreadableFileError, match=r"line 2: charge '1,234'.*decimal_mark"):
        read(calls("charge", ["1,234"]))
    assert read(calls("charge", ["1,234"]), decimal_mark="comma")["charge"] == ["1.234"]


def test_with_both_decimal_marks_only_the_unclear_rows_are_rejected(read):
    found = read(calls("charge", ["0,5", "0.5", "1,234"]))
    assert (found["charge"], list(found.reasons)) == (["0.5", "0.5"], [4])


def test_each_spelling_of_a_duration(read):
    expected = {"61": 61_000, "59.98": 59_980, "00:01:01": 61_000, "0:01:01.5": 61_500, "25:00:00": 90_000_000}
    expected |= {"1:01": 61_000, "1m 1s": 61_000, "PT1H": 3_600_000, "1,200": 1_200_000, "": None}
    assert read(calls("duration_seconds", expected))["duration_ms"] == list(expected.values())
    assert read(calls("billed_seconds", ["0.1", "2"]), duration_format="minutes")["billed_seconds"] == [6, 120]


def test_an_absurd_duration_costs_its_row_and_keeps_its_text(read):
    found = read(calls("duration_seconds", ["120400000000", "9" * 40, "-5", "604800"]))
    assert found["duration_ms"] == [604_800_000]
    assert found.reasons[2] == "duration_seconds '120400000000' is longer than the limit of 7 days"
    assert found.rejected[0]["raw_text"] == "2125550100,2026-10-30 12:00:00,120400000000"


def test_numbers_stay_as_written_unless_a_spreadsheet_dressed_or_broke_them(read):
    found = read(
        calls("callee", ["(212) 555-0100", '="00441632"', "'0207", "2125550100.0", "2,125,550,100", "4.4E+11"])
    )
    assert found["callee"] == ["(212) 555-0100", "00441632", "0207", "2125550100", "2125550100"]
    assert "callee '4.4E+11' was put in scientific notation" in found.reasons[7]


def test_a_call_logs_times(read):
    text = "2125550100,1793394425.25,0,1793394430,OUT\n2125550100,1793394425,1793394426,1893394430,Inbound\n"
    columns = {"callee": 1, "initiated_at": 2, "answered_at": 3, "ended_at": 4, "direction": 5}
    found = read(text, "call_log", time_format="epoch", columns=columns)
    assert found["initiated_at", "answered_at", "direction"] == [("2026-10-30 21:07:05.250000", None, "outbound")]
    assert "longer than the limit of 7 days" in found.reasons[2]


def test_times_that_share_a_date_column_cross_midnight(read):
    columns = {"callee": "n", "initiated_at": ["d", "start"], "answered_at": ["d", "answer"], "ended_at": ["d", "end"]}
    text = "n,d,start,answer,end\n1,2026-10-30,23:59:50,23:59:55,00:01:00\n1,2026-10-30,10:00:00,,10:00:09\n"
    assert read(text, "call_log", columns=columns)["answered_at", "ended_at"] == [
        ("2026-10-30 23:59:55", "2026-10-31 00:01:00"),
        (None, "2026-10-30 10:00:09"),
    ]


def test_a_row_with_an_offset_on_only_some_times_gets_one_clock(read):
    text = "callee,initiated_at,ended_at\n1,2026-07-01T12:00:00Z,2026-07-01 08:01:00\n"
    assert read(text, "call_log", timezone="America/New_York")["ended_at", "is_utc"] == [("2026-07-01 12:01:00", True)]


def test_a_time_format_stays_text(read):
    found = read(calls("connected_at", ["2026'); --10 30 10:00", "x"]), time_format="%Y'); --%m %d %H:%M")
    assert (found["connected_at"], list(found.reasons)) == (["2026-10-30 10:00:00"], [3])


@pytest.mark.parametrize("kind", FIELDS)
def test_no_value_makes_the_query_raise(read, kind):
    rng = random.Random(kind)
    pieces = [*"0123456789" * 3, *"-/.,: +TZEe$()hms'", "2026", "99999", "46325", "1793394425", "Oct", "pm", "٣", "é"]
    pieces += ["2026-10-30", "9999-12-31", " 23:59:59", "1/2/", "60/"]
    rows = [{name: "".join(rng.choices(pieces, k=rng.randint(1, 6))) for name in FIELDS[kind]} for _ in range(1500)]
    rows = [row | {name: "44" for name in ("prefix", "origin_prefix") if name in row} for row in rows]
    found = read(table(rows), kind, date_order="day_first", decimal_mark="point", money_scale=100)
    assert 1400 < len(found.rows) + len(found.rejected) <= 1500


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["ORIGINATION", "Toll-Free Origination", "received", "trunking-originating", "Incoming", "IN"], "inbound"),
        (["TERMINATION", "trunking-terminating", "outbound-dial", "Outgoing API", "placed", "O"], "outbound"),
        (["Originating", "Terminating", "INTERSTATE", "internal", "inbound to outbound", "T", ""], None),
    ],
)
def test_the_words_for_a_direction(read, words, expected):
    text = "callee,connected_at,direction\n" + "".join(f"1,2026-10-30 10:00:00,{word}\n" for word in words)
    assert read(text)["direction"] == [expected] * len(words)


def test_a_list_of_fees_is_summed(read):
    rows = ["0,01;1 200,50 €", ";0,02", ";", "0,01;free"]
    text = "callee;connected_at;a;b\n" + "".join(f"1;2026-10-30 10:00:00;{row}\n" for row in rows)
    found = read(text, columns={"fees": ["a", "b"]})
    assert found["fees"] == ["1200.51", "0.02", "0"]
    assert found.reasons[5].startswith("fees '0,01 + free' is not an amount")


def test_a_charge_in_several_columns_is_their_sum(read):
    rows = "".join(f"2026-10-30 10:00:00,2125550100,{cells}\n" for cells in ("2.5,0.03", ",0.01"))
    text = "connected_at,callee,Toll,Channel\n" + rows
    assert read(text, columns={"charge": ["Toll", "Channel"]})["charge"] == ["2.53", "0.01"]
