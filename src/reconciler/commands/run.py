"""Load new files, check the bills, and print a summary.

The results are published in marts.duckdb, in the workspace, once they pass their tests.
Exit status: 0 done; 1 failed; 2 wrong usage or settings; 3 done, but a file needs your attention.

Example: reconciler run my-company
"""

import argparse
import json
from contextlib import nullcontext, suppress
from decimal import Decimal
from typing import TYPE_CHECKING

from reconciler.errors import ExitStatus, ReconcilerError
from reconciler.progress import say
from reconciler.workspace import Workspace

if TYPE_CHECKING:
    from reconciler.outputs.changes import Standing

GROUP = "Load and check"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("--dry-run", action="store_true", help="publish nothing, and show how the claims would change")
    parser.add_argument("--json", action="store_true", help="print the summary as one JSON object")
    parser.add_argument("--full-refresh", action="store_true", help="rebuild all days, and not only those that changed")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="spread the work over this Dask scheduler's workers")
    parser.add_argument("--retry-servers", action="store_true", help="also try servers that timed out recently")


def main(arguments: argparse.Namespace) -> ExitStatus:
    try:
        return run_workspace(
            Workspace.open(arguments.folder),
            dry_run=arguments.dry_run,
            as_json=arguments.json,
            full_refresh=arguments.full_refresh,
            scheduler=arguments.scheduler,
            retry_servers=arguments.retry_servers,
        )
    except (ReconcilerError, OSError) as error:
        if arguments.json:
            status = getattr(error, "exit_status", ExitStatus.FAILED)
            print(json.dumps({"exit_status": status, "published": False, "error": str(error)}))
        raise


def run_workspace(
    workspace: Workspace,
    *,
    dry_run: bool = False,
    as_json: bool = False,
    full_refresh: bool = False,
    scheduler: str | None = None,
    retry_servers: bool = False,
) -> ExitStatus:
    from reconciler.build.choice import build, is_current, own_project
    from reconciler.build.resources import records_per_build
    from reconciler.build.upkeep import check_store
    from reconciler.ingest.collect.slow_places import end_rests
    from reconciler.ingest.load.intake import take_in
    from reconciler.ledger import open_ledger
    from reconciler.settings.file import read_settings

    settings = read_settings(workspace)
    records_per_build()  # a mistake in the environment is refused before anything changes
    own_project(workspace, settings)
    if scheduler:
        from reconciler.build.cluster import connect
    with workspace.locked(), connect(scheduler, workspace, say) if scheduler else nullcontext() as cluster:
        before, has_built = _standing(workspace), False

        def build_if_needed() -> None:
            nonlocal has_built
            afresh = full_refresh and not has_built
            if not afresh and is_current(workspace, settings):
                say("Nothing new: the marts are up to date.")
                return
            say("Building and testing")
            from reconciler.build.schedule import Job  # a run with nothing new is spared Arrow

            build(Job(workspace, settings, afresh, dry_run, cluster))
            has_built = True

        if retry_servers:
            with open_ledger(workspace) as ledger:
                end_rests(ledger)
        check_store(workspace, full_refresh=full_refresh)
        executor = cluster.executor if cluster else None
        take_in(workspace, settings, say, executor, meanwhile=None if dry_run else build_if_needed)
        build_if_needed()
        return _report(workspace, before, has_built=has_built, dry_run=dry_run, as_json=as_json)


def _standing(workspace: Workspace) -> "Standing | None":
    """Marts that are missing or damaged are no reason not to build new ones."""
    import duckdb

    from reconciler.outputs.changes import standing_in
    from reconciler.outputs.marts import open_marts

    with suppress(ReconcilerError, duckdb.Error), open_marts(workspace) as marts:
        return standing_in(marts)
    return None


def _report(
    workspace: Workspace, before: "Standing | None", *, has_built: bool, dry_run: bool, as_json: bool
) -> ExitStatus:
    from reconciler.outputs.changes import NOTHING, changes_between, print_changes, standing_in
    from reconciler.outputs.marts import open_marts
    from reconciler.outputs.summary import needs_a_person, print_summary, summary_of

    with open_marts(workspace, file=workspace.draft_marts if dry_run and has_built else None) as marts:
        changes = changes_between(before or NOTHING, standing_in(marts))
        status = ExitStatus.NEEDS_A_PERSON if needs_a_person(marts) else ExitStatus.DONE
        if as_json:
            outcome = {"exit_status": status, "published": has_built and not dry_run, "marts": workspace.marts}
            print(json.dumps(outcome | summary_of(marts) | {"new": changes._asdict()}, default=_as_text))
        else:
            print_summary(marts, workspace)
            if dry_run or (has_built and before):
                print_changes(changes, dry_run=dry_run)
            print("\nThis was a dry run: nothing is published." if dry_run else f"\nMarts: {workspace.marts}")
    workspace.draft_marts.unlink(missing_ok=True)
    return status


def _as_text(value: object) -> str:
    """Money stays exact, and has no exponent."""
    return f"{value:f}" if isinstance(value, Decimal) else str(value)
