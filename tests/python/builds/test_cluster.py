"""A real scheduler and two worker processes on loopback."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack

import psutil
import pytest
from company import facts, small_company

from reconciler.build import cluster as spreading
from reconciler.build.project import fingerprint_of_files
from reconciler.errors import ReconcilerError
from reconciler.workspace import Workspace


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def cluster(tmp_path):
    address = free_address()
    with ExitStack() as running:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
            running.callback(process.wait)
            running.callback(process.kill)
            return psutil.Process(process.pid)

        start("scheduler", "--host", address)
        yield address, [start("worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny") for _ in "ab"]


def test_the_marts_equal_one_machines_though_a_day_is_split_and_a_worker_killed(cluster, tmp_path, monkeypatch, capsys):
    address, workers = cluster
    alone, spread = small_company(tmp_path / "alone"), small_company(tmp_path / "spread")
    assert alone.run() == 0
    done, killed = threading.Event(), []

    def kill_a_busy_worker():
        while not killed and not done.wait(0.2):
            if any((spread.root / "store/scratch/builds").glob("*")) and (shards := workers[0].children()):
                killed.extend([workers[0], *shards])
        for process in killed:
            process.kill()

    monkeypatch.setitem(os.environ, "RECONCILER_SLICE_RECORDS", "150")
    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    try:
        status = spread.run("--scheduler", address)
    finally:
        done.set()
        killer.join()
    printed = capsys.readouterr().err
    assert (status, bool(killed), "in 2 pieces" in printed) == (0, True, True), printed[-2000:]
    assert facts(spread.root) == facts(alone.root)


def test_a_scheduler_that_is_not_there_is_reported(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("reconciler.build.cluster.WAIT_S", 0.2)
    assert small_company(tmp_path).run("--scheduler", free_address()) == 1
    assert "Cannot reach the scheduler" in capsys.readouterr().err


def test_a_slice_that_is_killed_is_tried_again_with_less_memory(monkeypatch):
    greedy = """
import os, pickle, sys
if int(os.environ["RECONCILER_MEMORY"][:-3]) > 2048:
    os.kill(os.getpid(), 9)
pickle.dump(os.environ["RECONCILER_MEMORY"], sys.stdout.buffer)"""
    monkeypatch.setattr(spreading, "WORKER", [sys.executable, "-c", greedy])
    assert spreading._run_in_subprocess(b"", {"RECONCILER_MEMORY": "4GiB"}) == "2048MiB"
    with pytest.raises(ReconcilerError, match="killed three times by signal 9"):
        spreading._run_in_subprocess(b"", {"RECONCILER_MEMORY": "16GiB"})


def test_a_worker_that_sees_no_lock_is_refused(tmp_path):
    small_company(tmp_path).write()
    workspace = Workspace(tmp_path)
    asked = (str(workspace.settings_file), fingerprint_of_files())
    with workspace.locked(), spreading._locked_database(workspace) as locked:
        assert spreading._problem(*asked, locked) is None
    assert "SQLite locks" in spreading._problem(*asked, locked)
