"""Pairs the calls with the models of an ordinary run. It builds only those that the pairs depend on."""

from dataclasses import replace

from duckdb import DuckDBPyConnection

from reconciler.build.days import DAILY_PHASES
from reconciler.build.project import Node, Project, installed_project
from reconciler.build.schedule import Job, build_phase, make_plan
from reconciler.build.session import Session
from reconciler.compare.loading import Loaded
from reconciler.progress import Meter, say

_CALLS = "model.reconciler.int_calls"
_ALSO_READ = ("int_repeated_rows", "int_absorbed_parts", "int_clocks", "common_increments", "int_destination_prefixes")


def pair_calls(db: DuckDBPyConnection, loaded: Loaded) -> None:
    """Leaves the models that `sql/` reads in the schema `internal`."""
    project, job = _up_to_the_pairs(installed_project(loaded.settings)), Job(loaded.workspace, loaded.settings)
    plan, begun = make_plan(job, project), set[str]()
    with Meter(say, "Matching", len(project.steps), "steps") as meter:
        session = Session(db, job.workspace, job.settings, project, plan.manifest)

        def count(node: Node) -> None:
            meter.advance(node.name not in begun and node.materialized != "ephemeral")
            begun.add(node.name)

        session.on_step = count
        for phase in DAILY_PHASES[: DAILY_PHASES.index("match") + 1]:
            build_phase(job, session, plan, phase)
        session.provide(key for key, node in project.nodes.items() if node.name in _ALSO_READ)


def _up_to_the_pairs(project: Project) -> Project:
    """A run keeps the pairs only once they are priced. Here they are kept as they are, and nothing is priced."""
    calls = project.nodes[_CALLS]
    pairs = f"select vendor, day, call_key, record_key, continues_key from ({calls.sql}\n)"
    nodes = project.nodes | {_CALLS: replace(calls, materialized="partitioned", sql=pairs)}
    needed = project.with_ancestors([_CALLS, *(key for key, node in nodes.items() if node.name in _ALSO_READ)])
    return replace(project, nodes={key: node for key, node in nodes.items() if key in needed})
