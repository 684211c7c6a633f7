"""Reading a pack back in the shapes that vendors return it. test_escalation.py shows what the marts make of it."""

import csv
import shutil
import subprocess
import zipfile
from decimal import Decimal

import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl import Workbook, load_workbook
from packs import ANSWER_COLUMNS, answered, sheet

from reconciler.outputs.disputes.answers import recording
from reconciler.outputs.disputes.answers.meaning import UnclearError, answer_in, meanings_of
from reconciler.outputs.disputes.answers.rows import ReturnedRow

DISPUTE = ("heron", "HERON-2026-11-D1")
DECISION, AMOUNT, REASON = ANSWER_COLUMNS


def read(decision, amount="", reason="", claimed="2.5049", shown="", **meanings):
    row = ReturnedRow("row 3", claimed=shown, decision=decision, amount=amount, reason=reason)
    answer = answer_in(row, Decimal(claimed), "EUR", meanings_of(meanings))
    return answer and (answer.decision, answer.amount)


@pytest.mark.parametrize(
    ("decision", "amount", "meant", "stated"),
    [
        *((word, "", "accepted", None) for word in ("accepted", "APPROVED", "Yes.", "y", "Agreed!", "True")),
        *((word, "", "denied", None) for word in ("Denied", "rejected", "No", "not accepted", "NOT-APPROVED")),
        *(("Partial", text, "partial", "1.5") for text in ("1.5", "1,50", "€1.50", "1,50 €", "eur 1.5", "1,500")),
        ("Partially approved", ",5", "partial", "0.5"),
        ("partial", "5E-05", "partial", "0.00005"),
        ("approved", "1", "accepted", "1"),
        ("approved", "2.51", "accepted", "2.51"),
        *(("approved", text, "accepted", None) for text in ("-2.50", "(€2.50)", "€ -2,50", "n/a")),
        ("rejected", "€ -", "denied", None),
        ("rejected", "0,00", "denied", "0"),
        ("", "1.25", "accepted", "1.25"),
    ],
)
def test_what_a_row_says(decision, amount, meant, stated):
    assert read(decision, amount) == (meant, stated and Decimal(stated))


def test_large_amounts_take_either_countrys_marks():
    texts = ("1,234.50", "1.234,50", "1 234,50", "1'234.5")
    assert {read("partial", text, claimed="2000") for text in texts} == {("partial", Decimal("1234.5"))}


def test_a_row_can_leave_its_claim_open():
    assert [read(*row) for row in (("",), ("Under review", "", "with engineering"), ("-",), ("", "-"))] == [None] * 4


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        *(({"decision": word}, "not known") for word in ("valid", "upheld", "accepted?", "x")),
        ({"decision": "accepted", "amount": "2.52"}, "more than the 2.5049"),
        ({"decision": "accepted", "amount": "2.5051"}, "more than the 2.5049"),
        ({"decision": "accepted", "amount": "0"}, "amount is 0"),
        ({"decision": "denied", "amount": "2.50"}, "denied, and yet"),
        *(({"decision": "partial", "amount": text}, "needs an amount") for text in ("", "0", "2.5049")),
        *(
            ({"decision": "partial", "amount": text}, "not an amount")
            for text in ("$1", "1 GBP", "50%", "1.2.3", "half")
        ),
        ({"decision": "partial", "amount": "-1"}, "negative"),
        ({"decision": "partial", "amount": "1,234", "claimed": "2000"}, "could be 1.234 or 1234.00"),
        ({"decision": "", "reason": "Call was answered"}, "no decision"),
        ({"decision": "", "amount": "0"}, "no decision"),
        ({"decision": "accepted", "shown": "1.00"}, "shows 1.00 as claimed"),
    ],
)
def test_an_unclear_row_is_not_guessed(row, problem):
    with pytest.raises(UnclearError, match=problem):
        read(**row)


def test_a_person_can_say_what_a_vendors_word_means():
    assert read("Valid", valid="denied") == read("", reason="Answered", blank="denied") == ("denied", None)
    assert read("", blank="denied") is None


@pytest.fixture
def pack(desk, tmp_path):
    """The folder of a pack that was sent."""
    assert desk.do("dispute", "heron", "HERON-2026-11", "--out", tmp_path / "pack") == 0
    assert desk.do("track", *DISPUTE, "sent") == 0
    return tmp_path / "pack"


def vendors_answer(row):
    """By the claim's id, so that every shape of the file says the same."""
    half = round(Decimal(str(row["Claimed"])) / 2, 6)
    answers = [("Approved",), ("REJECTED", None, 'Answered; see "CDR",\nline 2 é'), ("partial", half, "Half"), ()]
    return answers[int(row["Claim id"], 16) % 4]


def filled_rows(pack):
    rows = sheet(pack, "Calls") + [dict.fromkeys(sheet(pack, "Calls")[0]) | row for row in sheet(pack, "Invoice lines")]
    return [row | dict(zip(ANSWER_COLUMNS, vendors_answer(row), strict=False)) for row in rows]


def as_csv(file, rows, titles=None, encoding="utf-8-sig", **options):
    with file.open("w", encoding=encoding, newline="") as written:
        writer = csv.DictWriter(written, titles or list(rows[0]), extrasaction="ignore", **options)
        writer.writeheader()
        writer.writerows(rows)
    return file


def rearranged(pack, file):
    """Sorted, filtered, under a title, with a column, a total and a sheet added, and the last column deleted."""
    book = load_workbook(answered(pack, file, vendors_answer))
    calls = book["Calls"]
    rows = sorted(calls.iter_rows(min_row=3, values_only=True), key=str)
    calls.delete_rows(3, len(rows))
    for row in [*rows, rows[0], (), ("Total", None, 12.3, None, 4.5)]:
        calls.append(row)
    calls.delete_cols(calls.max_column)
    calls.insert_cols(1)
    calls.insert_rows(1, 2)
    calls["A1"], calls["A4"], calls["A5"] = "Reviewed by billing", "Status", "closed"
    for number in range(5, 15):
        calls.row_dimensions[number].hidden = True
    book.create_sheet("Notes", 0).append(["Decision", "See the calls"])
    book.save(file)
    return file


def continental(pack, file):
    rows = filled_rows(pack)
    for row in rows:
        row["Claimed"] = f"{row['Claimed']:.2f}".replace(".", ",")
        row[AMOUNT] = row[AMOUNT] and f"{row[AMOUNT]} $".replace(".", ",")
    return as_csv(file, rows, encoding="cp1252", delimiter=";")


def their_own_table(pack, file):
    names = {"Claim id": "CLAIM_ID", REASON: "Comments", DECISION: "decision", AMOUNT: "Approved Amount"}
    rows = [{new: row[old] for old, new in names.items()} for row in filled_rows(pack) if row[DECISION]]
    return as_csv(file, [row | {"CLAIM_ID": row["CLAIM_ID"].upper()} for row in rows], None, "utf-16", delimiter="\t")


def ids_taken_for_numbers(pack, file):
    return as_csv(file, [row | {"Claim id": "1.23457E+15"} for row in filled_rows(pack)])


def by_libreoffice(ending):
    def saved(pack, file):
        if not shutil.which("soffice"):
            pytest.skip("needs LibreOffice")
        source, out = answered(pack, file, vendors_answer), file.parent / "saved"
        profile = f"-env:UserInstallation={(file.parent / 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--headless", "--convert-to", ending, "--outdir", out, source], check=True)
        return next(out.iterdir())

    return pytest.param(saved, id=f"{ending} by LibreOffice")


@pytest.mark.parametrize(
    "shape",
    [
        pytest.param(lambda pack, file: answered(pack, file, vendors_answer), id="as sent"),
        *(rearranged, continental, their_own_table, ids_taken_for_numbers),
        *map(by_libreoffice, ("xlsx", "ods", "xls")),
    ],
)
def test_every_shape_gives_the_same_answers(desk, pack, tmp_path, shape):
    assert desk.do("track", *DISPUTE, "answered", "--file", shape(pack, tmp_path / "back.xlsx")) == 0, desk.said
    decisions = {"Approved": "accepted", "REJECTED": "denied", "partial": "partial"}
    meant = {row["Claim id"]: (decisions[row[DECISION]], row[AMOUNT]) for row in filled_rows(pack) if row[DECISION]}
    recorded = desk.claims("answered_claims")
    assert {
        each["error_id"]: (each["decision"], each["amount"] and Decimal(each["amount"])) for each in recorded
    } == meant
    reasons = {each["reason"].replace(",;", ",") for each in recorded if each["decision"] == "denied"}
    assert reasons == {'Answered; see "CDR", line 2 é'}


def test_a_file_with_anything_unclear_changes_nothing(desk, pack, tmp_path):
    first, second, *_ = rows = [row | {DECISION: "yes", AMOUNT: None, REASON: None} for row in filled_rows(pack)]
    claim_id, few = first["Claim id"], ["Claim id", DECISION, AMOUNT]
    other = first["Our reference"].replace("-D1", "-D2")
    cases = {
        "line 3: the decision 'maybe [2J' is not known": [first, second | {DECISION: "maybe\x1b[2J"}],
        "line 3: the same claim has another answer in line 2": [first, first | {DECISION: "no"}],
        "line 2 answers the pack HERON-2026-11-D2, and not HERON-2026-11-D1": [first | {"Our reference": other}],
        "line 2: its claim id and its reference differ": [first | {"Claim id": second["Claim id"]}],
        "line 2: the claim aaaaaaaaaaaaaaaa is not in": [{"Claim id": "a" * 16, DECISION: "yes"}],
        "line 2: '1.2E+15' is not a claim id": [{"Claim id": "1.2E+15", DECISION: "yes"}],
        "line 3: it has an answer, and no claim id": [first, {DECISION: "no"}],
        f"and {len(rows) - 10} more": [row | {AMOUNT: 999} for row in rows],
        "it answers no claim": [first | {DECISION: None}],
        "has no column 'Your decision'": [{"Claim id": claim_id, "Verdict": "yes"}],
        "it has no rows under a heading": [{"Dear sirs": "no"}],
        "line 2 has a claim, and no row of headings": [{"Id": claim_id, "Verdict": "yes"}],
    }
    files = {problem: as_csv(tmp_path / f"{n}.csv", each) for n, (problem, each) in enumerate(cases.items())}
    texts = {
        "line 2 has more cells than headings": f"{','.join(few)}\n{claim_id},partial,0,01\n",
        "line 2 has a quote that is not closed": f'{",".join(few)}\n{claim_id},"no,\n{second["Claim id"]},yes,\n',
        "has two columns 'Your decision'": f"Claim id,Your decision,your decision\n{claim_id},yes,no\n",
        "damaged": "PK\x03\x04 and no more",
    }
    for number, (problem, text) in enumerate(texts.items()):
        files[problem] = tmp_path / f"text{number}.csv"
        files[problem].write_text(text)
    files["sheet Calls, row 3: it is denied, and yet"] = answered(pack, tmp_path / "no.xlsx", lambda _: ("no", 0.0001))
    files["is not a file"] = pack
    log = (desk.root / "store/audit.jsonl").read_bytes()
    for problem, file in files.items():
        assert (desk.do("track", *DISPUTE, "answered", "--file", file), problem in desk.said) == (2, True), desk.said
    assert desk.ledger("select state from dispute_events") == [("sent",)]
    assert (desk.root / "store/audit.jsonl").read_bytes() == log
    assert list((desk.root / "store/disputes").glob("*/answers")) == []


def test_a_cell_that_shows_a_percentage_is_not_an_amount(desk, pack, tmp_path):
    largest = max(filled_rows(pack), key=lambda row: row["Claimed"])
    assert largest["Claimed"] > 0.5
    rows = [["Claim id", DECISION, AMOUNT], [largest["Claim id"], "partial", 0.5]]
    new, old, ods, table = Workbook(), xlwt.Workbook(), OpenDocumentSpreadsheet(), Table(name="Calls")
    old_sheet = old.add_sheet("Calls")
    for number, row in enumerate(rows):
        new.active.append(row)
        table.addElement(ods_row := TableRow())
        for column, value in enumerate(row):
            old_sheet.write(number, column, value, xlwt.easyxf(num_format_str="0%"))
            cell = TableCell(valuetype="percentage", value=0.5) if value == 0.5 else TableCell(valuetype="string")
            cell.addElement(P(text=str(value)))
            ods_row.addElement(cell)
    new.active["C2"].number_format = "0%"
    ods.spreadsheet.addElement(table)
    for book, name in ((new, "back.xlsx"), (old, "back.xls"), (ods, "back.ods")):
        book.save(tmp_path / name)
        assert desk.do("track", *DISPUTE, "answered", "--file", tmp_path / name) == 2
        assert "a percentage" in desk.said
    assert desk.ledger("select state from dispute_events") == [("sent",)]


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused(desk, pack, tmp_path, monkeypatch):
    def bloated(part, after, filling):
        with zipfile.ZipFile(sound) as parts, zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as big:
            for name in parts.namelist():
                big.writestr(name, parts.read(name).replace(after, after + filling * (name == part), 1))
        return desk.do("track", *DISPUTE, "answered", "--file", tmp_path / "big.xlsx")

    sound = answered(pack, tmp_path / "back.xlsx", vendors_answer)
    assert bloated("xl/styles.xml", b"</font>", b"<font/>" * 2_000_000) == 2
    assert "styles are larger than the limit" in desk.said
    # Any other part meets the limits of the process that reads the file.
    monkeypatch.setattr(recording, "LEAST_GIB", 0)
    assert bloated("xl/workbook.xml", b"<bookViews>", b"<workbookView/>" * 2_000_000) == 2
    assert "more than the limit of 0 GiB of memory" in desk.said
    assert desk.ledger("select state from dispute_events") == [("sent",)]


def test_the_same_file_counts_once_even_after_a_later_one(desk, pack, tmp_path):
    first = answered(pack, tmp_path / "first.xlsx", lambda _: ("Charge valid",))
    second = answered(pack, tmp_path / "second.xlsx", lambda _: ("yes",))
    for file in (first, second, shutil.copy(first, tmp_path / "renamed.xlsx")):
        assert desk.do("track", *DISPUTE, "answered", "--file", file, "--means", "charge valid=denied") == 0
    assert "already recorded" in desk.said
    kept = desk.ledger("select kept_as from dispute_events where state = 'answered' order by event_id")
    assert [(desk.root / path).read_bytes() for (path,) in kept] == [first.read_bytes(), second.read_bytes()]
    assert desk.do("track", *DISPUTE, "credited") == 2 and "--amount" in desk.said
