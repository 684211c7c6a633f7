import json
import os
import subprocess
import sys

import duckdb
import load_postgresql
import pyarrow.parquet as pq
import pytest
from company import query
from databases import authority, postgresql, postgresql_server  # noqa: F401
from published import altered, copy_of
from servers import PASSWORD

from reconciler.checksums import sha256_of
from reconciler.cli import main
from reconciler.sql import literal


@pytest.fixture
def workspace(demo, tmp_path):
    return copy_of(demo, tmp_path / "it's a [workspace]")


def export(workspace, out, *marts):
    return main(["parquet", str(workspace), "--out", str(out), *(["--only", *marts] if marts else [])])


def names(folder):
    return sorted(file.name for file in folder.glob("[!.]*") if file.name != "manifest.json")


def test_every_mart_is_written_with_its_rows_and_types(demo, workspace, tmp_path):
    assert export(workspace, tmp_path / "out") == 0
    marts = [name for (name,) in demo.query("show tables")]
    assert names(tmp_path / "out") == sorted(f"{mart}.parquet" for mart in marts)
    with duckdb.connect(workspace / "marts.duckdb", read_only=True) as db:
        for mart in marts:
            written, published = db.read_parquet(str(tmp_path / "out" / f"{mart}.parquet")), db.sql(f"from {mart}")
            assert written.types == published.types, mart
            assert written.order("all").fetchall() == published.order("all").fetchall(), mart
    assert '"parquet"' in (workspace / "store" / "audit.jsonl").read_text()


def test_the_files_and_the_manifest_describe_the_columns_and_name_the_build(demo, workspace, tmp_path):
    assert export(workspace, tmp_path, "fct_call_records", "fct_accruals") == 0
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert [(manifest["build_id"],)] == demo.query("select build_id from fct_builds")
    for name, mart in manifest["marts"].items():
        described = "select column_name, comment from duckdb_columns() where table_name = ? order by column_index"
        assert [(each["name"], each["description"]) for each in mart["columns"]] == demo.query(described, name)
        assert mart["description"] and all(each["description"] for each in mart["columns"])
        assert json.loads(pq.read_metadata(tmp_path / mart["files"][0]["path"]).metadata[b"columns"]) == mart["columns"]
        assert pq.read_table(tmp_path / f"{name}.parquet").num_rows == mart["rows"] > 0


@pytest.fixture
def later(demo, tmp_path):
    """One call of 1 December has changed, 2 December is gone, and a vendor has an odd name."""
    changes = {
        "fct_call_reconciliation": """
            select * replace (
                if(row_key = (select min(row_key) from demo.fct_call_reconciliation where call_date = '2026-12-01'),
                    'a,"b"' || chr(10) || chr(0), account) as account
            )
            from demo.fct_call_reconciliation where call_date <> '2026-12-02'""",
        "dim_vendors": "select * replace (if(vendor = 'wren', '', vendor) as vendor) from demo.dim_vendors",
    }
    folder = altered(demo, tmp_path / "later", lambda mart, _: changes.get(mart, f"from demo.{mart}"))
    with duckdb.connect(folder / "marts.duckdb") as db:
        for kind, name, comment in demo.query(
            """select 'column', table_name || '."' || column_name || '"', comment from duckdb_columns()
            where schema_name = 'main' and not internal
            union all select 'table', table_name, comment from duckdb_tables() where schema_name = 'main'
            union all select 'table', view_name, comment from duckdb_views()
            where schema_name = 'main' and not internal"""
        ):
            db.execute(f"comment on {kind} {name} is {literal(comment) if comment else 'null'}")
    return folder


def test_only_the_days_that_changed_are_rewritten(workspace, later, tmp_path):
    def stamps():
        return {
            file.relative_to(out).as_posix(): file.stat().st_mtime_ns
            for file in out.rglob("*.parquet")
            if file.is_file()
        }

    out = tmp_path / "out"
    assert export(workspace, out) == 0
    before = stamps()
    (out / "fct_call_records.parquet" / "2026-11-30.parquet").unlink()
    assert export(later, out) == 0
    assert before.keys() - stamps().keys() == {"fct_call_reconciliation.parquet/2026-12-02.parquet"}
    assert {name for name, stamp in stamps().items() if stamp != before[name]} == {
        "dim_vendors.parquet",
        "fct_call_reconciliation.parquet/2026-12-01.parquet",
        "fct_call_records.parquet/2026-11-30.parquet",
    }


def test_an_export_of_one_file_for_each_mart_is_upgraded(workspace, tmp_path):
    (old := tmp_path / "fct_call_records.parquet").write_text("as release 0.3.0 wrote it")
    (tmp_path / ".reconciler-parquet").write_text(f"{sha256_of(old)}  {old.name}\n")
    assert export(workspace, tmp_path, "fct_call_records") == 0
    assert (old / "2026-12-01.parquet").is_file()


def test_the_recipe_keeps_postgresql_equal_to_the_marts(demo, workspace, later, postgresql, tmp_path):  # noqa: F811
    def load(source):
        assert export(source, tmp_path / "out") == 0
        url = postgresql.url.replace(":${FEED_PASSWORD}", "")
        command = [sys.executable, load_postgresql.__file__, tmp_path / "out", url, "--schema", schema]
        said = subprocess.run(
            command, env=os.environ | {"PGPASSWORD": PASSWORD}, check=True, stdout=subprocess.PIPE, text=True
        ).stdout
        for (mart,) in demo.query("show tables"):
            assert postgresql.run(f"select count(*) from {mart}") == query(source, f"select count(*) from {mart}")
        for sql in (
            "select error_id, amount, call_date::text from fct_vendor_errors",
            "select vendor, decimals from dim_vendors",
            "select currency, sum(billed_amount), count(account) from fct_call_reconciliation group by currency",
        ):
            assert set(postgresql.run("set datestyle = iso", sql)) == set(query(source, sql))
        return said

    [(schema,)] = postgresql.run("select current_schema()")
    load(workspace)
    postgresql.run("create view own_view as select * from fct_call_reconciliation")
    assert load(later).startswith("Files loaded: 2.")
    assert postgresql.run("select account from own_view where account like 'a,%'") == [('a,"b"\n ',)]
    assert postgresql.run("select col_description('dim_vendors'::regclass, 1)") == demo.query(
        "select comment from duckdb_columns() where table_name = 'dim_vendors' and column_index = 1"
    )


def test_an_earlier_export_is_replaced_and_other_files_stay(workspace, tmp_path):
    out = tmp_path / "it's out"
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    assert export(workspace, out, "dim_vendors", "dim_dates", "fct_accruals") == 0
    (out / "fct_accruals.parquet").write_text("edited")
    assert export(workspace, out, "dim_vendors") == 0
    assert names(out) == ["dim_vendors.parquet", "fct_accruals.parquet", "notes.txt"]


@pytest.mark.parametrize("was_ours", [False, True])
def test_a_file_that_someone_else_wrote_is_never_replaced(workspace, tmp_path, capsys, was_ours):
    out = tmp_path / "out"
    out.mkdir()
    if was_ours:
        export(workspace, out, "dim_vendors")
    (out / "dim_vendors.parquet").write_text("mine")
    assert export(workspace, out, "dim_dates", "dim_vendors") == 2
    assert "dim_vendors.parquet was not written by the parquet command" in capsys.readouterr().err
    assert names(out) == ["dim_vendors.parquet"] and (out / "dim_vendors.parquet").read_text() == "mine"


@pytest.mark.parametrize("command", ["parquet", "report"])
def test_bad_usage_is_explained(workspace, tmp_path, capsys, command):
    def refusal(out):
        assert main([command, str(workspace), "--out", str(out)]) == 2
        return capsys.readouterr().err

    assert "inside the workspace's inbox" in refusal(workspace / "inbox" / "out")
    assert "is a file" in refusal(workspace / "reconciler.yml")
    (workspace / "marts.duckdb").unlink()
    assert "no marts yet" in refusal(tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_misspelt_mart_gets_a_suggestion(workspace, tmp_path, capsys):
    assert export(workspace, tmp_path / "out", "dim_vendor") == 2
    assert "The nearest is dim_vendors" in capsys.readouterr().err
