"""`dbt build` from the checkout, with no wrapper. This is also where dbt's unit tests run."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from company import facts, small_company

from reconciler.build.project import INSTALLED
from reconciler.outputs.report.facts import QUERIES

BAD_ROW = ("acme/vendor_cdr_bad.csv", "callee,connected_at,charge\n6175550111,2026-03-10 22:00:07,0\n1,x,1\n")


@pytest.fixture(scope="module")
def dbt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dbt")
    company = small_company(folder / "workspace")
    company.write()
    company.put(*BAD_ROW)

    def run(*words):
        paths = {"RECONCILER_WORKSPACE": company.root, "DBT_TARGET_PATH": folder / "target", "DBT_LOG_PATH": folder}
        command = [sys.executable, "-c", "from dbt.cli.main import cli; cli()", *words]
        ended = subprocess.run(command, cwd=INSTALLED, env=os.environ | paths, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stdout[-6000:]
        return ended.stdout

    run.said, run.folder = run("build"), folder
    run.company, run.published = company, facts(company.root)
    run.results = json.loads((folder / "target/run_results.json").read_text())["results"]
    run.nodes = json.loads((folder / "target/manifest.json").read_text())["nodes"].values()
    return run


def test_it_loads_builds_and_publishes(dbt):
    claims = (
        "select vendor_record_id, error_type from fct_vendor_errors where vendor = 'acme' and row_key > 0 order by 1"
    )
    assert dbt.company.query(claims) == [("redial0_again", "duplicate_charge"), ("redial3", "duration_overbilled")]


def test_the_unit_tests_ran(dbt):
    assert Counter(result["unique_id"].split(".")[0] for result in dbt.results)["unit_test"] > 0


def test_every_model_has_a_description_and_every_mart_a_tested_grain(dbt):
    tests = [node for node in dbt.nodes if node.get("test_metadata", {}).get("name") in ("grain", "unique_key")]
    models = [node for node in dbt.nodes if node["resource_type"] == "model"]
    assert [model["name"] for model in models if not model["description"]] == []
    marts = {model["unique_id"] for model in models if model["schema"] == "main"}
    assert marts - {test["attached_node"] for test in tests} == set()


def test_reconciler_run_makes_the_same_marts_with_the_same_types(dbt, tmp_path):
    other = small_company(tmp_path)
    other.put(*BAD_ROW)
    assert other.run() == 3
    types = "select table_name, column_index, column_name, data_type from duckdb_columns() where not internal"
    assert (facts(other.root), sorted(other.query(types))) == (dbt.published, sorted(dbt.company.query(types)))


def test_it_warns_of_a_refused_row(dbt):
    assert "vendor_cdr_bad.csv" in dbt.said.partition("Published")[2]


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    """What `dbt docs generate` writes with no workspace. It also compiles the analyses."""
    folder = tmp_path_factory.mktemp("docs")
    command = [Path(sys.executable).with_name("dbt"), "docs", "generate", "--project-dir", INSTALLED]
    command += ["--profiles-dir", INSTALLED, "--target-path", folder / "docs", "--log-path", folder / "logs"]
    environment = {name: value for name, value in os.environ.items() if name != "RECONCILER_WORKSPACE"}
    made = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert made.returncode == 0, made.stdout
    return folder / "docs"


def test_dbt_docs_describe_every_published_column_and_who_reads_it(dbt, docs):
    manifest = json.loads((docs / "manifest.json").read_bytes())
    marts = {name for (name,) in dbt.company.query("show tables")}
    for mart in marts:
        node = manifest["nodes"][f"model.reconciler.{mart}"]
        described = {name for name, column in node["columns"].items() if column["description"] and column["data_type"]}
        assert node["description"] and described == {name for name, *_ in dbt.company.query(f"describe {mart}")}, mart

    overview = manifest["docs"]["doc.reconciler.__overview__"]["block_contents"]
    assert set(re.findall(r"model\.reconciler\.(\w+)", overview)) <= marts
    queries = [*QUERIES.glob("*.sql"), QUERIES.parents[1] / "cents.sql"]
    read_by_report = marts & {word for query in queries for word in re.findall(r"\w+", query.read_text())}
    assert {ref["name"] for ref in manifest["exposures"]["exposure.reconciler.report"]["refs"]} == read_by_report


def test_the_compiled_analyses_run_on_the_published_marts(dbt, docs):
    files = list((docs / "compiled/reconciler/analyses").glob("*.sql"))
    assert len(files) == len(list((INSTALLED / "analyses").glob("*.sql")))
    assert sum(len(dbt.company.query(file.read_text())) for file in files) > 0


def test_with_nothing_new_a_model_shows_its_real_rows(dbt):
    shown = dbt("show", "--select", "stg_own_calls", "--limit", "-1", "--output", "json", "--quiet")
    assert len(json.loads(shown[shown.index("{") :])["show"]) == 156


def test_sources_have_freshness(dbt):
    assert dbt("source", "freshness").count("PASS freshness") == 3


def test_every_published_column_has_its_description(dbt):
    bare = "from duckdb_columns() where not internal and schema_name = 'main' and comment is null"
    assert dbt.company.query(f"select table_name, column_name {bare}") == []


@pytest.mark.parametrize(
    "words",
    [["--empty", "--exclude-resource-type", "unit_test"], ["--full-refresh", "--select", "+stg_vendor_records"]],
)
def test_an_empty_or_partial_build_publishes_and_destroys_nothing(dbt, words):
    dbt.company.put(
        "acme/vendor_cdr_late.csv", "record_id,callee,connected_at,charge\nlate,6175550111,2026-03-10 22:00:07,1\n"
    )
    assert "Not published" in dbt("build", *words)
    assert facts(dbt.company.root) == dbt.published
