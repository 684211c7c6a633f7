"""`inspect` sets up price lists as carriers deliver them. The layouts are typical ones, and the data is made up."""

import io
from datetime import date

import openpyxl
import pytest
import yaml

from reconciler.cli import main
from reconciler.ingest.read.preview import preview
from reconciler.settings.file import read_settings


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title.replace("_", " "))
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


class Outcome:
    """The settings that `inspect --write` left, and the rows that its feeds read."""

    def __init__(self, workspace, output, database):
        self.asked = " ".join(line for line in output.splitlines() if "QUESTION" in line)
        self.vendor = yaml.safe_load(workspace.settings_file.read_text())["vendors"]["alder"]
        self.feeds = {name.removeprefix("alder_"): feed for name, feed in read_settings(workspace).feeds.items()}
        self._inbox, self._database = workspace.inbox, database

    def rows(self, name, *fields):
        (path,) = self._inbox.glob(self.feeds[name].files)
        found = preview(path, self.feeds[name], 1000, self._database)
        assert [row["reason"] for row in found.rejected if not row["is_harmless"]] == []
        return [" ".join(_plain(row[field]) for field in fields) for row in found.rows]


def _plain(value):
    return "-" if value is None else f"{value.normalize():f}" if hasattr(value, "normalize") else str(value)[:10]


@pytest.fixture
def inspect(dock, capsys, database):
    def inspect(files, country="GB"):
        dock.workspace.settings_file.write_text(f"country: {country}\n")
        for name, content in files.items():
            (dock.workspace.inbox / "alder").mkdir(parents=True, exist_ok=True)
            (dock.workspace.inbox / "alder" / name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        status = main(["inspect", str(dock.workspace.inbox / "alder"), "--write"])
        outcome = Outcome(dock.workspace, capsys.readouterr().out, database)
        assert status == (3 if outcome.asked else 0)
        return outcome

    return inspect


CHARGE_BANDS = [
    ["Description", "Charge Band", "Peak", "Off-Peak", "Weekend", "Call Setup", "Minimum Charge"],
    ["UK National", "G1", 1.2, 0.8, 0.5, 0, 1],
    ["Mobile O2", "FM1", 6, 4, 2.5, 2, 0],
    ["Ireland", "IDD2", 3, 3, 3, 0, 0],
]
DIAL_CODES = [["Dial Code", "Location", "Charge Band"], ["0113", "Leeds", "G1"], ["020, 0121", "Cities", "G1"]]
DIAL_CODES += [["07400", "O2", "FM1"], ["00353", "Ireland", "IDD2"]]


def test_british_charge_bands_in_pence_with_a_column_for_each_time_band(inspect):
    titles = [
        ["All prices in pence per minute"],
        ["Peak: Monday to Friday 08:00 - 17:59"],
        ["Weekend: Saturday and Sunday"],
    ]
    found = inspect({"tariff.xlsx": workbook(Tariff=[*titles, [], *CHARGE_BANDS], Dial_Codes=DIAL_CODES)})
    assert (found.asked, found.vendor["currency"]) == ("", "GBP")
    assert found.vendor["time_bands"] == {"peak": "Mon-Fri 08:00-18:00", "off-peak": "other", "weekend": "Sat-Sun"}
    assert found.rows("rate_deck", "destination", "time_band", "rate", "connect_fee", "minimum_charge")[2:5] == [
        "G1 weekend 0.005 0 0.01",
        "FM1 peak 0.06 0.02 0",
        "FM1 off-peak 0.04 0.02 0",
    ]
    assert found.rows("codes", "prefix", "destination") == ["44113 G1", "4420 G1", "44121 G1", "447400 FM1", "353 IDD2"]


def test_a_code_list_in_a_file_of_its_own(inspect):
    rates = "Zone;Preis (EUR)\nFestnetz;0,0045\nMobilfunk;0,0210\n"
    found = inspect({"preise.csv": rates, "gassen.csv": "Vorwahl;Zone\n49;Festnetz\n4915;Mobilfunk\n"}, "DE")
    assert (found.asked, found.rows("rate_deck", "destination", "rate")) == ("", ["Festnetz 0.0045", "Mobilfunk 0.021"])
    assert found.rows("codes", "prefix", "destination") == ["49 Festnetz", "4915 Mobilfunk"]


EUROPEAN = {
    "Cover": [
        ["Alder Carrier Services"],
        ["Notification date:", date(2026, 10, 24)],
        ["Effective date:", date(2026, 11, 1)],
    ],
    "Rates": [
        ["Country Code", "Destination", "Rate (EUR)", "Billing Increment", "Status"],
        [49, "DE Fixed", 0.005, "1/1", "Unchanged"],
        [49, "DE Mobile", 0.02, "1/1", "Increase"],
        [33, "FR Fixed", 0.004, "60/1", "Decrease"],
    ],
    "Codes": [
        ["Destination", "Country Code", "Area Code"],
        ["DE Fixed", 49],
        ["DE Mobile", 49, "15, 17"],
        ["FR Fixed", 33],
    ],
    "Code_Changes": [["Destination", "Dial Code", "Action"], ["DE Mobile", 4916, "Deleted"]],
    "Surcharges": [
        ["Destination", "Origin Group", "Surcharge (EUR/min)"],
        ["DE Mobile", "EEA", 0],
        ["DE Mobile", "Rest of World", 0.08],
        ["DE Mobile", "No CLI", 0.2],
    ],
    "Origins": [["Country", "Origin Group", "Origin Code"], ["Netherlands", "EEA", 31], ["Norway", "EEA", 47]],
}


def test_one_workbook_of_rates_codes_surcharges_and_origins(inspect):
    found = inspect({"az.xlsx": workbook(**EUROPEAN)})
    assert (found.asked, [feed.adds for feed in found.feeds.values()].count(True)) == ("", 1)
    assert found.rows("rate_deck", "prefix", "destination", "rate", "first_increment", "notified_on", "effective_from")[
        1:
    ] == [
        "- DE Mobile 0.02 1 2026-10-24 2026-11-01",
        "- FR Fixed 0.004 60 2026-10-24 2026-11-01",
    ]
    assert found.rows("surcharges", "origin", "rate") == ["EEA 0", "- 0.08", "invalid 0.2"]
    assert found.rows("codes", "prefix", "destination") == [
        "49 DE Fixed",
        "4915 DE Mobile",
        "4917 DE Mobile",
        "33 FR Fixed",
    ]
    assert found.rows("codes_2", "prefix", "destination") == ["31 EEA", "47 EEA"]


def test_a_name_that_no_code_list_has_is_a_question_with_its_row(inspect):
    found = inspect({"az.xlsx": workbook(**EUROPEAN | {"Codes": [*EUROPEAN["Codes"][:-1], ["FR - Fixed", 33]]})})
    assert "'FR Fixed' stand for, on line 4 of az.xlsx (sheet Rates)" in found.asked
    assert "rate_deck" not in found.feeds


def test_a_column_for_each_origin(inspect):
    rates = [["Prefix", "EEA Rate", "Non-EEA Rate", "Invalid CLI Rate"], [49, None, 0.01], [4917, 0.02, 0.1, 0.22]]
    found = inspect({"az.xlsx": workbook(Rates=rates, Origins=EUROPEAN["Origins"])})
    assert found.asked == ""
    assert found.rows("rate_deck", "prefix", "origin", "rate") == [
        "49 - 0.01",
        "4917 - 0.1",
        "4917 EEA 0.02",
        "4917 invalid 0.22",
    ]


def test_a_grid_of_surcharges_by_the_names_in_the_sheet_of_rates(inspect, dock):
    rates = [["Destination", "Code", "Rate"], ["Germany", 49, 0.01], ["Mobile", 4917, 0.02]]
    grid = [["Destination", "Zone 1", "Zone 2", "Rest of World"], ["Mobile", 0, 0.05, 0.1]]
    zones = [["Zone", "Prefix"], ["Zone 1", 31], ["Zone 2", 1]]
    found = inspect({"az.xlsx": workbook(Rates=rates, Origin_Surcharges=grid, Zones=zones)})
    assert (found.asked, found.rows("surcharges", "origin", "rate")) == ("", ["- 0.1", "Zone 1 0", "Zone 2 0.05"])
    assert found.rows("codes_2", "prefix", "destination") == ["49 Germany", "4917 Mobile"]
    dock.take_in()
    assert dock.batches("status") == ["loaded"] * 4


def test_an_american_workbook_with_domestic_and_international_sheets(inspect):
    titles = [["Rate Notice"], ["Date of notice: October 24, 2026"], ["Rates effective 11/15/2026"], []]
    domestic = [
        ["NPANXX", "LATA", "Interstate", "Intrastate", "IJ"],
        *([n, 224, 0.0041, 0.0062, 0.0062] for n in (201200, 303555)),
    ]
    abroad = [["Destination", "Dial Code", "Rate", "Initial", "Increment"], ["Mexico", "01152", 0.011, 60, 60]]
    found = inspect({"deck.xlsx": workbook(Domestic=titles + domestic, International=abroad)}, "US")
    assert found.asked == ""
    assert (
        found.rows("rate_deck", "prefix", "intrastate_rate", "notified_on", "effective_from")[0]
        == "1201200 0.0062 2026-10-24 2026-11-15"
    )
    assert found.rows("rate_deck_2", "prefix", "rate", "effective_from") == ["52 0.011 2026-11-15"]


@pytest.mark.parametrize(
    ("text", "fields", "expected"),
    [
        ("Prefix,From (s),To (s),Rate\n44,0,300,0.06\n44,300,,0.07\n", ["from_second", "rate"], ["0 0.06", "300 0.07"]),
        (
            "Prefix,Rate,Min,Cap\n44,0.02,,0.10\n447,0.06,0.05,\n",
            ["minimum_charge", "maximum_charge"],
            ["- 0.1", "0.05 -"],
        ),
        (
            "Code,Price,Unit\n44,0.02,per minute\n44844,0.25,per call\n",
            ["first_increment", "next_increment"],
            ["- -", "60 0"],
        ),
        ("Code,Per minute,Per call\n44,0.02,\n44844,,0.25\n", ["rate", "connect_fee"], ["0.02 -", "0 0.25"]),
    ],
    ids=["steps", "minimums and caps", "a unit for each row", "a column of prices per call"],
)
def test_other_prices(inspect, text, fields, expected):
    found = inspect({"deck.csv": text})
    assert (found.asked, found.rows("rate_deck", *fields)) == ("", expected)


def test_a_file_of_access_charges_is_added_to_the_rates(inspect):
    found = inspect({"deck.csv": "Code,Rate\n44,0.01\n", "extra.csv": "Code,Access charge,Billing\n44845,0.10,60/1\n"})
    assert (found.asked, found.feeds["surcharges"].adds, found.feeds["rate_deck"].adds) == ("", True, False)
