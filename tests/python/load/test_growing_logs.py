"""A log that is collected while it grows keeps one copy, from which every version can be had."""

import csv
import hashlib
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from company import query
from loading_dock import CDR_FEED, DYING_RUN, Dock, cdrs
from released import command

from reconciler.commands import run
from reconciler.ingest.load import intake
from reconciler.ledger import migrations, open_ledger
from reconciler.settings.file import read_settings

VERSIONS = [cdrs(range(10)), cdrs(range(20))[:-9], cdrs(range(30)), cdrs(range(40))]
GROWN = ["superseded", "superseded", "superseded", "loaded"]


@pytest.fixture
def grown(dock):
    for content in VERSIONS:
        dock.deliver("acme/cdr.csv", content)
    return dock


@pytest.fixture(autouse=True)
def in_a_folder(dock):
    dock.configure(cdrs=CDR_FEED | {"files": "**/cdr*"})


@pytest.fixture
def no_build(monkeypatch):
    monkeypatch.setattr(run, "run_workspace", lambda space: intake.take_in(space, read_settings(space), print) or 0)


def whole(dock):
    """The batches whose original is a file of its own."""
    return [batch for batch, original in dock.batches("batch_id, original") if (dock.root / original).exists()]


def spoil(dock, batch_id, at):
    original = dock.root / dock.batches("original")[batch_id - 1]
    original.chmod(0o600)
    with original.open("r+b") as file:
        file.seek(at)
        file.write(b"#")


def test_the_disk_holds_one_version_even_beside_files_that_never_change(dock):
    for step in range(1, 13):
        dock.put(f"cdr_{step}.csv", cdrs([5000 + step]))
        dock.deliver("cdr.csv", cdrs(range(100 * step)))
    delivered, kept = (
        sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        for folder in (dock.workspace.inbox, dock.workspace.originals)
    )
    assert delivered < kept < 1.05 * delivered
    assert dock.records() == [*range(1200), *range(5001, 5013)]
    stored = dock.ledger("select records_read from batches where load_id in (select load_id from raw_files)")
    assert sum(stored) == 1212 + 100  # its first version looked like any other file
    assert dock.command("verify") == 0


def test_a_corrected_or_rotated_version_stays_whole(grown):
    grown.deliver("acme/cdr.csv", cdrs(range(41), "0.02"))
    grown.deliver("acme/cdr.csv", cdrs(range(50, 99)))
    assert (whole(grown), grown.batches()[3:]) == ([4, 5, 6], ["superseded", "loaded", "loaded"])
    assert grown.command("verify") == 0


def test_verify_reads_the_last_version_once_for_all_the_others(grown, monkeypatch):
    opened, real = [], Path.open
    monkeypatch.setattr(Path, "open", lambda path, *how, **more: opened.append(path) or real(path, *how, **more))
    status, said = command(grown.workspace, "verify")
    assert status == 0 and "4 kept files" in said
    assert opened.count(grown.root / grown.batches("original")[-1]) == 2  # and once for itself


def test_verify_names_just_the_versions_that_damage_reaches(grown):
    spoil(grown, 4, at=len(VERSIONS[1]))
    status, said = command(grown.workspace, "verify")
    assert status == 1
    assert [batch for batch in (1, 2, 3, 4) if f"(batch {batch}," in said] == [3, 4]
    assert f"kept as the start of {grown.batches('original')[3]}, was changed" in said


@pytest.mark.parametrize("harm", ["other size", "no JSON", "a circle"])
def test_verify_names_a_version_whose_note_is_changed(grown, harm):
    (note,) = grown.workspace.originals.rglob("*_000001_*")
    text, (first, second, *_) = note.read_text(), grown.batches("original")
    note.chmod(0o600)
    changed = {"other size": text.replace(f": {len(VERSIONS[0])},", ": 70,"), "a circle": text.replace(second, first)}
    note.write_text(changed.get(harm, "{"))
    status, said = command(grown.workspace, "verify")
    assert status == 1 and "(batch 1," in said and "1 problem." in said


def test_a_damaged_original_is_left_for_verify_to_find(dock):
    dock.deliver("cdr.csv", VERSIONS[0])
    spoil(dock, 1, at=100)
    dock.deliver("cdr.csv", VERSIONS[2])
    assert (whole(dock), dock.batches(), dock.command("verify")) == ([1, 2], ["superseded", "loaded"], 1)


def test_nothing_is_folded_into_a_damaged_version(dock, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(intake, "fold_superseded", lambda *_: None)
        for content in VERSIONS[2:]:
            dock.deliver("cdr.csv", content)
    spoil(dock, 2, at=100)
    dock.take_in()
    assert whole(dock) == [1, 2]


def test_an_earlier_version_comes_back_and_is_folded_again(grown):
    assert grown.command("withdraw", 4, "--reason", "its end is wrong") == 0
    grown.take_in()
    assert (grown.records(), whole(grown), grown.command("verify")) == (list(range(30)), [3, 4], 0)
    original = grown.root / grown.batches("original")[2]
    assert (original.read_text(), original.stat().st_mode & 0o222) == (VERSIONS[2], 0)
    grown.deliver("acme/cdr.csv", cdrs(range(50)))
    assert (grown.records(), whole(grown), grown.command("verify")) == (list(range(50)), [4, 5], 0)


def test_any_version_can_be_written_out_by_its_hash(grown, tmp_path):
    for number, content in enumerate(VERSIONS):
        sha256 = hashlib.sha256(content.encode()).hexdigest()
        assert grown.command("original", sha256[:12].upper(), "--out", tmp_path / str(number)) == 0
        assert (tmp_path / str(number) / "cdr.csv").read_text() == content
    assert (whole(grown), grown.command("verify")) == ([4], 0)
    assert grown.command("original", 2, "--out", tmp_path / "0") == grown.command("original", "0" * 64) == 2
    spoil(grown, 4, at=100)
    assert grown.command("original", 2, "--out", tmp_path / "spoilt") == 1
    assert not (tmp_path / "spoilt").exists()


def test_a_version_does_not_come_back_from_damaged_bytes(grown):
    spoil(grown, 4, at=100)
    status, said = command(grown.workspace, "retry", 1)
    assert status == 3 and "missing or damaged" in said
    assert whole(grown) == [4]


def test_mended_settings_read_only_the_last_of_the_versions_that_failed(dock):
    for content in VERSIONS:
        dock.deliver("cdr.csv", content.replace("callee", "b_party"))
    dock.configure(cdrs=CDR_FEED | {"columns": {"callee": "b_party"}})
    dock.take_in()
    assert dock.batches("status, records_read") == [("superseded", 0)] * 3 + [("loaded", 40)]


@pytest.mark.parametrize("lost", ["ledger.sqlite", "*ledger.sqlite", "*.*"])
def test_every_version_is_recovered(grown, lost, no_build):
    batches = grown.batches("batch_id, file, sha256, size_bytes, original, status")
    for file in grown.workspace.store.glob(lost):
        file.unlink()
    assert grown.command("recover") == grown.command("verify") == 0
    assert grown.batches("batch_id, file, sha256, size_bytes, original, status") == batches
    assert (grown.records(), whole(grown)) == (list(range(40)), [4])
    assert grown.command("withdraw", 4, "--reason", "its end is wrong") == 0
    grown.take_in()
    assert grown.records() == list(range(30))


def test_an_old_ledger_is_recovered_though_the_version_that_it_counts_is_folded(dock, no_build):
    dock.deliver("cdr.csv", VERSIONS[0])
    backup = dock.workspace.ledger.read_bytes()
    for content in VERSIONS[1:]:
        dock.deliver("cdr.csv", content)
    dock.workspace.ledger.write_bytes(backup)
    dock.workspace.spare_ledger.unlink()
    assert dock.command("recover") == dock.command("verify") == 0
    assert (dock.batches(), dock.records(), whole(dock)) == (GROWN, list(range(40)), [4])


def test_a_kill_at_any_step_of_folding_loses_no_version(dock, tmp_path, monkeypatch):
    def killed_at(fatal_write):
        copy = Dock(tmp_path / str(fatal_write))
        shutil.copytree(dock.root, copy.root, dirs_exist_ok=True)
        return copy, subprocess.run([sys.executable, "-c", DYING_RUN, copy.root, str(fatal_write)], capture_output=True)

    dock.deliver("cdr.csv", VERSIONS[0])
    dock.deliver("cdr.csv", VERSIONS[2])
    monkeypatch.setattr(intake, "fold_superseded", lambda *_: None)
    dock.deliver("cdr.csv", VERSIONS[3])
    shutil.rmtree(dock.workspace.inbox)
    monkeypatch.undo()
    states = set()
    for fatal_write in range(1, int(killed_at(0)[1].stdout.split()[-1]) + 1):
        killed, result = killed_at(fatal_write)
        assert (result.returncode, killed.command("verify")) == (-signal.SIGKILL, 0)
        states.add(len(list(killed.workspace.originals.rglob("*_000002_*"))))
        killed.take_in()
        assert (whole(killed), killed.command("verify")) == ([3], 0)
        assert not list(killed.workspace.originals.rglob(".partial"))
    assert states == {1, 2}  # one kill fell between writing the note and removing the file


def test_a_bundle_an_archive_and_a_restore(dock, tmp_path):
    """The marts still cite the first version when the second comes, and the log grows on while March is away."""
    feeds = {"cdrs": CDR_FEED, "rates": {"kind": "rate_deck", "vendor": "acme", "files": "deck*"}}
    dock.configure(**feeds)
    dock.put("deck.csv", "prefix,rate\n1,0.01\n")
    march, april, may = [14_400, 14_401, 14_402], [60_000, 60_001], [90_000, 90_001, 90_002]
    dock.put("cdr.csv", cited := cdrs(march[:1]))
    assert dock.command("run") == 0
    dock.deliver("cdr.csv", cdrs(march))

    period = "--from", "2026-03-01", "--to", "2026-03-31"
    assert dock.command("lookup", "2125550100", *period, "--bundle", tmp_path / "bundle") == 0
    with (tmp_path / "bundle/records.csv").open() as index:
        assert {row["file_sha256"] for row in csv.DictReader(index)} == {hashlib.sha256(cited.encode()).hexdigest()}
    assert whole(dock) == [2, 3]

    dock.put("cdr_april.csv", cdrs(april))
    assert dock.command("run") == dock.command("archive", "2026-03", "--to", tmp_path / "vault") == 0
    assert (whole(dock), dock.command("verify")) == ([2, 4], 0)
    status, said = command(dock.workspace, "retry", 1)
    assert status == 2 and "reconciler restore" in said
    for count in (1, 2):
        dock.deliver("cdr.csv", cdrs(march + may[:count]))
    assert dock.command("run") == 0
    listed = (
        "select vendor_record_id, vendor_line from fct_call_reconciliation where vendor_file = 'cdr.csv' order by 1"
    )
    assert query(dock.root, listed) == [("r90000", 5), ("r90001", 6)]
    assert dock.command("restore", "2026-03") == dock.command("verify") == 0
    of_log = dock.ledger("select status, records_read from batches where file = 'cdr.csv' order by batch_id")
    assert of_log == [("superseded", 1), ("loaded", 3), ("superseded", 1), ("loaded", 2)]
    assert len(query(dock.root, listed)) == 5
    dock.deliver("cdr.csv", cdrs(march + may))
    assert (dock.records(), whole(dock)) == (march + april + may, [2, 4, 7])


def test_versions_that_format_1_kept_whole_are_folded(dock, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(intake, "fold_superseded", lambda *_: None)
        for content in VERSIONS:
            dock.deliver("cdr.csv", content)
    with open_ledger(dock.workspace) as ledger:
        ledger.execute("drop table local_batches_to_fold")
        ledger.executescript((Path(migrations.__file__).parent / "002_folding.sql").read_text())
    dock.take_in()
    assert (whole(dock), dock.command("verify")) == ([4], 0)
