"""Builds one shard for a Dask worker: the task comes on standard input, and what was built goes to standard output."""

import pickle
import sys
from contextlib import redirect_stdout

from reconciler.build.database import in_memory
from reconciler.build.days import DAILY_PHASES
from reconciler.build.manifest import Manifest
from reconciler.build.project import Project
from reconciler.build.session import Session
from reconciler.build.shards import Built, Shard
from reconciler.errors import ReconcilerError
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


def build(shard: Shard, workspace: Workspace, settings: Settings, project: Project, manifest: Manifest) -> Built:
    with in_memory(workspace) as db:
        session = Session(db, workspace, settings, project, manifest)
        for phase in DAILY_PHASES[: DAILY_PHASES.index(shard.phase)]:
            session.close(phase)
        return session.build(shard)


if __name__ == "__main__":
    try:
        with redirect_stdout(sys.stderr):
            built = build(pickle.load(sys.stdin.buffer), *pickle.load(sys.stdin.buffer))
    except ReconcilerError as error:
        sys.exit(str(error))
    pickle.dump(built, sys.stdout.buffer)
