"""Price lists as carriers send them: by name, with a column for each time band, and on several sheets."""

import pytest
from openpyxl import Workbook
from pydantic import ValidationError

from reconciler.errors import UnreadableFileError
from reconciler.settings.holidays import Holidays

BANDS = {"peak": "Day", "off-peak": "Evening"}
BY_NAME = "Price list;2026\nBand;Day;Evening\nNational;1,5;0,5\nMobile;9;\n;;\nSatellite;;\nTotal records: 3\n"


def test_a_column_for_each_time_band_gives_a_row_for_each(read):
    found = read(BY_NAME, "rate_deck", columns={"destination": "Band"}, rates_by_band=BANDS, has_code_list=True)
    assert found["line", "prefix", "destination", "time_band", "rate"] == [
        (3, None, "National", "peak", "1.5"),
        (3, None, "National", "off-peak", "0.5"),
        (4, None, "Mobile", "peak", "9"),
    ]
    assert found.reasons == {4: "rate is empty", 6: "it is a note, with neither a prefix nor a rate"}
    assert found.incomplete is None


def test_rates_by_name_need_a_code_list(read):
    with pytest.raises(UnreadableFileError, match=r"line 2: .* needs the vendor's code list"):
        read(BY_NAME, "rate_deck", columns={"destination": "Band"}, rates_by_band=BANDS)


def test_a_deck_can_mix_prefixes_and_names(read):
    text = "prefix,destination,rate\n44,UK,0.01\n,Zone 2,0.02\n,,0.03\n"
    found = read(text, "rate_deck", has_code_list=True)
    assert (found["prefix", "destination"], found.reasons) == ([("44", "UK"), (None, "Zone 2")], {4: "prefix is empty"})


def test_steps_limits_origins_and_a_price_per_call(read):
    text = (
        "prefix,rate,increments,from_second,minimum_charge,maximum_charge,origin\n"
        "44,0.1,60/0,,0.05,,EEA\n44,0.2,0/0,300,,1.5\n45,0.1,,soon\n46,0.1,,,2,1\n"
    )
    found = read(text, "rate_deck")
    assert found["first_increment", "next_increment", "from_second", "minimum_charge", "maximum_charge", "origin"] == [
        (60, 0, None, "0.05", None, "EEA"),
        (None, None, 300, None, "1.5", None),
    ]
    assert found.reasons == {
        4: "from_second 'soon' is not a whole number of seconds",
        5: "maximum_charge '1' is below minimum_charge",
    }


def test_a_code_list(read):
    text = "prefix,destination,effective_from,status\n4474-4475,FM1,,\n441,,2026-03-01,Deleted\n442,,,\n"
    found = read(text, "destination_codes")
    assert found["prefix", "destination", "is_deleted"] == [
        ("4474", "FM1", False),
        ("4475", "FM1", False),
        ("441", None, True),
    ]
    assert found.reasons == {4: "destination is empty"}


def test_feeds_share_a_workbook_by_its_sheets(dock):
    book = Workbook()
    for title, rows in {
        "Rates": [("destination", "rate"), ("UK", 0.01)],
        "Codes": [("prefix", "destination"), (44, "UK")],
        "Extra": [("prefix", "rate"), (447, 0.02)],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(dock.workspace.inbox / "prices.xlsx")

    def feed(sheet, kind="rate_deck"):
        return {"kind": kind, "vendor": "acme", "files": "prices*", "sheet": sheet}

    dock.configure(rates=feed("Rates"), codes=feed("Codes", "destination_codes"))
    dock.take_in()
    dock.configure(rates=feed("Rates"), codes=feed("Codes", "destination_codes"), extra=feed("Extra"))
    dock.take_in()
    dock.take_in()
    assert dock.batches("feed, status") == [("rates", "loaded"), ("codes", "loaded"), ("extra", "loaded")]
    assert dock.rows("sheet, line, prefix", "rate_deck") == [("Rates", 2, None), ("Extra", 2, "447")]
    assert dock.rows("sheet, prefix", "destination_codes") == [("Codes", "44")]


def test_holidays_come_from_a_country_and_a_list():
    days = set(map(str, Holidays(band="night", country="DE", region="BY", dates=["2026-12-24"]).all_dates))
    assert {"2026-01-06", "2026-10-03", "2026-12-24"} <= days
    assert "2026-12-23" not in days
    with pytest.raises(ValidationError, match="no holidays are known for this region"):
        Holidays(band="night", country="DE", region="XX")
