"""What the report says as an analyst works: a dismissal and a release, a run, a pack sent, and new files."""

import os
import re
import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace

import pytest
from company import query
from reports import FILES, amounts, assert_figures_add_up, listed, text_of, write

from reconciler.cli import main
from reconciler.outputs.marts import open_marts
from reconciler.outputs.report import wording
from reconciler.outputs.report.freshness import check_freshness
from reconciler.outputs.report.pages import ONE_FILE
from reconciler.workspace import Workspace

SENT, CREDITED = ("heron", "HERON-2026-11"), ("wren", "WREN-2026-11")


def changes(folder):
    workspace = Workspace.open(folder)
    with open_marts(workspace) as marts:
        return " ".join(check_freshness(workspace, marts).changes)


@contextmanager
def holding(file, content):
    """Puts the file back afterwards."""
    before = file.read_bytes() if file.exists() else None
    file.write_bytes(content)
    yield
    file.unlink() if before is None else file.write_bytes(before)


@pytest.fixture(scope="module")
def story(demo, first_deadline, tmp_path_factory):
    folder = shutil.copytree(demo.folder, tmp_path_factory.mktemp("decisions") / "workspace")
    story = SimpleNamespace(moved=changes(folder))

    def do(command, *words):
        assert main([command, str(folder), *map(str, words)]) == 0

    do("dismiss", "--vendor", "kestrel", "--reason", "Too small to pursue", "--by", "Ada")
    do("release", "--vendor", "plover", "--reason", "Checked on the switch", "--by", "Ada")
    story.decided = write(folder, first_deadline, "decided")
    do("run")
    story.built_at = datetime.now(UTC)
    story.run = write(folder, first_deadline, "run")

    settings, delivered = folder / "reconciler.yml", next((folder / "inbox" / "heron").glob("cdr_*"))
    os.utime(delivered)
    with holding(settings, settings.read_bytes() + b"# A comment\n"), holding(folder / "inbox" / "notes.txt", b"x"):
        story.harmless = changes(folder)
    with holding(delivered, b"other"), holding(delivered.with_name("cdr_late.csv"), b"new"):
        story.delivered = changes(folder)
    with holding(settings, settings.read_bytes().replace(b"decimals: 5", b"decimals: 4")):
        story.new_terms = changes(folder)
    with holding(settings, b"secret: ["):
        story.broken = changes(folder)

    do("dispute", *SENT, "--out", folder.parent / "pack")
    do("dispute", *CREDITED, "--out", folder.parent / "second")
    do("track", SENT[0], f"{SENT[1]}-D1", "sent")
    story.sent = write(folder, first_deadline, "sent")
    do("track", SENT[0], f"{SENT[1]}-D1", "rejected", "--reason", "No reason given")
    for state in ("sent", "accepted", "credited"):
        do("track", CREDITED[0], f"{CREDITED[1]}-D1", state)
    do("run")
    story.answered = write(folder, first_deadline, "answered")
    story.query = lambda *sql: query(folder, *sql)
    return story


def test_before_the_run_every_page_says_that_it_is_out_of_date(story, page):
    for file in FILES:
        page.goto((story.decided / file).as_uri())
        warning = text_of(page, "article > :first-child")
        assert warning.startswith("Out of date. These figures were built on")
        assert "decision to dismiss claims" in warning and "decision to release claims" in warning


def test_after_the_run_it_says_when_it_was_built(story, page):
    page.goto((story.run / "index.html").as_uri())
    assert page.locator(".stale").count() == 0
    assert any(wording.moment(story.built_at - timedelta(minutes=n)) in text_of(page, ".built") for n in (0, 1))


def test_a_dismissed_claim_is_neither_held_nor_claimed_nor_asked_about(story, page):
    [(finding, amount)] = story.query("select finding_id, amount from fct_findings where claim_status = 'dismissed'")
    [(released,)] = story.query("select sum(amount) from fct_vendor_errors where decision = 'released'")
    page.goto((story.decided / "index.html").as_uri())
    held_before = amounts(page, "#total-held b")["USD"]
    page.goto((story.run / "index.html").as_uri())
    assert amounts(page, "#total-held b")["USD"] == held_before - round(amount, 2) - round(released, 2)
    assert "heron" in text_of(page, "#questions") and "kestrel" not in text_of(page, "#questions")

    page.goto((story.run / "invoices.html").as_uri())
    page.locator(f"details:has(#finding-{finding}) summary").click()
    text = text_of(page, f"details:has(#finding-{finding})")
    assert "Dismissed by Ada" in text and "Too small to pursue" in text
    assert not any(word in text for word in ("Held", "held", "Proved", "Next step", "overcharge"))
    assert f"Dismissed: {round(amount, 2)}" in text_of(page, f"section:has(#finding-{finding}) .owed")
    assert_figures_add_up(page, story.run)


def test_a_released_claim_does_not_read_as_proved(story, page):
    [(finding,)] = story.query("select distinct finding_id from fct_vendor_errors where decision = 'released'")
    page.goto((story.run / "invoices.html").as_uri())
    text = page.locator(f"details:has(#finding-{finding})").text_content()
    assert "Released by Ada" in text and "Checked on the switch" in text and "Proved" not in text
    assert [row["standing"] for row in listed(story.run / "findings.csv") if row["finding_id"] == finding] == [
        "released"
    ]


def test_money_that_was_sent_is_not_shown_as_unsent(story, page):
    [(sent,)] = story.query("select round(claimed_amount, 2) from fct_recoveries where invoice_id = ?", SENT[1])
    page.goto((story.run / "index.html").as_uri())
    before = amounts(page, "#total-to_claim b")["USD"]
    page.goto((story.sent / "index.html").as_uri())
    assert f"{SENT[1]}-D1 with heron, for {sent} USD, was marked sent" in text_of(page, ".stale")
    assert amounts(page, "#total-to_claim b")["USD"] == before - sent
    assert amounts(page, "#step-sent_since")["USD"] == sent
    [row] = [row for row in listed(story.sent / "invoices.csv") if row["invoice_id"] == SENT[1]]
    assert (Decimal(row["to_claim"]), Decimal(row["sent_since"])) == (0, sent)
    assert_figures_add_up(page, story.sent)


def test_denied_and_credited_money_reads_so_everywhere_and_a_denial_can_be_escalated(story, page):
    claimed = dict(story.query("select vendor, round(claimed_amount, 2) from fct_disputes"))
    page.goto((story.answered / ONE_FILE).as_uri())
    totals = [amounts(page, f"#total-{topic} b")["USD"] for topic in ("claimed", "denied", "recovered")]
    assert totals == [sum(claimed.values()), claimed["heron"], claimed["wren"]]
    assert "reconciler dispute DIR heron HERON-2026-11 --escalate HERON-2026-11-D1" in text_of(page, "#disputes")
    assert page.locator("#disputes code").count() == 1
    for (_, invoice), state in ((SENT, "Denied"), (CREDITED, "Credited")):
        findings = page.locator(f".invoice:has(h2:has-text('{invoice}')) .finding summary:has(.proved)")
        assert findings.count() and all(state in text for text in findings.all_inner_texts())
    assert not re.search("(?i)claimable|no longer due", page.inner_text("main"))
    assert_figures_add_up(page, story.answered)


def test_new_files_and_settings_put_it_out_of_date_and_harmless_changes_do_not(story):
    assert story.harmless == ""
    assert story.delivered == "2 new or changed files arrived."
    assert story.new_terms.startswith("The settings were saved again")
    assert "cannot be read" in story.broken and "secret" not in story.broken
    assert "the workspace's location" in story.moved
