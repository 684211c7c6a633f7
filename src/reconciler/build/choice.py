"""Chooses the dbt project that builds a workspace, and whether there is anything for it to do."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from reconciler.build.freshness import is_published
from reconciler.build.manifest import Manifest
from reconciler.build.project import INSTALLED, fingerprint_of_files
from reconciler.errors import UsageError
from reconciler.ledger import read_ledger
from reconciler.settings.file import Settings
from reconciler.settings.yaml_text import parse_yaml
from reconciler.workspace import Workspace

if TYPE_CHECKING:
    from reconciler.build.schedule import Job


def own_project(workspace: Workspace, settings: Settings) -> Path | None:
    """None for the installed one, unless that would silently undo what another has published."""
    if settings.project:
        folder = (workspace.root / settings.project).resolve()
        if not (folder / "dbt_project.yml").is_file():
            raise UsageError(f"reconciler.yml: project: {folder} has no dbt_project.yml.")
        return folder
    manifest = Manifest.read(workspace)
    is_other = manifest.project not in ("", str(INSTALLED)) and manifest.project_files != fingerprint_of_files()
    # The validated settings cannot tell `project: null` from no such key.
    given = parse_yaml(workspace.settings_file.read_bytes(), "reconciler.yml") if is_other else None
    if is_other and not (isinstance(given, dict) and "project" in given):
        raise UsageError(
            f"The dbt project in {manifest.project} built the current marts, and this run would use the installed "
            f"project instead. Choose one in reconciler.yml: write `project: {manifest.project}` to keep your project, "
            "or `project: null` to use the installed one."
        )
    return None


def is_current(workspace: Workspace, settings: Settings) -> bool:
    """A user's own project can read anything, so it is always built."""
    if own_project(workspace, settings) or Manifest.read(workspace).project_files != fingerprint_of_files():
        return False
    with read_ledger(workspace) as ledger:
        return is_published(workspace, settings, ledger)


def build(job: "Job") -> None:
    shutil.rmtree(job.workspace.scratch / "builds", ignore_errors=True)
    if project := own_project(job.workspace, job.settings):
        from reconciler.build.dbt_runner import build_with_dbt  # dbt takes seconds to import

        build_with_dbt(job, project)
    else:
        from reconciler.build.schedule import build_installed

        build_installed(job)
