"""Builds a workspace in as many steps as its memory or its cluster calls for."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Protocol

from reconciler.build import runner
from reconciler.build.batch_days import day_sizes
from reconciler.build.manifest import Built, Manifest, VendorDay
from reconciler.build.plan import Plan, make_plan
from reconciler.build.project import PROJECT
from reconciler.build.resources import records_per_build
from reconciler.build.shards import Shard, cut, pieces
from reconciler.ledger import open_ledger
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


class Workers(Protocol):
    def count(self) -> int: ...

    def build(self, workspace: Workspace, shards: list[Shard]) -> Iterator[Built]:
        """Yields what each shard built, as it finishes."""


class ThisProcess:
    def count(self) -> int:
        return 1

    def build(self, workspace: Workspace, shards: list[Shard]) -> Iterator[Built]:
        for shard in shards:
            yield runner.run_shard(workspace, shard)


def build(
    workspace: Workspace,
    settings: Settings,
    progress: Callable[[str], None],
    *,
    full_refresh: bool,
    cluster: Workers | None,
) -> None:
    """Finished shards go into the manifest at once, so a long build that is stopped carries on where it was."""
    manifest = Manifest.read(workspace)
    if full_refresh:
        manifest.forget_fingerprints()
        manifest.write(workspace)
    if manifest.files:
        manifest.sweep(workspace)
    with open_ledger(workspace) as ledger:
        plan, sizes = make_plan(workspace, settings, ledger, PROJECT, manifest), day_sizes(ledger)
    if cluster or sum(sizes[day] for day in plan.rebuilt["reconcile"]) > records_per_build():
        for stage in ("clean", "reconcile"):
            _build_stage(workspace, plan, manifest, stage, sizes, cluster or ThisProcess(), progress)
    runner.run_dbt(workspace, progress)


def _build_stage(
    workspace: Workspace,
    plan: Plan,
    manifest: Manifest,
    stage: str,
    sizes: Counter[VendorDay],
    workers: Workers,
    progress: Callable[[str], None],
) -> None:
    days, limit = plan.rebuilt[stage], records_per_build()
    fair_share = -(-sum(sizes[day] for day in days) // workers.count())
    shards = []
    for shard in cut(stage, days, sizes, min(limit, fair_share)):
        if split := pieces(shard, sizes, limit):
            progress(f"Reconciling {shard.days[0].key} in {len(split)} pieces")
            shard = shard.gathering([built.files for built in workers.build(workspace, split)])
        shards.append(shard)
    for done, built in enumerate(workers.build(workspace, shards), 1):
        manifest.take(stage, built)
        manifest.write(workspace)
        progress(f"{'Cleaned' if stage == 'clean' else 'Reconciled'} slice {done} of {len(shards)}")
