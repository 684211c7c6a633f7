"""A lost ledger, lost raw files and damaged originals."""

import shutil
from contextlib import suppress

import pytest
from loading_dock import CDR_FEED, cdrs
from released import command, format_1, zero

from reconciler.commands import run
from reconciler.errors import ReconcilerError
from reconciler.ingest.load.intake import take_in
from reconciler.ledger import open_ledger
from reconciler.settings.file import read_settings

RECORDS = [1, 2, 3, 4, 2000]


@pytest.fixture(autouse=True)
def no_build(monkeypatch):
    monkeypatch.setattr(run, "run_workspace", lambda space: take_in(space, read_settings(space), print) or 0)


@pytest.fixture
def used(dock):
    """A file that grew, a copy and a withdrawn file. `old_ledger` knows only the first two files."""
    dock.configure(cdrs=CDR_FEED | {"files": "acme/**/cdr*"})
    dock.put("acme/cdr_1.csv", cdrs([1]))
    dock.deliver("acme/cdr_2.csv", cdrs([2, 2000]))
    dock.old_ledger = dock.workspace.ledger.read_bytes()
    dock.put("acme/cdr_1.csv", cdrs([1, 3]))
    dock.put("acme/cdr_copy.csv", cdrs([2, 2000]))
    dock.put("acme/late/cdr é.csv", cdrs([4]))
    dock.deliver("acme/cdr_wrong.csv", cdrs([9]))
    assert dock.command("withdraw", 5, "--reason", "another customer's") == 0
    assert dock.records() == RECORDS
    return dock


def files_in(*folders):
    return {file for folder in folders for file in folder.rglob("*") if file.is_file()}


LOSSES = {
    "deleted": lambda dock: dock.workspace.ledger.unlink(),
    "emptied": lambda dock: dock.workspace.ledger.write_bytes(b""),
    "zeroed": lambda dock: zero(dock.workspace.ledger),
    "cut": lambda dock: dock.workspace.ledger.write_bytes(dock.workspace.ledger.read_bytes()[:20_000]),
    "an old backup": lambda dock: dock.workspace.ledger.write_bytes(dock.old_ledger),
}


@pytest.mark.parametrize("has_spare", [True, False])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_ledger_is_refused_and_recovered(used, loss, has_spare):
    workspace, batches = used.workspace, used.batches("batch_id, file, sha256, original, status")
    shutil.rmtree(workspace.inbox)
    LOSSES[loss](used)
    if not has_spare:
        workspace.spare_ledger.unlink()
    kept = files_in(workspace.raw, workspace.originals)
    with pytest.raises(ReconcilerError, match="reconciler recover"):
        used.take_in()
    assert files_in(workspace.raw, workspace.originals) == kept
    assert used.command("recover") == 0
    assert (used.batches("batch_id, file, sha256, original, status"), used.records()) == (batches, RECORDS)
    assert used.command("verify") == 0


def test_the_originals_alone_are_enough(used):
    batches = used.batches("batch_id, file, sha256, original")
    shutil.rmtree(used.workspace.store)
    (used.workspace.inbox / "acme/cdr_2.csv").unlink()
    assert used.command("recover") == used.command("verify") == 0
    assert (used.batches("batch_id, file, sha256, original"), used.records()) == (batches, sorted([*RECORDS, 9]))


def test_a_damaged_original_is_not_recovered_as_if_it_were_whole(used):
    cut(used, 2)
    shutil.rmtree(used.workspace.store)
    shutil.rmtree(used.workspace.inbox)
    used.command("recover")
    assert "is missing or damaged" in used.batches("reason")[1]


@pytest.mark.parametrize("has_log", [True, False])
def test_archived_originals_are_recovered_too(tmp_path, has_log):
    workspace = format_1(tmp_path / "bills")
    shutil.rmtree(workspace.inbox)
    workspace.ledger.unlink() if has_log else shutil.rmtree(workspace.store)
    status, said = command(workspace, "recover")
    assert status == 0 and "no usable copy" in said and ("audit log is lost" in said) != has_log
    with open_ledger(workspace) as ledger:
        assert ledger.execute("select count(*) from disputes").fetchone()[0] == has_log
        statuses = [status for (status,) in ledger.execute("select status from batches order by batch_id")]
    assert statuses == ["loaded"] * 10 + ["withdrawn" if has_log else "loaded"]
    assert command(workspace, "verify")[0] == 0


def test_recovering_a_sound_workspace_changes_nothing(used):
    used.take_in()
    before = used.batches("*")
    assert used.command("recover") == 0
    assert used.batches("*") == before and not list(used.workspace.store.glob("set-aside*"))


def test_a_damaged_ledger_never_replaces_the_spare(used):
    [page] = used.ledger("select rootpage from sqlite_master where name = 'batch_decisions'")
    spare = used.workspace.spare_ledger.read_bytes()
    with used.workspace.ledger.open("r+b") as ledger:
        ledger.seek((page - 1) * 4096)
        ledger.write(bytes(4096))
    with suppress(ReconcilerError):
        used.take_in()
    assert used.workspace.spare_ledger.read_bytes() == spare
    assert used.command("recover") == used.command("verify") == 0


@pytest.mark.parametrize("harm", [zero, lambda file: file.unlink(), lambda file: shutil.rmtree(file.parents[3])])
def test_lost_or_zeroed_raw_files_are_read_again(used, harm):
    used.deliver("acme/cdr_bad.csv", cdrs([5]) + "r6,1,2,soon,60,0.01\n")
    rows = used.rows("*"), used.rows("*", "rejected")
    harm(min((used.workspace.raw / "vendor_cdr").rglob("*.parquet")))
    used.take_in()
    assert (used.rows("*"), used.rows("*", "rejected")) == rows
    assert "lost or damaged" in used.said[-1]


def test_raw_files_that_an_archived_batch_rests_on_ask_for_its_cycle(used):
    with open_ledger(used.workspace) as ledger, ledger:
        ledger.execute("insert into archived_days values ('2026-03-02', '2026-03', 'closed')")
    shutil.rmtree(used.workspace.raw)
    with pytest.raises(ReconcilerError, match=r"reconciler restore .* 2026-03"):
        used.take_in()


def cut(dock, batch_id):
    original = dock.root / dock.batches("original")[batch_id - 1]
    original.chmod(0o600)
    original.write_text("".join(original.read_text().splitlines(True)[:2]))
    return original.name


@pytest.mark.parametrize("cause", ["a retry", "the retry of a batch loaded with it", "settings", "lost raw files"])
def test_rows_are_not_dropped_for_a_damaged_original(dock, cause):
    dock.put("cdr_1.csv", cdrs(range(40)))
    dock.deliver("cdr_2.csv", cdrs([40]))
    name = cut(dock, 1)
    if "retry" in cause:
        status, said = command(dock.workspace, "retry", 1 if cause == "a retry" else 2)
        assert status == 1 and name in said
    else:
        if cause == "settings":
            dock.configure(cdrs=CDR_FEED | {"timezone": "Asia/Tokyo"})
        else:
            shutil.rmtree(dock.workspace.raw)
        with pytest.raises(ReconcilerError, match=name):
            dock.take_in()
    assert dock.batches("status, records_read") == [("loaded", 40), ("loaded", 1)]
    assert cause == "lost raw files" or dock.records() == list(range(41))
    assert dock.command("withdraw", 1, "--reason", "its original is damaged") == 0
    dock.take_in()
    assert dock.records() == [40]
