from pathlib import Path
from typing import NamedTuple

import pytest
from company import query
from filelock import FileLock

from reconciler.cli import main
from reconciler.demo import simulate
from reconciler.demo.world import World
from reconciler.ingest.collect.sources import Inbox

# `pytest -m "not slow"` runs these. They check what the models decide, and each file needs at most one build.
QUICK = (
    "builds/test_layout.py",
    "builds/test_plain_dbt.py::test_the_unit_tests_ran",
    "builds/test_plain_dbt.py::test_every_model_has_a_description",
    "doubts/test_cases.py",
    "fraud/test_signals.py",
    "invoices/test_invoice_cases.py",
    "invoices/test_line_cases.py",
    "matching/test_cases.py",
    "rating/",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not item.nodeid.removeprefix("tests/python/").startswith(QUICK):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def common(tmp_path_factory, worker_id):
    """A folder that all pytest-xdist workers share."""
    base = tmp_path_factory.getbasetemp()
    return base if worker_id == "master" else base.parent


@pytest.fixture(scope="session", autouse=True)
def quick_runs():
    """Spares each run the wait for its files to settle."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Inbox, "settle_s", 0)
        yield


@pytest.fixture(scope="session")
def shared():
    """Outside test files, which are not part of the project."""
    folder = Path(__file__).parents[3] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the folder of outside samples, ../shared")
    return folder


class Demo(NamedTuple):
    folder: Path
    exit_status: int
    world: World  # what really happened; `world.key` has the right answers

    def query(self, sql, *parameters):
        return query(self.folder, sql, *parameters)


@pytest.fixture(scope="session")
def demo(common):
    """The demo, run once for all tests. Copy the folder before changing it."""
    folder, status = common / "demo", common / "demo.status"
    with FileLock(common / "demo.lock"):
        if not status.exists():
            status.write_text(str(main(["demo", str(folder), "--today", "2026-12-10"])))
    return Demo(folder, int(status.read_text()), simulate())
