"""One working database: its sources, the views that give each phase its days, and the nodes made so far."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable

from duckdb import DuckDBPyConnection

from reconciler.build.database import cursor_of
from reconciler.build.days import DAILY_PHASES, VendorDay
from reconciler.build.manifest import Manifest
from reconciler.build.partitions import Partitions
from reconciler.build.plan import Plan
from reconciler.build.project import Node, Project
from reconciler.build.raw_views import create_raw_views, create_tariff_views
from reconciler.build.scopes import HASH_COLUMNS, digests, hashes_of, stated_days, stored_hashes
from reconciler.build.shards import Built, Shard
from reconciler.build.sources import create_sources, describe_build
from reconciler.build.steps import StepError, run_in_order
from reconciler.ledger import now, read_ledger
from reconciler.ledger.archived import frozen_files
from reconciler.progress import say
from reconciler.settings.file import Settings
from reconciler.sql import identifier, literal
from reconciler.workspace import Workspace

VIEWS = ("this_run", "nearby")  # macros/build/ref.sql names a schema for each phase and each of these


class Session:
    def __init__(
        self, db: DuckDBPyConnection, workspace: Workspace, settings: Settings, project: Project, manifest: Manifest
    ) -> None:
        self.db, self.workspace, self.settings, self.project, self.manifest = db, workspace, settings, project, manifest
        self.started_at = now()
        self.made: set[str] = set()
        self.on_step: Callable[[Node], None] = lambda _: None
        self.compile: Callable[[set[str]], None] = lambda _: None  # where the project comes without its SQL
        self.on_days_model: Callable[[str], None] = lambda _: None
        self._shards: dict[str, Shard] = {}  # by phase, while it is being built
        self._making: dict[str, threading.Lock] = defaultdict(threading.Lock)  # by node
        self._making_views = threading.Lock()
        self._reads = {phase: set[str]() for phase in DAILY_PHASES}  # phase: the partitioned models that it reads
        for node in project.nodes.values():
            if node.phase and node.materialized != "phase_days":
                self._reads[node.phase] |= {key for key in node.parents if self._is(key, "partitioned")}
        with read_ledger(workspace) as ledger:
            create_sources(db, workspace, settings, ledger, manifest)
            self.partitions = Partitions(workspace, manifest, frozen_files(workspace, ledger))
        describe_build(db, workspace, project, self.started_at)
        for schema in ["internal", *(f"{phase}_{days}" for phase in DAILY_PHASES for days in VIEWS)]:
            db.execute(f"drop schema if exists {schema} cascade; create schema {schema}")

    def open(self, shard: Shard) -> None:
        """From now on, the phase's models see these days."""
        with self._making_views, cursor_of(self.db) as db:
            self._shards[shard.phase] = shard
            self.manifest.take(shard.phase, shard.parts, {})
            if shard.phase == "tariffs":
                create_tariff_views(db, {VendorDay.of(day).vendor for day in shard.days})
            if shard.phase == "clean":
                with read_ledger(self.workspace) as ledger:
                    create_raw_views(db, self.workspace, ledger, set(map(VendorDay.of, shard.days)))
            for key in self._reads[shard.phase] & self.made:
                self._show_days(db, key, shard)

    def build(self, shard: Shard) -> Built:
        """Its working tables then make room for the next shard's."""
        self.open(shard)
        self.provide(self.project.partitioned(shard.phase))
        del self._shards[shard.phase]
        for key, node in self.project.nodes.items():
            if key in self.made and node.phase == shard.phase and node.materialized != "phase_days":
                self.made.remove(key)
                if node.materialized in ("working_table", "view"):
                    kind = "view" if node.materialized == "view" else "table"
                    self.db.execute(f"drop {kind} internal.{identifier(node.name)}")
        return Built(shard.parts, self.manifest.columns)

    def close(self, phase: str) -> None:
        """All its days are in the manifest, for later phases to read."""
        for key in self.project.partitioned(phase):
            self._create_view(self.db, self.project.nodes[key])
            self.made.add(key)

    def provide(self, keys: Iterable[str]) -> None:
        """Makes these nodes, and whatever they read that is not made yet."""
        missing = self.project.with_ancestors(keys, self.made.copy())
        self.compile(missing)
        run_in_order(self.db, self.project, missing, lambda db, key: self.make(db, key, self.project.nodes[key]))

    def make(self, db: DuckDBPyConnection, key: str, node: Node) -> None:
        """Once, even where dbt asks for a node that this session is providing."""
        with self._making[key]:
            if key in self.made:
                return
            self.on_step(node)
            shard = self._shards.get(node.phase or "")
            if shard and shard.piece:
                db.execute(f"set variable piece = {shard.piece.number}; set variable pieces = {shard.piece.of}")
            if node.pre_hooks:
                db.execute(node.pre_hooks)
            if node.materialized == "partitioned":
                self._write_partitions(db, key, node.sql)
            elif node.materialized == "test":
                run_test(db, node, self.workspace)
            elif node.materialized != "ephemeral":
                kind = "view" if node.materialized == "view" else "table"
                db.execute(f"create or replace {kind} {node.relation} as {node.sql}")
            self.made.add(key)
            if node.materialized == "phase_days":
                self.on_days_model(key)  # which may build the models that read it

    def choose_days(self, plan: Plan, phase: str) -> None:
        """Works out the fingerprints of a phase's days. Its days model, if it has one, is in the database."""
        reads, days_model = self.project.reads_of(phase), self.project.days_model(phase)
        self.provide(reads.models)
        with cursor_of(self.db) as db:
            stated = stated_days(db, self.project.nodes[days_model]) if days_model else {}
            windows = plan.set_windows(phase, {day: window for day, (window, _) in stated.items()})
            hashed = digests(db, self.project, reads, windows)
        plan.set_fingerprints(phase, {day: (hashed.get(day), stated.get(day)) for day in windows})

    def _is(self, key: str, materialized: str) -> bool:
        return self.project.nodes[key].materialized == materialized

    def _write_partitions(self, db: DuckDBPyConnection, key: str, sql: str) -> None:
        node = self.project.nodes[key]
        if node.name not in self.manifest.columns:
            columns = db.execute(f"describe {sql}").fetchall()
            self.manifest.columns[node.name] = {name: kind for name, kind, *_ in columns}
        shard = self._shards[str(node.phase)]
        self.partitions.write(db, node.name, sql, shard.parts, node.meta.get("is_searched", False))
        if hashes := stored_hashes(node):
            self.manifest.columns[hashes] = {"vendor": "varchar", "day": "date"} | HASH_COLUMNS
            rows = self.partitions.select(db, node.name, shard.phase, shard.days)
            rows = hashes_of(db, node.name, rows, node.meta["scope"], by="vendor, day,")
            self.partitions.write(db, hashes, rows, shard.parts, is_searched=False)
        with self._making_views:
            self.made.add(key)
            self._create_view(db, node)
            for reader in self._shards.values():
                if key in self._reads[reader.phase]:
                    self._show_days(db, key, reader)

    def _create_view(self, db: DuckDBPyConnection, node: Node) -> None:
        for name in filter(None, [node.name, stored_hashes(node)]):
            rows = self.partitions.select(db, name, str(node.phase))
            db.execute(f"create or replace view internal.{identifier(name)} as {rows}")

    def _show_days(self, db: DuckDBPyConnection, key: str, shard: Shard) -> None:
        node = self.project.nodes[key]
        views = {"this_run": self.partitions.select(db, node.name, str(node.phase), shard.days)}
        if self.project.reads_nearby(shard.phase, key):
            views["nearby"] = self.partitions.select(db, node.name, str(node.phase), shard.nearby)
            if time := node.meta.get("timed_by"):
                first, last = (literal(str(end)) for end in shard.window)
                views["nearby"] = f"from ({views['nearby']}) where {time} between {first} and {last}"
        for days, rows in views.items():
            db.execute(f"create or replace view {shard.phase}_{days}.{identifier(node.name)} as {rows}")


def run_test(db: DuckDBPyConnection, test: Node, workspace: Workspace) -> None:
    found = db.sql(f"from ({test.sql}\n) order by all limit 3")
    rows = [
        ", ".join(f"{name} {value}" for name, value in zip(found.columns, row, strict=True)) for row in found.fetchall()
    ]
    if rows and test.only_warns:
        say(f"Warning: the check {test.name} found {rows[0]}")
    elif rows:
        raise StepError(
            test.name,
            "this check of the results failed for:\n  " + "\n  ".join(rows) + "\n"
            f"First build every day again: {workspace.run_command} --full-refresh\n"
            "If the day is within a week of an archived cycle, restore that cycle. "
            "If the check still fails, Reconciler has a fault: please report this message. Until it is fixed, "
            "`reconciler withdraw` can take out the newest file of that vendor and day, so that the rest is published.",
        )
