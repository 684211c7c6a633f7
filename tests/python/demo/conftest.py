from pathlib import Path
from typing import NamedTuple

import duckdb
import pytest

from reconciler.cli import main
from reconciler.demo import simulate
from reconciler.demo.world import World


class Demo(NamedTuple):
    folder: Path
    exit_status: int
    world: World  # what really happened; `world.key` has the right answers

    def query(self, sql, *parameters):
        with duckdb.connect(self.folder / "marts.duckdb", read_only=True) as db:
            return db.execute(sql, parameters).fetchall()


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo, run once for all tests. Copy the folder before changing it."""
    folder = tmp_path_factory.mktemp("demo")
    return Demo(folder, main(["demo", str(folder)]), simulate())
