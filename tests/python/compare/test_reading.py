"""How the two sides are read: layouts, questions, bad files, and what is left behind."""

import shlex
import signal
import tempfile
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from call_files import INTERNATIONAL, LOCAL, compare, figures, simulate, totals, without, write

from reconciler.cli import main

CALLS = simulate(200)


@pytest.fixture(autouse=True)
def nothing_is_left_behind(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert list(scratch.iterdir()) == []


@pytest.fixture
def ours(tmp_path):
    return write(tmp_path / "ours.csv", CALLS, INTERNATIONAL)


def refusal(capsys, *words, status):
    assert main(["compare", *map(str, words)]) == status
    printed = capsys.readouterr()
    assert printed.out == ""
    return printed.err


def test_a_file_agrees_with_itself(ours, capsys):
    assert main(["compare", str(ours), str(ours)]) == 0
    assert "The two sides agree on every call." in capsys.readouterr().out


def test_a_folder_in_local_time_across_a_clock_change_with_no_charges(tmp_path):
    calls = simulate(300, datetime(2026, 10, 20))

    def wall_time(call):
        return f"{call.at.replace(tzinfo=ZoneInfo('UTC')).astimezone(ZoneInfo('Europe/Berlin')):%Y-%m-%d %H:%M:%S}"

    layout = without(LOCAL, "Cost") | {"Start": wall_time}
    for name, part in (("first", calls[:100]), ("copy", calls[:100]), ("second", calls[100:150] + calls[151:])):
        write(tmp_path / f"theirs/{name}.csv", part, layout)
    (tmp_path / "theirs/rates.csv").write_text("prefix,rate\n44,0.01\n1,0.008\n")
    result = compare(write(tmp_path / "ours.csv", calls, without(INTERNATIONAL, "charge")), tmp_path / "theirs")
    assert {cause: figures(step) for cause, step in result["steps"].items()} == {
        "only_ours": (-1, -calls[150].seconds, None)
    }
    said = " ".join(result["read_as"])
    assert "2 h later than ours from 20 October, then 1 h later" in said and "timezone=Europe/Berlin" in said
    assert "rates.csv was left out" in said and "is a copy of another file" in said


def test_the_other_side_shows_whether_the_day_or_the_month_is_first(tmp_path):
    calls = simulate(60, datetime(2026, 11, 5), days=1)[:50]
    files = write(tmp_path / "a.csv", calls, INTERNATIONAL), write(tmp_path / "b.csv", calls, LOCAL)
    assert compare(*files)["matched_calls"] == 50


def test_an_unclear_column_is_asked_about_with_the_command_to_run_next(ours, tmp_path, capsys):
    layout = without(LOCAL, "Cost") | {"Charge": lambda call: 2 * call.charge, "Cost": lambda call: call.charge}
    theirs = write(tmp_path / "their calls.csv", CALLS, layout)
    message = refusal(capsys, ours, theirs, "--country", "GB", status=2)
    *_, command = message.splitlines()
    assert shlex.split(command) == [
        *("reconciler", "compare", str(ours), str(theirs)),
        *("--country", "GB", "--theirs", "charge=charge"),
    ]
    assert compare(*shlex.split(command.replace("=charge", "=Cost"))[2:])["steps"] == {}


def test_only_one_customers_rows_are_compared_and_written(tmp_path):
    others = [replace(call, id=f"o{call.id}", at=call.at + timedelta(hours=5), callee="33199001234") for call in CALLS]
    layout = INTERNATIONAL | {"customer": lambda call: "other" if call in others else "Acme"}
    ours, theirs = (
        write(tmp_path / "a.csv", CALLS + others, layout),
        write(tmp_path / "b.csv", CALLS[:99] + CALLS[100:], LOCAL),
    )
    result = compare(ours, theirs, "--ours-only", "customer=acme")
    assert figures(result["ours"]) == totals(CALLS)
    assert figures(result["steps"]["only_ours"]) == totals([CALLS[99]], -1)


def test_unreadable_rows_are_counted_and_listed_and_text_stays_text(ours, tmp_path):
    theirs = write(tmp_path / "<b>.csv", CALLS, LOCAL)
    lines = theirs.read_text().splitlines()
    lines[7] = lines[7].replace("/11/", "/14/")
    theirs.write_text("\n".join(lines) + "\n")
    ours.write_text(ours.read_text().replace("c1007,", "=1+1,").replace(f",{CALLS[50].charge}\n", ",abc\n", 1))
    result = compare(ours, theirs, "--out", tmp_path / "out", status=3)
    assert [row["line"] for row in result["theirs"]["rejected_rows"]] == [8]
    assert (result["ours"]["calls"], len(result["ours"]["rejected_rows"])) == (199, 1)
    book = openpyxl.load_workbook(tmp_path / "out/comparison.xlsx")
    assert book["Rows not read"].max_row == 3
    assert (book["Only in ours"]["C2"].value, book["Only in ours"]["C2"].data_type) == ("=1+1", "s")
    assert "<b>.csv" not in (tmp_path / "out/comparison.html").read_text("utf-8")


def test_minutes_as_decimals_and_times_without_seconds(ours, tmp_path):
    layout = without(LOCAL, "Seconds") | {
        "Start": lambda call: f"{call.at - timedelta(hours=5):%m/%d/%Y %I:%M %p}",
        "Minutes": lambda call: Decimal(call.seconds) / 60,
    }
    result = compare(ours, write(tmp_path / "b.csv", [call.rounded_up(6) for call in CALLS], layout))
    assert result["steps"].keys() == {"increments"}
    assert result["clock_offset_seconds"] == pytest.approx(-5 * 3600, abs=5)


def test_a_log_with_several_trunks_a_technical_prefix_and_no_durations(tmp_path):
    elsewhere = CALLS[5::7]
    layout = {
        "start": lambda call: call.at,
        "end": lambda call: call.at + timedelta(seconds=call.seconds),
        "callee": lambda call: f"7788{call.callee}",
        "vendor": lambda call: "rival" if call in elsewhere else "acme",
    }
    theirs = write(tmp_path / "b.csv", [call for call in CALLS if call not in elsewhere], LOCAL)
    result = compare(write(tmp_path / "a.csv", CALLS, layout), theirs, "--country", "GB", "--out", tmp_path / "out")
    assert result["steps"].keys() == {"only_ours", "unpriced"}
    assert figures(result["steps"]["only_ours"])[:2] == totals(elsewhere, -1)[:2]
    assert "calls on the trunk rival, and no others" in result["steps"]["only_ours"]["patterns"][0]
    assert "rival" not in (tmp_path / "out/comparison.html").read_text("utf-8")


@pytest.mark.parametrize("charges", [{}, {"charge": lambda call: call.charge}])
def test_two_files_with_answer_and_end_times_and_no_durations(tmp_path, charges):
    layout = charges | {
        "start": lambda call: call.at - timedelta(seconds=7),
        "answer": lambda call: call.at if call.seconds else "",
        "end": lambda call: call.at + timedelta(seconds=call.seconds) if call.id != "bad" else "soon",
        "callee": lambda call: call.callee,
    }
    calls = [replace(CALLS[0], seconds=0), *CALLS[1:]]
    longer = [*calls[:50], replace(calls[50], seconds=calls[50].seconds + 60), *calls[51:]]
    bad = replace(CALLS[9], id="bad", callee="12125550199")
    ours, theirs = write(tmp_path / "a.csv", [*calls, bad], layout), write(tmp_path / "b.csv", longer, layout)
    result = compare(ours, theirs, "--country", "GB", status=3)
    assert result["ours"]["seconds"] == totals(calls)[1]
    assert {cause: step["seconds"] for cause, step in result["steps"].items() if step["seconds"]} == {"duration": 60}
    assert [row["line"] for side in ("ours", "theirs") for row in result[side]["rejected_rows"]] == [12]


def test_numbers_that_a_spreadsheet_wrote_with_thousands_points(ours, tmp_path):
    layout = INTERNATIONAL | {"called_number": lambda call: f"{int(call.callee):,}".replace(",", ".")}
    result = compare(ours, write(tmp_path / "b.csv", CALLS, layout))
    assert (result["matched_calls"], result["steps"]) == (len(CALLS), {})


def test_charges_in_cents_get_a_warning_with_the_option_that_converts_them(ours, tmp_path):
    theirs = write(tmp_path / "b.csv", CALLS, LOCAL | {"Cost": lambda call: 100 * call.charge})
    assert "--theirs money_scale=100" in compare(ours, theirs)["warnings"][0]
    assert compare(ours, theirs, "--theirs", "money_scale=100")["steps"] == {}


def test_the_copies_are_removed_when_the_command_is_told_to_stop(ours, capsys, monkeypatch):
    monkeypatch.setattr("reconciler.compare.comparison.pair_calls", lambda *_: signal.raise_signal(signal.SIGTERM))
    assert "interrupted" in refusal(capsys, ours, ours, status=1)


@pytest.mark.parametrize(
    ("content", "words", "status", "said"),
    [
        (None, [], 2, "There is no file or folder"),
        (b"", [], 1, "theirs.csv: it is empty"),
        (b"Start,CLI,Dialled,Seconds,Cost\n", [], 1, "has no rows of calls"),
        (b"PK\x03\x04 cut short", [], 1, "theirs.csv"),
        (
            b"name,colour,stock\npear,green,12\nplum,red,7\n",
            [],
            2,
            "--theirs connected_at=COLUMN --theirs callee=COLUMN",
        ),
        (b"start,callee\n2026-11-09 10:00:07,12125550100\n", [], 2, "--theirs duration_seconds=COLUMN"),
        ("calls", ["--theirs", "chrge=Cost"], 2, "did you mean charge?"),
        ("calls", ["--theirs", "charge=Price"], 1, "Price"),
        ("calls", ["--theirs", "money_scale=3"], 2, "--theirs money_scale: write a power of ten"),
        ("calls", ["--country", "Britain"], 2, "two-letter"),
    ],
)
def test_bad_input_gets_a_message_that_names_the_cause(ours, tmp_path, capsys, content, words, status, said):
    theirs = tmp_path / "theirs.csv"
    if content == "calls":
        write(theirs, CALLS, LOCAL)
    elif content is not None:
        theirs.write_bytes(content)
    assert said in refusal(capsys, ours, theirs, *words, status=status)
