"""An analyst's own project with Reconciler as a package, and a checkout in which a pricing rule is edited."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import duckdb
import pytest
from company import Company, days_built, facts
from released import command

from reconciler.build.choice import own_project
from reconciler.build.project import INSTALLED, commit_of
from reconciler.cli import main
from reconciler.settings.file import read_settings
from reconciler.workspace import Workspace

BY_PLAN = """
{{ config(schema='sales') }}
select own_extra['plan'] as plan, vendor_extra['gateway'] as gateway, count(*) * {{ var('times') }} as calls
from {{ ref('fct_call_reconciliation') }} group by all"""

RATES_SEEN = """
{{ config(materialized='incremental') }}
select max(expected_amount) as highest from {{ ref('fct_call_reconciliation') }}"""
SNAPSHOT = """
snapshots:
  - name: vendor_history
    relation: ref('dim_vendors')
    config: {unique_key: vendor, strategy: check, check_cols: [dispute_days]}"""


def dbt(project, workspace, *words):
    environment = os.environ | {"RECONCILER_WORKSPACE": str(workspace)} if workspace else os.environ
    started = [sys.executable, "-c", "from dbt.cli.main import cli; cli()", *words]
    ended = subprocess.run(started, cwd=project, env=environment, capture_output=True, text=True)
    return ended.returncode, ended.stdout + ended.stderr


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    base = tmp_path_factory.mktemp("own")
    company, seen = Company(base / "workspace"), SimpleNamespace()
    acme = company.vendor("acme")
    acme.ordinary_calls(plan="gold", gateway="east")
    acme.call("dear", 60, 60, plan="gold")
    acme.record("dear", 63, 60, "0.09", gateway="east")
    acme.feed("call_log")["extra_columns"], acme.feed("vendor_cdr")["extra_columns"] = (
        {"plan": "plan"},
        {"gateway": "gateway"},
    )
    company.write()
    seen.company, seen.first = company, command(company, "run", "--json")

    assert main(["extend", str(base / "mine")]) == 0
    (base / "mine/models/by_plan.sql").write_text(BY_PLAN)
    (base / "mine/models/rates_seen.sql").write_text(RATES_SEEN)
    (base / "mine/snapshots").mkdir()
    (base / "mine/snapshots/vendor_history.yml").write_text(SNAPSHOT)
    with (base / "mine/dbt_project.yml").open("a") as file:
        file.write("vars: {times: 10}\n")
    company.settings["project"] = "../mine"
    with days_built() as seen.built_for_a_mart:
        assert company.run() == 0
    seen.mine = company.query("from main_sales.by_plan"), company.query("select claimable_amount from claims_by_cycle")

    company.settings["vendors"]["acme"]["dispute_days"] = 1
    assert company.run("--dry-run") == 0
    shutil.rmtree(company.root / "store/scratch")
    company.settings["vendors"]["acme"]["dispute_days"] = 60
    company.write()
    words = ("--exclude-resource-type", "unit_test", "--exclude", "tag:development", "--vars", "{times: 3}")
    status, said = dbt(base / "mine", company.root, "build", *words)
    assert status == 0, said[-3000:]
    seen.history = company.query("select dispute_days from vendor_history order by 1"), company.query("from rates_seen")
    seen.build = company.query("select project, vars, project_fingerprint is not null from fct_builds")

    company.settings["project"] = None
    company.write()
    seen.with_null = own_project(Workspace(company.root), read_settings(Workspace(company.root)))
    del company.settings["project"]
    company.write()
    seen.without_the_setting, seen.before = command(company, "run"), facts(company.root)

    seen.checkout = checkout = base / "checkout"
    for name in ("models", "macros", "seeds", "tests/data"):
        shutil.copytree(INSTALLED / name, checkout / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(INSTALLED / name, checkout)
    rates = checkout / "models/intermediate/1_tariffs/stg_rates.sql"
    rates.write_text(rates.read_text().replace("('connect_fee')", "('coalesce(connect_fee, 0.01)')"))
    company.settings["project"] = "../checkout"
    company.write()
    with days_built() as seen.built_for_a_price, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RECONCILER_SLICE_RECORDS", "5")  # too big for dbt to build at once
        seen.dry_run = command(company, "run", "--dry-run")
    return seen


def test_a_mart_in_another_schema_is_published_with_the_extra_columns(story):
    by_plan, claims = story.mine
    assert by_plan == [("gold", "east", 40)] and [str(amount) for (amount,) in claims] == ["0.03000000"]
    assert not any(story.built_for_a_mart.values())


def test_snapshots_and_incremental_models_outlast_the_scratch_folder_and_ignore_a_dry_run(story):
    versions, rows = story.history
    assert (versions, len(rows)) == ([(30,), (60,)], 2)


def test_a_build_records_its_project_and_vars(story):
    assert story.build == [(str(story.checkout.with_name("mine")), '{"times": 3}', True)]


def test_a_commit_is_that_of_a_project_in_git(tmp_path):
    def git(*words):
        words = ["git", "-C", tmp_path, "-c", "user.name=a", "-c", "user.email=a@example.com", *words]
        return subprocess.run(words, check=True, capture_output=True, text=True).stdout.strip()

    (tmp_path / "dbt_project.yml").write_text("name: mine")
    git("init")
    assert commit_of(tmp_path) is None
    git("add", ".")
    git("commit", "-m", "Start")
    assert commit_of(tmp_path) == git("rev-parse", "HEAD")
    (tmp_path / "dbt_project.yml").write_text("name: ours")
    assert commit_of(tmp_path) == git("rev-parse", "HEAD") + "-dirty"


def test_the_installed_project_does_not_silently_undo_it(story):
    status, said = story.without_the_setting
    assert status == 2 and "`project: " in said and "claims_by_cycle" in story.before
    assert story.with_null is None


def test_a_dry_run_shows_the_money_of_an_edit_and_publishes_nothing(story):
    status, said = story.dry_run
    [line] = [line.split() for line in said.splitlines() if line.startswith("acme") and "wrong_rate" in line]
    assert status == 0 and line[-4:-2] == ["0.02", "-0.01"]
    assert facts(story.company.root) == story.before


def test_an_edit_rebuilds_only_the_phases_that_depend_on_it(story):
    rebuilt = [phase for phase, days in story.built_for_a_price.items() if days]
    assert rebuilt == ["tariffs", "match", "summarise", "diagnose"]


def test_a_model_that_is_run_alone_has_its_real_rows_and_says_that_nothing_is_published(story):
    status, said = dbt(story.checkout, story.company.root, "run", "--select", "int_calls_to_match")
    with duckdb.connect(story.company.root / "store/scratch/work.duckdb", read_only=True) as work:
        assert work.sql("select count(*) from internal.int_calls_to_match").fetchall() == [(4,)]
    assert status == 0 and "Not published" in said


def test_a_mistake_in_the_settings_is_explained_by_dbt(story, tmp_path):
    (tmp_path / "reconciler.yml").write_text("vendros: {}")
    status, said = dbt(story.checkout, tmp_path, "build")
    assert status == 2 and "did you mean vendors" in said and "Traceback" not in said


def test_json_says_what_is_new(story):
    status, said = story.first
    summary = json.loads(said[said.index("{") :])
    [claim] = summary["new"]["claims"]
    assert (status, summary["published"], summary["loaded"]["records_loaded"]) == (0, True, 9)
    assert (claim["error_type"], claim["claimable_change"]) == ("wrong_rate", "0.03000000")


def test_a_copy_of_the_marts_alone_has_all_but_the_calls(story, tmp_path):
    hidden = (story.company.root / "store/built").rename(tmp_path / "built")
    unreadable = set()
    try:
        with duckdb.connect(shutil.copy(story.company.root / "marts.duckdb", tmp_path), read_only=True) as marts:
            for mart in (*story.before, "fct_builds"):
                try:
                    marts.sql(f"from {mart}").fetchall()
                except duckdb.IOException:
                    unreadable.add(mart)
    finally:
        hidden.rename(story.company.root / "store/built")
    assert unreadable == {"fct_call_reconciliation", "fct_call_records", "fct_rates"}
