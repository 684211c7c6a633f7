"""Data flows one way through the folders."""

import ast
from pathlib import Path

import pytest

from reconciler.build.project import INSTALLED, PACKAGE, installed_project
from reconciler.settings.file import Settings


@pytest.fixture(scope="module")
def project():
    return installed_project(Settings())


def test_a_model_reads_only_its_own_folder_and_earlier_ones(project):
    def place(file):
        layer, folder, *_ = file.relative_to(INSTALLED / "models").parts
        return ["staging", "intermediate", "marts"].index(layer), folder if layer == "intermediate" else ""

    places = {f"model.reconciler.{file.stem}": place(file) for file in Path(INSTALLED, "models").rglob("*.sql")}
    edges = [(parent, model) for model in places for parent in project.nodes[model].parents if parent in places]
    assert edges and [(parent, model) for parent, model in edges if places[parent] > places[model]] == []


def test_a_daily_phase_hands_on_only_its_partitioned_models(project):
    """Its working tables hold just the days of one run."""
    nodes = project.nodes
    leaks = [
        (parent.name, node.name)
        for node in nodes.values()
        for parent in (nodes[key] for key in node.parents)
        if parent.phase not in (None, node.phase) and parent.materialized not in ("partitioned", "phase_days")
    ]
    assert leaks == []


# Each may import those before it. A folder that is not named is counted with the nearest one above it.
PYTHON_LAYERS = """
    errors sql text records progress durable checksums apart workspace folding audit ledger settings
    ingest.read ingest.collect ingest.load build ingest.recognise
    outputs outputs.export outputs.lookup outputs.explain outputs.disputes outputs.report
    compare archive verify demo commands cli __main__
""".split()  # noqa: SIM905


def test_python_imports_only_from_earlier_layers():
    def layer(module):
        named = [name for name in PYTHON_LAYERS if f"{module}.".startswith(f"reconciler.{name}.")]
        return PYTHON_LAYERS.index(max(named, key=len))

    imports = [
        (".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts), f"{node.module}.{name.name}")
        for file in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "reconciler"
        for name in node.names
        if name.name != "__version__"
    ]
    assert imports and [(user, used) for user, used in imports if layer(used) > layer(user)] == []
