"""A workspace of each released format is opened. That of format 1 also loses files, and gets its cycle back."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import duckdb
import pytest
from company import facts, query
from pydantic import create_model
from released import command, format_1, format_2, zero

from reconciler import checksums
from reconciler.archive import cycles
from reconciler.archive.moving import remove_working_copies
from reconciler.build import outdated
from reconciler.build.manifest import Manifest
from reconciler.build.upkeep import check_store
from reconciler.errors import ReconcilerError
from reconciler.ledger import migrations, open_ledger
from reconciler.ledger.archived import archived_cycles
from reconciler.ledger.files import note_checksums
from reconciler.outputs.export.difference import write_difference
from reconciler.outputs.export.handover import Exporter
from reconciler.outputs.marts import open_marts
from reconciler.settings.file import read_settings
from reconciler.settings.vendors import Terms, Vendor
from reconciler.workspace import Workspace


@pytest.fixture
def stored(tmp_path):
    return format_1(tmp_path / "bills")


def tables(workspace):
    with closing(sqlite3.connect(workspace.ledger)) as ledger:
        return sorted(ledger.execute("select name, sql from sqlite_master")), migrations.format_of(ledger)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    base, seen = tmp_path_factory.mktemp("upgrade"), SimpleNamespace()
    workspace = format_1(base / "it's [mine]")
    # Its raw file is read together with the old one of that day, and repeats it.
    stored_file = workspace.inbox / "acme/vendor_cdr_30.csv"
    stored_file.with_stem("vendor_cdr_again").write_text(stored_file.read_text() + "\n")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"DBT_TARGET": "prod", "DBT_RESOURCE_TYPES": "seed", "DBT_ENGINE_EMPTY": "true"}.items():
            patch.setenv(name, value)
        seen.first_run = command(workspace, "run")
    seen.upgraded = Workspace(shutil.copytree(workspace.root, base / "upgraded"))
    seen.at_first = facts(workspace.root)

    shutil.rmtree(workspace.inbox)
    workspace.ledger.unlink()
    for kind in ("invoice", "rate_deck"):
        shutil.rmtree(workspace.raw / kind)
    zero(workspace.built / Manifest.read(workspace).parts["match"][0].files["int_calls_priced"][0])
    seen.without_ledger = command(workspace, "run")
    seen.recovered = command(workspace, "recover"), facts(workspace.root), command(workspace, "verify")

    seen.out = base / "out"
    seen.later = [command(workspace, "export", "--out", seen.out, "--again", 1)]
    shutil.rmtree(workspace.store / "frozen")
    seen.without_totals = command(workspace, "run")
    seen.later.append(command(workspace, "restore", "2026-03"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checksums, "sha256_of", None)
        seen.idle_run = command(workspace, "run")
    seen.later.append(command(workspace, "export", "--out", seen.out))
    seen.workspace = workspace
    return seen


@pytest.fixture
def upgraded(story, tmp_path):
    """A copy to change, whose March is archived."""
    return Workspace(shutil.copytree(story.upgraded.root, tmp_path / "copy"))


def test_format_1_opens_whole_whatever_is_set_for_other_dbt_projects(story):
    status, said = story.first_run
    assert status == 0 and "keeps its old results" not in said
    with open_marts(story.upgraded) as marts:

        def query(sql):
            return marts.sql(sql).fetchall()

        assert query("select count(*) from fct_duplicate_records") == [(5,)]
        errors = "select vendor_record_id, decision, claimed_amount from fct_vendor_errors where invoice_id = 'March'"
        assert query(f"{errors} and row_key is not null order by 1") == [
            ("padded0", "released", Decimal("0.096")),
            ("padded1", "released", Decimal("0.096")),
            ("phantom0", "dismissed", 0),
            ("phantom1", "released", Decimal("0.06")),
        ]
        assert query("select sum(vendor_records), sum(pairs) from fct_vendor_days") == [(20, 16)]
        assert query("select dispute_id, status from fct_disputes") == [("March-D1", "accepted")]
        assert query("select distinct billing_cycle from fct_cycle_figures where is_closed") == [(date(2026, 3, 1),)]
        assert query("from fct_cycle_adjustments") == []
    assert command(story.upgraded, "verify")[0] == 0


CLAIMS = "select vendor_record_id, error_id, error_type, amount, decision, claimed_amount from fct_vendor_errors"
STANDING = (
    "select dispute_id, status, claimed_amount from fct_disputes",
    "select sum(vendor_records), sum(pairs), sum(billed_amount), sum(expected_amount) from fct_vendor_days",
    "select vendor, billing_cycle from fct_closings",
)


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    """What its marts held as the release left them, after the first run, and with March restored."""
    workspace, seen = format_2(tmp_path_factory.mktemp("second") / "bills"), SimpleNamespace()

    def standing():
        claims = {name: tuple(claim) for name, *claim in query(workspace.root, CLAIMS)}
        return claims, [query(workspace.root, sql) for sql in STANDING]

    seen.first_run = command(workspace, "run")
    seen.upgraded, seen.verified = standing(), command(workspace, "verify")
    seen.statuses = dict(query(workspace.root, "select vendor_record_id, claim_status from fct_vendor_errors"))
    seen.adjustments = query(workspace.root, "from fct_cycle_adjustments")
    seen.restore, seen.restored = command(workspace, "restore", "2026-03"), standing()
    return seen


def test_format_2_opens_whole_with_its_decisions_and_error_ids(second):
    status, said = second.first_run
    assert (status, second.verified[0], "keeps its old results" in said) == (0, 0, False), said
    claims, (disputes, totals, closings) = second.upgraded
    padded, phantom = Decimal("0.096"), Decimal("0.06")
    # A claim that was sent before claims needed proof counts as released.
    assert claims == {
        "padded0": ("491d9f3ba458ea09", "duration_overbilled", padded, "released", padded),
        "padded1": ("fa0539678c975032", "duration_overbilled", padded, "released", padded),
        "phantom0": ("3be2fe40ed640b53", "phantom_call", phantom, "dismissed", 0),
        "phantom1": ("c71ef78a32daf1d7", "phantom_call", phantom, "released", phantom),
        "padded30": ("3dc7d015e28b5663", "duration_overbilled", padded, None, 0),
        "padded31": ("b1b210380e8ae197", "duration_overbilled", padded, None, 0),
        "phantom30": ("58f97e1039a6fdc6", "phantom_call", phantom, None, 0),
        "phantom31": ("05d629fbe72fb67d", "phantom_call", phantom, None, 0),
        "unlogged": ("78db54fe990cf098", "phantom_call", Decimal("0.12"), "released", 0),
    }
    assert {second.statuses[name] for name in ("padded0", "padded1", "phantom1", "unlogged")} == {"claimable"}
    assert disputes == [("March-D1", "sent", Decimal("0.252"))]
    assert totals == [(21, 16, Decimal("1.296"), Decimal("0.552"))]
    assert (closings, second.adjustments) == ([("acme", date(2026, 3, 1))], [])


def test_a_cycle_that_format_2_archived_comes_back_the_same(second):
    assert (second.restore[0], second.restored) == (0, second.upgraded)


@pytest.mark.parametrize(
    ("stated", "is_changed"),
    [
        ({"dispute_days": 90, "duration_tolerance_s": 1, "confirmed": {"logs": "2026-04-30"}}, False),
        ({"changes": [{"from": "2026-05-01", "increments": "1/1"}]}, False),
        ({"changes": [{"from": "2026-03-11", "increments": "1/1"}]}, True),
        ({"minimum_charge": "0.01"}, True),
        ({"new_term": 2}, True),
    ],
)
def test_only_a_stated_term_of_its_own_days_outdates_an_archived_cycle(tmp_path, monkeypatch, stated, is_changed):
    settings = read_settings(workspace := format_2(tmp_path))
    with open_ledger(workspace) as ledger:
        before = outdated.inputs_of(settings, ledger, archived_cycles(ledger))
        # As in a later release, which has one more setting.
        monkeypatch.setattr(outdated, "Terms", create_model("Terms", __base__=Terms, new_term=(int, 1)))
        later = create_model("Vendor", __base__=Vendor, new_term=(int, 1))
        settings.vendors["acme"] = later(increments="6/6", decimals=6, rounding="up", **stated)
        assert (outdated.inputs_of(settings, ledger, archived_cycles(ledger)) != before) == is_changed


def test_the_next_export_resends_nothing(story):
    assert [status for status, _ in story.later] == [0, 0, 0]
    manifest = json.loads((story.out / "export_000003/manifest.json").read_text())
    assert [batch["file"] for batch in manifest["batches"]] == ["acme/vendor_cdr_again.csv"]
    assert (manifest["records"], manifest["retractions"]) == (0, 0)


def test_a_lost_ledger_and_lost_or_zeroed_files_cost_nothing(story):
    for (status, said), way_out in ((story.without_ledger, "recover"), (story.without_totals, "restore")):
        assert status == 1 and f"reconciler {way_out}" in said
    (status, _), marts, (verified, _) = story.recovered
    assert (status, verified, marts) == (0, 0, story.at_first)


@pytest.mark.parametrize("pattern", ["marts.duckdb", "store/built/stg_own_calls/**/*.parquet"])
def test_a_zeroed_file_is_never_taken_for_published(upgraded, pattern):
    assert Manifest.read(upgraded).is_whole(upgraded)
    for file in upgraded.root.glob(pattern):
        zero(file)
    check_store(upgraded, full_refresh=False)
    assert not Manifest.read(upgraded).is_whole(upgraded)


def test_a_run_with_nothing_new_reads_no_stored_file(story):
    status, said = story.idle_run
    assert status == 0 and "Nothing new" in said


def look_up(workspace, *words):
    period = ("--from", "2026-03-10", "--to", "2026-03-11")
    status, said = command(workspace, "lookup", "4155550123", *period, "--format", "json", *words)
    assert status == 0, said
    return json.loads(said[said.index("{") :])


def test_a_look_up_searches_an_archived_cycle_as_if_it_were_live(story, upgraded, tmp_path):
    archived, live = look_up(upgraded, "--bundle", tmp_path / "bundle"), look_up(story.workspace)
    assert [call["own_record"]["call_id"] for call in archived["calls"]] == ["padded0", "padded1"]
    assert (archived["calls"], archived["gaps"]) == (live["calls"], live["gaps"])
    assert len(list((tmp_path / "bundle/records").iterdir())) == 4


def test_archived_days_that_cannot_be_read_are_gaps(upgraded):
    zero(next(upgraded.root.glob("archive/*/store/built/int_calls_priced/*/day=2026-03-10/*/*")))
    answer = look_up(upgraded)
    assert [call["own_record"]["call_id"] for call in answer["calls"]] == ["padded1"]
    assert [gap["from"][:10] for gap in answer["gaps"] if "damaged" in gap["reason"]] == ["2026-03-10"]
    shutil.rmtree(upgraded.root / "archive")
    answer = look_up(upgraded)
    assert answer["result"] == "no_data"
    assert any("reconciler restore" in gap["reason"] for gap in answer["gaps"])


def test_two_workspaces_archive_one_month_to_one_folder(story, tmp_path, monkeypatch):
    monkeypatch.setattr(cycles, "refuse_if_behind", lambda *_: None)
    export = "store/exports/export_000001/records_2026-03-10.parquet"
    both = [Workspace(shutil.copytree(story.workspace.root, tmp_path / name)) for name in ("first", "second")]
    for workspace in both:
        with open_ledger(workspace) as ledger:
            (file := workspace.root / export).unlink()
            file.write_text(workspace.root.name)
            with ledger:
                note_checksums(ledger, {export: checksums.checksum_of(file)})
            archivist = cycles.Archivist(workspace, read_settings(workspace), ledger, print)
            remove_working_copies(workspace, ledger, archivist.archive("2026-03", tmp_path / "cold"))
            assert not file.exists()
    assert sorted(folder.name for folder in (tmp_path / "cold").iterdir()) == ["2026-03", "2026-03.2"]
    moved = (tmp_path / "cold").rename(tmp_path / "moved")
    for workspace in both:
        with open_ledger(workspace) as ledger:
            cycles.Archivist(workspace, read_settings(workspace), ledger, print).restore("2026-03", moved)
        assert (workspace.root / export).read_text() == workspace.root.name


def test_another_workspace_leaves_an_interrupted_export_alone(story, tmp_path):
    both = [Workspace(shutil.copytree(story.workspace.root, tmp_path / name)) for name in ("first", "second")]
    out = tmp_path / "out"
    for workspace in both:
        with open_ledger(workspace) as ledger:
            with ledger:
                ledger.execute("delete from batch_steps where step = 'exported' and batch_id = 1")
            Exporter(workspace, ledger, None, None).prepare(out, "csv", print)
    for workspace in both:
        with open_ledger(workspace) as ledger:
            [(folder, manifest)] = Exporter(workspace, ledger, None, None).deliver()
        assert json.loads((folder / "manifest.json").read_text()) == manifest
        shutil.rmtree(folder)


def test_a_read_only_copy_is_verified_and_reported_on(upgraded, tmp_path):
    """The files that its marts were published with have gone since."""
    # Without this capability, root too is bound by a file's mode.
    modest = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    if modest and (not shutil.which("setpriv") or subprocess.run([*modest, "true"]).returncode):
        pytest.skip("root cannot give up its right to write here")

    def on_the_copy(name, *words):
        words = [*modest, sys.executable, "-m", "reconciler", name, upgraded.root, *words]
        ended = subprocess.run(words, capture_output=True, text=True)
        return ended.returncode, "read-only" in ended.stderr

    subprocess.run(["chmod", "-R", "a-w", upgraded.root], check=True)
    assert on_the_copy("verify") == (0, False)
    assert on_the_copy("report", "--out", tmp_path / "report") == (0, True)
    assert on_the_copy("lookup", "4155550123", "--from", "2026-04-09", "--to", "2026-04-09") == (1, True)
    subprocess.run(["chmod", "-R", "u+w", upgraded.root], check=True)


def test_commands_that_only_read_leave_format_1_as_it_is(stored, tmp_path):
    before = stored.ledger.read_bytes()
    assert command(stored, "verify")[0] == 0
    # It was published elsewhere, and a moved workspace of that release needs a run.
    look_ups = [("lookup", "3055550001", "--from", day, "--to", day) for day in ("2026-03-10", "2026-04-09")]
    for words in (*look_ups, ("parquet", "--out", tmp_path / "parquet"), ("report", "--out", tmp_path / "report")):
        status, said = command(stored, *words)
        assert status == 0 or "reconciler run" in said
    assert stored.ledger.read_bytes() == before


def test_a_migration_is_all_or_nothing_and_ends_with_a_new_workspaces_tables(stored, tmp_path, monkeypatch):
    before, new = tables(stored), Workspace(tmp_path)
    (broken := tmp_path / "broken.sql").write_text("-- a comment; with a semicolon\nselect * from nowhere;")
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "_STEPS", [*migrations._STEPS, (migrations.FORMAT_VERSION, False, broken)])
        with pytest.raises(ReconcilerError, match="nowhere"), open_ledger(stored):
            pass
    assert tables(stored) == before
    with open_ledger(stored), open_ledger(new):
        assert tables(stored) == tables(new) != before


def test_a_column_added_to_the_clean_records_resends_only_those_that_use_it(stored, tmp_path):
    earlier = stored.store / "exports/export_000001/records_2026-04-09.parquet"
    with duckdb.connect() as db:
        db.execute(f"""
            create table reasons (batch_id int, reason text);
            create table fct_call_records as
            select record_uid as row_key, if(record_id = 'd30-1', 0.5, null) as added, * exclude (record_uid, export_id)
            from '{earlier}'""")
        write_difference(db, date(2026, 4, 9), [earlier], 3, tmp_path)
        for kind in ("records", "retractions"):
            assert db.sql(f"select record_id from '{tmp_path}/{kind}_*.parquet'").fetchall() == [("d30-1",)]
