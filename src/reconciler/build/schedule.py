"""Builds a workspace phase by phase, in as many shards as its memory or its cluster calls for."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from reconciler.build.database import in_memory
from reconciler.build.days import DAILY_PHASES, VendorDay
from reconciler.build.manifest import Manifest
from reconciler.build.plan import Plan
from reconciler.build.project import Node, Project, installed_project
from reconciler.build.publish import publish, record_failure
from reconciler.build.resources import records_per_build
from reconciler.build.session import Session
from reconciler.build.shards import Built, Shard, cut, gathered, pieces
from reconciler.build.steps import StepError
from reconciler.ledger import read_ledger
from reconciler.progress import Meter, say
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


class Workers(Protocol):
    def count(self) -> int: ...

    def build(self, session: Session, shards: list[Shard]) -> Iterator[Built]:
        """Yields what each shard built, as it finishes."""


class ThisProcess:
    def count(self) -> int:
        return 1

    def build(self, session: Session, shards: list[Shard]) -> Iterator[Built]:
        return map(session.build, shards)


@dataclass(frozen=True)
class Job:
    """What a command asks of a build, having locked the workspace and loaded its files."""

    workspace: Workspace
    settings: Settings
    full_refresh: bool = False
    dry_run: bool = False
    cluster: Workers | None = None


def build_installed(job: Job) -> None:
    """Runs what dbt compiled, without dbt."""
    project = installed_project(job.settings)
    plan = make_plan(job, project)
    seconds: dict[str, float] = {}
    with in_memory(job.workspace) as db, Meter(say, "Building", len(project.steps), "steps") as meter:
        session, begun = Session(db, job.workspace, job.settings, project, plan.manifest), set[str]()

        def count(node: Node) -> None:
            meter.advance(node.name not in begun and node.materialized != "ephemeral", f", {node.name}")
            begun.add(node.name)

        session.on_step = count
        last_steps = [key for key, node in project.nodes.items() if node.is_mart or node.materialized == "test"]
        work: dict[str, Callable[[], None]] = {
            phase: partial(build_phase, job, session, plan, phase) for phase in DAILY_PHASES
        }
        work |= {
            "marts": partial(session.provide, last_steps),
            "publish": partial(publish, session, dry_run=job.dry_run),
        }
        try:
            for name, do in work.items():
                began = time.monotonic()
                do()
                seconds[name] = time.monotonic() - began
        except StepError as error:
            if not job.dry_run:
                record_failure(session, f"Failed: {error.name}")
            raise
    with suppress(OSError):  # the marts are published, and these are only for the curious
        (job.workspace.scratch / "phase_seconds.json").write_text(json.dumps(seconds))


def make_plan(job: Job, project: Project) -> Plan:
    manifest = Manifest.read(job.workspace)
    if manifest.parts:
        manifest.sweep(job.workspace)
    if job.full_refresh:
        manifest.days, manifest.code = {}, {}
    with read_ledger(job.workspace) as ledger:
        return Plan(job.workspace, job.settings, ledger, project, manifest)


def build_phase(job: Job, session: Session, plan: Plan, phase: str) -> None:
    session.provide(filter(None, [session.project.days_model(phase)]))
    session.choose_days(plan, phase)
    build_chosen_days(job, session, plan, phase)


def build_chosen_days(job: Job, session: Session, plan: Plan, phase: str) -> None:
    """Finished shards go into the manifest at once, so a long build that is stopped carries on where it was."""
    project, manifest = session.project, session.manifest
    workers = job.cluster if job.cluster and phase != "diagnose" else ThisProcess()
    days = plan.days(phase)
    if days or any(project.nodes[key].name not in manifest.columns for key in project.partitioned(phase)):
        records, limit = sum(plan.sizes_in(phase)[day] for day in days), records_per_build()
        shards = cut(plan, phase, days, min(limit, -(-records // workers.count())))
        for done, built in enumerate(_build_shards(session, plan, shards, workers), 1):
            manifest.take(
                phase, built.parts, {day: days[VendorDay.of(day)] for part in built.parts for day in part.days}
            )
            manifest.columns |= built.columns
            if (job.cluster or records > limit) and not job.dry_run:
                manifest.write(job.workspace)
                say(f"Phase {phase}: built slice {done} of {len(shards)}")
    session.close(phase)


def _build_shards(session: Session, plan: Plan, shards: list[Shard], workers: Workers) -> Iterator[Built]:
    whole = []
    for shard in shards:
        if split := pieces(plan, shard, records_per_build()):
            say(f"Matching {min(shard.days)} in {len(split)} pieces")
            yield gathered(workers.build(session, split))
        else:
            whole.append(shard)
    yield from workers.build(session, whole)
