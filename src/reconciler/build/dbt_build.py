"""A build that dbt drives. It runs the nodes that were selected, and this provides all that they read."""

import threading
from collections.abc import Callable
from dataclasses import replace

from duckdb import DuckDBPyConnection

from reconciler.build.compiler import ParsedProject
from reconciler.build.database import cursor_of
from reconciler.build.days import DAILY_PHASES
from reconciler.build.own_history import has_history, keep_history, restore_history
from reconciler.build.project import rule_counts
from reconciler.build.publish import publish, record_failure
from reconciler.build.resources import records_per_build
from reconciler.build.schedule import Job, build_chosen_days, make_plan
from reconciler.build.session import Session, run_test
from reconciler.build.shards import Shard
from reconciler.build.steps import StepError
from reconciler.errors import UsageError
from reconciler.text import printable

# A model that is run alone gets the latest days, up to this many records, whether or not they are due.
PREVIEW_RECORDS = 2_000_000


class DbtBuild:
    def __init__(self, job: Job, parsed: ParsedProject, selected: set[str], command: str, is_empty: bool) -> None:
        self.job, self.parsed, self.project = job, parsed, parsed.project
        self.selected, self.command, self.is_empty = selected, command, is_empty
        nodes = self.project.nodes.items()
        self.required = {key for key, node in nodes if not node.is_for_development and node.materialized != "ephemeral"}
        self.is_whole = command == "build" and not is_empty and self.required <= selected
        self._opened: dict[str, dict[str, str]] = {}  # phase: day: the fingerprint that it will have
        self._compiling = threading.Lock()
        named = job.settings.project and (job.workspace.root / job.settings.project).resolve()
        if self.is_whole and named and named != parsed.folder:
            raise UsageError(f"reconciler.yml names the dbt project in {named}. Run dbt in that folder.")

    def begin(self, db: DuckDBPyConnection) -> None:
        job, project = self.job, self.project
        self.plan = plan = make_plan(job, project)
        self.session = session = Session(db, job.workspace, job.settings, project, plan.manifest)
        session.compile, session.on_days_model = self._compile, self._open_with
        restore_history(db, job.workspace, list(filter(has_history, project.nodes.values())))
        if self.is_empty:
            plan.leave_out_all_days()
        elif not self.is_whole:
            for phase in {project.nodes[key].phase for key in self.selected & project.nodes.keys()} - {None}:
                plan.add_latest_days(str(phase), PREVIEW_RECORDS)

        # These are made before dbt starts, so that choosing a phase's days never has to wait for one.
        read = project.with_ancestors(key for phase in DAILY_PHASES for key in project.reads_of(phase).models)
        session.provide(key for key in read if project.nodes[key].materialized == "seed")
        self._open_with(None)
        made_by_dbt = set() if self.command == "show" else self.selected
        session.provide(key for key in project.with_ancestors(self._read() - made_by_dbt) if project.nodes[key].is_ours)

    def make(self, key: str, sql: str, pre_hooks: str) -> None:
        with cursor_of(self.session.db) as db:
            self.session.make(db, key, replace(self.project.nodes[key], sql=sql, pre_hooks=pre_hooks))

    def finish(self, statuses: dict[str, str], info: Callable[[str], None], warn: Callable[[str], None]) -> None:
        passed = {key for key, status in statuses.items() if status in ("success", "pass", "warn")}
        failed = [key.split(".")[2] for key, status in statuses.items() if status in ("error", "fail")]
        if failed and self.is_whole and not self.job.dry_run:
            record_failure(self.session, f"Failed: {', '.join(failed)}")
        for key in (key for key, status in statuses.items() if status == "fail" and key in self.required):
            self._explain(key, warn)
        if self.command == "freshness":
            return
        is_published = self.is_whole and not failed and self.required <= passed
        if not (self.job.dry_run or self.is_empty) and (is_published or not self.is_whole):
            ran = [node for key, node in self.project.nodes.items() if key in passed and has_history(node)]
            with cursor_of(self.session.db) as db:
                keep_history(db, self.job.workspace, ran)
        if not is_published:
            warn("Not published: marts.duckdb has not changed. Only a complete `dbt build` that passes publishes it.")
            return
        for phase, days in self._opened.items():
            self.session.manifest.days[phase] |= days
        publish(self.session, dry_run=self.job.dry_run)
        if not self.job.dry_run:
            info(f"Published {self.job.workspace.marts}")
        with cursor_of(self.session.db) as db:
            for problem, advice in db.sql("select problem, advice from fct_attention where needs_a_person").fetchall():
                warn(printable(f"{problem} {advice}"))

    def _explain(self, key: str, warn: Callable[[str], None]) -> None:
        """dbt says only how many rows a test found."""
        if self.project.nodes[key].is_ours:
            self._compile({key})
            try:
                with cursor_of(self.session.db) as db:
                    run_test(db, self.project.nodes[key], self.job.workspace)
            except StepError as error:
                warn(error.detail)

    def _read(self) -> set[str]:
        """The parents of what was selected, which may be a unit test or an inline query."""
        manifest = self.parsed.manifest
        found = (manifest.nodes.get(key) or manifest.unit_tests.get(key) for key in self.selected)
        return {parent for node in found if node for parent in node.depends_on_nodes if parent in self.project.nodes}

    def _phases(self) -> tuple[str, ...]:
        """Up to the last one that the selected nodes need, since choosing a phase's days builds earlier phases."""
        needed = self.project.with_ancestors(self._read() | (self.selected & self.project.nodes.keys()))
        phases = {self.project.nodes[key].phase for key in needed}
        return DAILY_PHASES[: max((n for n, phase in enumerate(DAILY_PHASES, 1) if phase in phases), default=0)]

    def _compile(self, keys: set[str]) -> None:
        with self._compiling:
            if new := {key for key in keys if not self.project.nodes[key].sql}:
                self.parsed.compile(new, rule_counts(self.job.settings))

    def _open_with(self, days_model: str | None) -> None:
        """Chooses the days of the phases that waited for this model, and shows those days to their models."""
        session, plan = self.session, self.plan
        for phase in (phase for phase in self._phases() if self.project.days_model(phase) == days_model):
            self._note_what_dbt_made()
            session.choose_days(plan, phase)
            is_big = sum(plan.sizes_in(phase)[day] for day in plan.days(phase)) > records_per_build()
            if self.is_whole and phase != "diagnose" and (is_big or self.job.cluster):
                # dbt would build all the days at once, on this machine.
                session.provide(key for earlier in self._opened for key in self.project.partitioned(earlier))
                build_chosen_days(self.job, session, plan, phase)
            days = plan.days(phase)
            self._opened[phase] = {day.key: value for day, value in days.items()}
            session.open(Shard.of(plan, phase, days))

    def _note_what_dbt_made(self) -> None:
        """With its own materializations, such as `view`. The schema was empty when the build began."""
        with cursor_of(self.session.db) as db:
            query = "select table_name from information_schema.tables where table_schema = 'internal'"
            present = {name for (name,) in db.execute(query).fetchall()}
        nodes = self.project.nodes.items()
        self.session.made |= {
            key for key, node in nodes if node.materialized in ("view", "table") and node.name in present
        }
