"""Packs through a partial denial, an escalation and a credit. Calls cost 0.06 a minute."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from types import SimpleNamespace

import pytest
from company import Company, facts
from packs import answered, everything_in, sheet, workbook
from released import command, zero

from reconciler.workspace import Workspace

ANSWERS = {
    "dear": ("Approved",),  # 1.00
    "phantom": ("rejected", None, "=Our switch shows it\u202e for Maple Dental"),  # 3.00
    "padded": ("Partial", "$0.50", "Ring time is billable."),  # 1.20
    "real": ("no", None, "Ring time is billable"),  # 2.004, and a late log will show that they are right
}
SECOND_ANSWERS = {"phantom": ("yes",), "padded": ("partial", "0,20", "Final")}
TOTALS = "claimed unclaimed recovered refused outstanding escalated overdue"


def amounts(text):
    return tuple(map(Decimal, text.split()))


def march(company):
    acme = company.vendor("acme")
    acme.ordinary_calls(start=-7200, count=30, every=600)  # 3.51 in all
    acme.call("c-dear", 100, 600, "+14155550101", account="Maple Dental")
    acme.record("dear", 104, 600, "1.60", "+14155550101")
    acme.record("phantom", 2000, 3000, callee="+14155550102")
    acme.call("c-padded", 3000, 600, "+14155550103")
    acme.record("padded", 3004, 1800, callee="+14155550103")
    acme.record("real", 4000, 2004, None, "+14155550104")
    acme.invoice("MAR", "11.914")
    # This vendor rejects its pack as a whole, and its one claim is on an invoice line.
    zebra = company.vendor("zebra")
    zebra.ordinary_calls(count=10, every=600)  # 0.57
    zebra.invoice("MAR", "3.94")
    return acme, zebra


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """What was seen at each stage."""
    base = tmp_path_factory.mktemp("escalation")
    company, workspace = Company(base / "workspace"), Workspace(base / "workspace")
    seen = SimpleNamespace(base=base, workspace=workspace)

    def do(*words):
        status, said = command(workspace, *words)
        assert status == 0, said
        return said

    def stage():
        assert company.run() == 0
        columns = ", ".join(f"{name}_amount" for name in TOTALS.split())
        reasons = """select reason, sum(denied_amount), sum(escalated_amount), sum(overturned_amount) from fct_denials
            where vendor = 'acme' group by all"""
        return SimpleNamespace(
            status=dict(company.query("select vendor, status from fct_disputes")),
            totals=company.query(f"select {columns} from fct_recoveries where (vendor, invoice_id) = ('acme', 'MAR')")[
                0
            ],
            denials={reason[:16]: tuple(figures) for reason, *figures in company.query(reasons)},
            explained=do("explain", "padded"),
        )

    def answer(pack, name, answers, *options):
        file = answered(base / pack, base / name, lambda row: answers.get(row["Your record id"], ()))
        return do("track", "acme", pack, "answered", "--file", file, *options)

    acme, zebra = march(company)
    assert company.run() == 0
    for vendor, out in (("acme", "MAR-D1"), ("zebra", "zebra")):
        do("dispute", vendor, "MAR", "--out", base / out)
    for vendor in ("acme", "zebra"):
        do("track", vendor, "MAR-D1", "sent")
    do("track", "zebra", "MAR-D1", "rejected", "--reason", "They are stalling")
    answer("MAR-D1", "first.xlsx", {name: ANSWERS[name] for name in ("dear", "phantom")}, "--on", "2026-04-15")
    seen.half_answered = stage()

    # An escalation that is drafted now is overtaken by the rest of the answers.
    do("dispute", "acme", "MAR", "--escalate", "--out", base / "early")
    seen.overtaken = answer("MAR-D1", "rest.xlsx", ANSWERS, "--on", "2026-04-20")
    seen.overtaken_sent = command(workspace, "track", "acme", "MAR-D1-E1", "sent")
    acme.call("c-real", 3996, 2000, "+14155550104", file="_late")
    seen.answered = stage()
    [(lapsed,)] = company.query("select claim_id from fct_dispute_claims where error_id is null")
    seen.lapsed = do("explain", f"MAR-D1/{lapsed}")

    seen.new_pack = command(workspace, "dispute", "acme", "MAR", "--out", base / "none")
    seen.written = do("dispute", "acme", "MAR", "--escalate", "--out", base / "MAR-D1-E1")
    do("dispute", "zebra", "MAR", "--escalate", "MAR-D1", "--out", base / "zebra-again")
    for vendor in ("acme", "zebra"):
        do("track", vendor, "MAR-D1-E1", "sent")
    april = {"start": "2026-04-01", "end": "2026-04-30", "issued_on": "2026-05-05", "file": "_april"}
    acme.ordinary_calls(start=datetime(2026, 4, 10, 12), count=10, every=1800, tag="a", file="_april")
    acme.invoice("APR", "0.57", **april)
    acme.invoice("APR", "-1.00", line_type="credit", description="Your claim MAR-D1", **april)
    seen.escalated = stage()
    seen.twice = command(workspace, "dispute", "acme", "MAR", "--escalate", "--out", base / "none")
    seen.old_file = command(workspace, "track", "acme", "MAR-D1-E1", "answered", "--file", base / "rest.xlsx")

    answer("MAR-D1-E1", "second.xlsx", SECOND_ANSWERS, "--on", "2026-05-20")
    may = {"start": "2026-05-01", "end": "2026-05-31", "issued_on": "2026-06-05", "file": "_may"}
    acme.invoice("MAY", "-3.70", line_type="credit", description="Settles MAR-D1-E1", **may)
    zebra.invoice("MAY", "-3.37", line_type="credit", description="Goodwill", **may)
    seen.credited = stage()
    seen.facts = facts(company.root)
    return seen


def test_unanswered_claims_stay_outstanding(story):
    assert story.half_answered.status == {"acme": "part_answered", "zebra": "rejected"}
    assert story.half_answered.totals == amounts("7.204 0 0 3 4.204 0 0")
    assert "has not answered" in story.half_answered.explained


def test_the_answers_give_the_totals_and_the_denials_by_reason(story):
    assert story.answered.status["acme"] == "accepted"
    assert story.answered.totals == amounts("7.204 0 0 5.704 1.5 0 0")
    assert story.answered.denials == {"=Our switch show": amounts("3 0 0"), "Ring time is bil": amounts("2.704 0 0")}
    for words in ("accepted 0.50 and denied 0.70", "Ring time is billable", "rest.xlsx", "--escalate MAR-D1"):
        assert words in story.answered.explained
    assert "no longer exists" in story.lapsed and "The vendor denied it" in story.lapsed


def test_a_draft_that_an_answer_overtook_cannot_be_sent(story):
    assert "The draft MAR-D1-E1 is older than this answer" in story.overtaken
    assert story.overtaken_sent[0] == 2


def test_an_escalation_restates_only_what_was_denied_and_still_stands(story):
    pack = story.base / "MAR-D1-E1"
    calls = sheet(pack, "Calls")
    shown = [
        (row["Your record id"], row["Claimed"], row["Accepted before"], row["You denied it because"]) for row in calls
    ]
    assert shown == [
        ("phantom", 3, 0, "=Our switch shows it  for [withheld]"),
        ("padded", 0.7, 0.5, "Ring time is billable."),
    ]
    assert calls[1]["Arithmetic"].endswith("Billed 1.80 - 0.60 = 1.20. Less 0.50 that you accepted.")
    assert (calls[1]["Our call id"], calls[1]["Your decision"]) == (None, None)
    assert "Left out: 2.00 USD was denied" in story.written
    letter = " ".join((pack / "MAR-D1-E1-letter.txt").read_text().split())
    assert "Please credit 3.70 USD and quote MAR-D1-E1" in letter and "Ring time is billable. (1 item, 0.70)" in letter
    assert "maple" not in everything_in(pack).lower()
    assert {cell.data_type for each in workbook(pack) for row in each for cell in row} <= {"s", "n", "d"}


def test_our_own_note_on_a_rejection_stays_with_us(story):
    [line] = sheet(story.base / "zebra-again", "Invoice lines")
    assert (line["Claimed"], line["You denied it because"]) == (3.37, "The claim was rejected as a whole")
    assert "stalling" not in everything_in(story.base / "zebra-again")


def test_escalated_money_is_claimed_once_and_is_not_overdue(story):
    assert story.escalated.status == {"acme": "escalated", "zebra": "escalated"}
    assert story.escalated.totals == amounts("7.204 0 1 2.004 4.2 3.7 .5")
    assert story.escalated.denials["Ring time is bil"] == amounts("2.004 .7 0")
    assert [status for status, _ in (story.new_pack, story.twice, story.old_file)] == [2, 2, 2]
    assert "add --escalate" in story.new_pack[1] and "answers the pack MAR-D1, and not MAR-D1-E1" in story.old_file[1]


def test_a_credit_settles_it(story):
    assert story.credited.status == {"acme": "credited", "zebra": "credited"}
    assert story.credited.totals == amounts("7.204 0 4.7 2.504 0 0 0")
    assert story.credited.denials == {
        "=Our switch show": amounts("0 0 3"),
        "Ring time is bil": amounts("2.004 0 0"),
        "Final": amounts(".5 0 .2"),
    }
    assert command(story.workspace, "verify")[0] == 0


@pytest.fixture
def copy(story, tmp_path):
    return Workspace(shutil.copytree(story.workspace.root, tmp_path / "copy", ignore=shutil.ignore_patterns("scratch")))


@pytest.mark.parametrize(
    "pattern", ["MAR-D1-*/answers/*rest.xlsx", "*E1-*/answers/*", "*E1-*/*.xlsx", "*E1-*/claims.txt"]
)
def test_verify_names_a_changed_answer_or_escalation(copy, pattern):
    zero(file := min((copy.store / "disputes").glob(pattern)))
    status, said = command(copy, "verify")
    assert status == 1 and f"{file.name} was changed" in said


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("update answered_claims set claims = (select max(claims) from answered_claims)", "in: claims_sha256"),
        ("update escalated_claims set claims = substr(claims, 9)", "in: claims_sha256"),
        ("update dispute_claims set claims = 'x'", "in: claims_sha256"),
        ("delete from answered_claims", "but not in the ledger"),
        ("update dispute_events set escalation_id = null where state = 'answered'", "in: escalation_id"),
    ],
)
def test_verify_names_a_change_in_the_ledger(copy, change, problem):
    with closing(sqlite3.connect(copy.ledger)) as ledger:
        ledger.executescript(change)
    status, said = command(copy, "verify")
    assert status == 1 and problem in said


def test_a_lost_ledger_and_spare_lose_no_dispute_or_answer(story, copy):
    copy.ledger.unlink()
    copy.spare_ledger.unlink()
    assert command(copy, "recover")[0] == command(copy, "verify")[0] == 0
    recovered = facts(copy.root)
    for mart in ("fct_disputes", "fct_dispute_claims", "fct_denials", "fct_recoveries", "fct_vendor_errors"):
        assert recovered[mart] == story.facts[mart]
