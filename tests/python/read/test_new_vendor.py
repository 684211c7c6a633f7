"""From a folder of one vendor's files to its settings."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_UP, Decimal

import pytest
import yaml
from loading_dock import cdrs

from reconciler.cli import main
from reconciler.settings.file import read_settings

DECK = "Code,Price EUR,Valid from\n49,0.0137,2026-01-01\n4930,0.0071,2026-01-01\n"


def records(day, first=30, step=6):
    lines = ["Start,Dialled,Billed,Cost"]
    for n in range(40):
        talk = 1 + n * n * 7 % 200
        billed = first + max(-(-(talk - first) // step), 0) * step
        cost = (Decimal("0.0137") * billed / 60).quantize(Decimal("0.0001"), ROUND_UP)
        at = datetime(2026, 3, day, 9) + timedelta(minutes=n)
        lines.append(f"{at:%d/%m/%Y %H:%M:%S},+4989123{n:04},{billed},{cost}")
    return "\n".join(lines) + "\n"


@pytest.fixture
def folder(dock):
    dock.workspace.settings_file.unlink()
    main(["init", str(dock.root)])
    for day in (2, 3, 14):
        dock.put(f"Elbe Tel/elbe_202603{day:02}.csv", records(day))
    dock.put("Elbe Tel/elbe_2026-01-01.csv", DECK)
    dock.put("Elbe Tel/elbe_20260315.csv", "")
    dock.put("Elbe Tel/.hidden", "x")
    return dock


def inspect(dock, *options):
    return main(["inspect", str(dock.workspace.inbox / "Elbe Tel"), *options])


def test_inspect_names_the_file_whose_rows_it_shows(tmp_path, capsys):
    (tmp_path / "cdr_1.csv").write_text(cdrs([1]))
    (tmp_path / "cdr_2.csv").write_text(cdrs([2, 3]))
    main(["inspect", str(tmp_path)])
    heading, _, _, row, *_ = capsys.readouterr().out.splitlines()
    assert heading.startswith("# cdr_2.csv seems to hold a vendor's CDRs")
    assert heading.endswith("1 other file.")
    assert " r2 " in row


def test_a_folder_is_written_into_the_settings_and_loads(folder):
    before = folder.workspace.settings_file.read_text()
    assert inspect(folder, "--write") == 0
    after = folder.workspace.settings_file.read_text()
    lines = iter(after.splitlines())
    assert all(line in lines for line in before.splitlines())
    vendor = read_settings(folder.workspace).vendors["elbe tel"]
    assert (vendor.currency, vendor.increments) == ("EUR", None)

    folder.take_in()
    assert sorted(folder.batches("kind, records_read, records_rejected, status")) == [
        ("rate_deck", 2, 0, "loaded"),
        ("vendor_cdr", 0, 0, "loaded"),
        *[("vendor_cdr", 40, 0, "loaded")] * 3,
    ]
    assert {at.month for at in folder.rows("connected_at")} == {3}
    assert (inspect(folder, "--write"), folder.workspace.settings_file.read_text()) == (0, after)
    assert main(["inspect", str(folder.workspace.inbox / "Elbe Tel/elbe_20260314.csv"), "--write"]) == 0
    assert folder.workspace.settings_file.read_text() == after


@pytest.mark.parametrize(("first", "step"), [(30, 6), (60, 1), (1, 1), (6, 6)])
def test_the_terms_that_the_records_show_are_comments(folder, capsys, first, step):
    for day in (2, 3, 14):
        folder.put(f"Elbe Tel/elbe_202603{day:02}.csv", records(day, first, step))
    capsys.readouterr()
    inspect(folder)
    output = capsys.readouterr().out
    assert yaml.safe_load(output)["vendors"] == {"elbe tel": {"currency": "EUR"}}
    assert re.findall(r"# (?:increments|decimals): (\S+)", output) == [f"{first}/{step}", "4"]


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "country: DE  # ours",
        "vendors: {}\nfeeds: ~  # none yet\n",
        "vendors:\r\n    old: {}  # kept\r\nfeeds:\r\n    # first\r\n    f: {kind: inventory, files: n.csv}\r\n",
    ],
)
def test_settings_of_any_shape_keep_what_they_have(folder, settings):
    folder.workspace.settings_file.write_bytes(settings.encode())
    assert inspect(folder, "--write", "--vendor", "no: #1") == 0
    written = folder.workspace.settings_file.read_bytes().decode()
    assert all(comment in written for comment in re.findall("#.*", settings))
    assert [feed.vendor for feed in read_settings(folder.workspace).feeds.values()][:2] == ["no: #1"] * 2


def test_files_in_another_currency_than_the_vendor_s_are_a_question(folder, capsys):
    folder.workspace.settings_file.write_text("vendors: {elbe tel: {}}")
    assert (inspect(folder), "These files show EUR" in capsys.readouterr().out) == (3, True)


def test_nothing_is_written_that_would_not_be_valid(folder):
    before = folder.workspace.settings_file.read_text()
    assert (inspect(folder, "--write", "--vendor", "a/b"), folder.workspace.settings_file.read_text()) == (2, before)


def test_a_file_that_fits_no_feed_needs_a_person(folder, capsys):
    folder.put("Elbe Tel/letter\n.txt", "Dear customer")
    capsys.readouterr()
    assert inspect(folder) == 3
    output = capsys.readouterr().out
    assert ("No feed reads Elbe Tel/letter" in output, len(yaml.safe_load(output)["feeds"])) == (True, 2)


def test_two_switches_get_a_feed_each(folder, capsys):
    for name in ("log_east_1.csv", "log_west_1.csv"):
        folder.put(f"pbx/{name}", "start,dst,billsec,disposition\n2026-03-02 09:00:00,2125550100,5,ANSWERED\n")
    capsys.readouterr()
    main(["inspect", str(folder.workspace.inbox / "pbx")])
    feeds = yaml.safe_load(capsys.readouterr().out)["feeds"].values()
    assert [feed["files"] for feed in feeds] == ["pbx/log_east_*.csv", "pbx/log_west_*.csv"]


def test_a_feed_with_a_question_is_a_comment_until_it_is_answered(folder):
    for day in (2, 3, 14):
        folder.put(f"Elbe Tel/elbe_202603{day:02}.csv", records(day).replace("Dialled", "DID"))
    assert (inspect(folder, "--write"), inspect(folder, "--write")) == (3, 3)
    settings = folder.workspace.settings_file
    assert [feed.kind for feed in read_settings(folder.workspace).feeds.values()] == ["vendor_cdr"]
    assert settings.read_text().count("QUESTION: Does this deck price inbound calls?") == 1
    settings.write_text(re.sub(r"(?m)^  # (?=elbe|  )", "  ", settings.read_text()))
    assert read_settings(folder.workspace).feeds["elbe_tel_rate_deck"].columns["direction"].value == "inbound"
