"""What `reconciler run` takes from dbt, and keeps for the next run."""

from types import SimpleNamespace

import pytest
from dbt.artifacts.resources import Hook, ModelConfig, TestConfig

from reconciler.build import project
from reconciler.build.compiler import refuse_other_config, without_comments
from reconciler.settings.file import Settings

TestConfig.__test__ = False


@pytest.mark.parametrize(
    ("edited", "is_same"),
    [
        ("-- It's new.\nselect '--' as a, 1 as b -- why\n\n{# and\nwhy not #}", True),
        ("/* a\nnote */\nselect '--' as a, 1 as b", True),
        ("select '--' as a, 2 as b", False),
        ("-- {{ config(meta={}) }}\nselect '--' as a, 1 as b", False),
    ],
)
def test_only_comments_are_left_out_of_a_models_code(edited, is_same):
    assert (without_comments(edited) == without_comments("select '--' as a, 1 as b")) == is_same


@pytest.mark.parametrize(
    ("config", "named"),
    [
        (ModelConfig(materialized="table", post_hook=[Hook("delete from t")]), "post-hook"),
        (ModelConfig(materialized="incremental"), "materialized='incremental'"),
        (ModelConfig(materialized="table", grants={"select": ["all"]}), "grants"),
        (TestConfig(error_if=">10"), "error_if"),
    ],
)
def test_config_that_only_dbt_would_honour_is_refused(config, named):
    with pytest.raises(ValueError, match=f"models/mine.sql uses {named},"):
        refuse_other_config(SimpleNamespace(config=config, original_file_path="models/mine.sql"))


def test_a_damaged_cache_is_compiled_again_and_a_module_in_the_current_folder_is_ignored(tmp_path, monkeypatch):
    compiled = project.installed_project(Settings())
    monkeypatch.setattr(project, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "csv.py").write_text("raise SystemExit('the wrong csv.py ran')")
    assert project.installed_project(Settings()) == compiled

    [file] = (tmp_path / "cache").iterdir()
    whole = file.read_bytes()
    assert project._cached(file.name)
    for damaged in (b"{}", whole.replace(b" >= ", b" <= ", 1), whole[:-1] + b"\xff"):
        file.write_bytes(damaged)
        assert project._cached(file.name) is None


def test_a_user_with_no_home_folder_has_no_cache(monkeypatch):
    def no_home(_):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.setattr(project, "user_cache_path", no_home)
    project._keep("compiled-a.json", "{}")
    assert project._cached("compiled-a.json") is None
