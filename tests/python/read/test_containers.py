"""Workbooks, archives and compression."""

import gzip
import io
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text

from reconciler.errors import UnreadableFileError

HEADER = "callee,connected_at,charge\n"
ROW = "2125550100,2026-10-30 10:00:00,0.0125\n"


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def archive(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return data.getvalue()


def test_a_workbooks_cells_read_as_they_are_shown(read):
    rates = [["A-Z"], [], ["prefix", "rate", "effective_from"], [44, 0.1 + 0.2, date(2026, 2, 1), "new"]]
    rates += [["9370\n9371", 1.234, 45940]]
    found = read(
        workbook(Cover=[["Dear customer"], ["Rate:", "see next sheet"]], Rates=rates), "rate_deck", format="xlsx"
    )
    assert found["line", "prefix", "rate", "effective_from"] == [
        (4, "44", "0.3", "2026-02-01 00:00:00"),
        (5, "9370", "1.234", "2025-10-10 00:00:00"),
        (5, "9371", "1.234", "2025-10-10 00:00:00"),
    ]


def test_a_csv_feed_reads_a_workbook_that_was_saved_in_its_place(read):
    rows = [["callee", "connected_at", "billed_seconds"], [441632960001, datetime(2026, 10, 30), time(0, 1, 6)]]
    found = read(workbook(Calls=rows))
    assert found["callee", "connected_at", "billed_seconds"] == [("441632960001", "2026-10-30 00:00:00", 66)]


def test_a_sheet_with_a_table_that_does_not_fit_is_not_passed_over(read):
    book = workbook(Rates=[["prefix", "rate"], [44, 0.1]], More=[["prefix", "price"], [33, 0.2]])
    with pytest.raises(UnreadableFileError, match=r"\(sheet More\): line 1: the header has no column 'rate'"):
        read(book, "rate_deck")
    assert read(book, "rate_deck", sheet="rates")["prefix"] == ["44"]


def test_every_data_member_of_an_archive_is_read(read):
    members = {"b.csv.gz": gzip.compress((HEADER + ROW).encode()), "a.csv": HEADER + ROW * 2, "README.txt": "Hello"}
    members["__MACOSX/._a.csv"] = "x"
    assert read(archive(members))["position", "line"] == [(1, 2), (2, 3), (3, 2)]
    assert read(archive(members), members="b*")["line"] == [2]


def test_gzip_that_is_cut_short_gives_its_whole_rows_and_is_incomplete(read):
    found = read(gzip.compress((HEADER + ROW * 3).encode(), compresslevel=0)[:-11])
    assert (found["charge"], found.reasons) == (["0.0125"] * 2, {4: "the file is cut short in this line"})
    assert "cut short" in found.incomplete


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress((HEADER + ROW).encode())[:-8] + bytes(8), "compressed data is damaged"),
        (archive({"a.csv": HEADER})[:-30], "damaged or cut short"),
        (archive({"a.zip": archive({"a.csv": HEADER})}), "inside another archive"),
        (archive({"xl/workbook.xml": "<"}), "workbook is damaged"),
        (archive({"a.csv": HEADER + ROW * 20_000}), "more than 200 times its size"),
        (gzip.compress((HEADER + ROW * 20_000).encode()), "more than 200 times its size"),
    ],
    ids=range(6),
)
def test_damage_and_excess_are_refused(read, monkeypatch, content, message):
    monkeypatch.setattr("reconciler.ingest.read.source.ANY_RATIO_BYTES", 100_000)
    with pytest.raises(UnreadableFileError, match=message):
        read(content)


def written(rows, **options):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, options) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
        sheet.write_row(len(rows), 0, [49])
        sheet.write_formula(len(rows), 1, "=1/4", None, 0.25)
    return data.getvalue()


def test_a_formula_that_was_never_worked_out_is_no_rate_of_nought(read):
    rows = [["prefix", "rate", "connect_fee"], [1800, 0], [44, "=0.1*2"], [33, 0.1, "=0.1*2"]]
    found = read(written(rows), "rate_deck")
    assert (found["prefix", "rate"], list(found.reasons)) == ([("1800", "0"), ("49", "0.25")], [3, 4])
    assert "no saved result" in found.reasons[3]
    assert list(read(workbook(Rates=rows), "rate_deck").reasons) == [3, 4]

    with zipfile.ZipFile(io.BytesIO(written(rows))) as parts:
        saved = {name: parts.read(name).replace(b' fullCalcOnLoad="1"', b"") for name in parts.namelist()}
    assert read(archive(saved), "rate_deck").reasons == {}


def test_unformatted_dates_in_a_1904_workbook(read):
    found = read(written([["prefix", "rate", "effective_from"], [44700, 0.1, 44478.5]], date_1904=True), "rate_deck")
    assert found["prefix", "effective_from"][0] == ("44700", "2025-10-10 12:00:00")


def merged_deck(form):
    """A title across the columns, and one date beside the first two of three rates."""
    rows = [["Rates"], ["prefix", "rate", "effective_from"], [44, 0.1, "2026-12-01"], [49, 0.2], [33, 0.3]]
    data = io.BytesIO()
    if form == "xlsx":
        book = openpyxl.load_workbook(io.BytesIO(workbook(Rates=rows)))
        book.active.merge_cells("A1:C1")
        book.active.merge_cells("C3:C4")
    elif form == "xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Rates")
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write_merge(row, row + (cell == "2026-12-01"), column, column + 2 * (row == 0), cell)
    else:
        book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Rates")
        book.spreadsheet.addElement(sheet)
        for cells in rows:
            sheet.addElement(row := table.TableRow())
            for cell in cells:
                row.addElement(
                    inner := table.TableCell(valuetype="string", numberrowsspanned=1 + (cell == "2026-12-01"))
                )
                inner.addElement(text.P(text=str(cell)))
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
def test_a_merged_cell_holds_for_every_row_beside_it(read, form):
    assert read(merged_deck(form), "rate_deck")["effective_from"] == ["2026-12-01 00:00:00"] * 2 + [None]


def test_unformatted_dates_in_a_1904_xls(read):
    book, data = xlwt.Workbook(), io.BytesIO()
    book.dates_1904, sheet = True, book.add_sheet("Rates")
    for column, (name, value) in enumerate({"prefix": 44, "rate": 0.1, "effective_from": 44478}.items()):
        sheet.write(0, column, name)
        sheet.write(1, column, value)
    book.save(data)
    assert read(data.getvalue(), "rate_deck")["effective_from"] == ["2025-10-10 00:00:00"]


def test_a_cover_sheet_s_date_holds_and_a_sheet_with_no_header_is_missed_aloud(read):
    sheets = {
        "Cover": [["Effective:", date(2026, 2, 1)]],
        "Rates": [["prefix", "rate"], [44, 0.1]],
        "More": [[49, 0.2]],
    }
    found = read(workbook(**sheets), "rate_deck", columns={"effective_from": {"label": "Effective"}})
    assert found["effective_from"] == ["2026-02-01 00:00:00"]
    assert found.incomplete == "sheet More seems to continue the rows, but has no header"


def xls(rows):
    book, data = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("Old").visibility = 1
    sheet = book.add_sheet("Calls")
    for row, values in enumerate(rows, 2):
        for column, value in enumerate(values, 1):
            style = xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm" if isinstance(value, datetime) else "General")
            sheet.write(row, column, value, style)
    book.save(data)
    return data.getvalue()


def ods(rows):
    book, sheet, data = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Calls"), io.BytesIO()
    for values in [[], [], *rows]:
        row = table.TableRow(parent=sheet)
        table.TableCell(parent=row)
        for value in values:
            if isinstance(value, str):
                text.P(text=value, parent=table.TableCell(valuetype="string", parent=row))
            elif isinstance(value, datetime):
                table.TableCell(valuetype="date", datevalue=value.isoformat(), parent=row)
            else:
                table.TableCell(valuetype="float", value=value, parent=row)
    book.spreadsheet.addElement(sheet)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("written_as", [xls, ods])
def test_old_and_open_workbooks_keep_their_rows_and_columns(read, written_as):
    rows = [[441632960001, datetime(2026, 10, 30), 0.1 + 0.2], ["0207", datetime(2026, 10, 30, 9, 5, 1), 1.234]]
    content = written_as([["to", "at", "cost"], *rows])
    for columns in (
        {"callee": "to", "connected_at": "at", "charge": "cost"},
        {"callee": 2, "connected_at": 3, "charge": 4},
    ):
        assert read(content, format=written_as.__name__, columns=columns)[
            "line", "callee", "connected_at", "charge"
        ] == [
            (4, "441632960001", "2026-10-30 00:00:00", "0.3"),
            (5, "0207", "2026-10-30 09:05:01", "1.234"),
        ]
    with pytest.raises(UnreadableFileError, match="damaged"):
        read(content[:700])
