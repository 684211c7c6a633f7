"""One workspace with a late file goes through every fault in turn, and then through an undisturbed run."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest
from company import facts, small_company

from reconciler.cli import main
from reconciler.workspace import Workspace

# Runs the command, and sends itself a signal at a step of the build or as the marts have just been swapped in.
RUN = """
import os, resource, signal, sys
from reconciler.build.session import Session
from reconciler.cli import main

folder, fault, number = sys.argv[1], sys.argv[2], int(sys.argv[3])
renamed, steps = [], []

def at_step(*arguments, make=Session.make):
    steps.append(None)
    if len(steps) == number:
        os.kill(os.getpid(), getattr(signal, fault))
    make(*arguments)

def after_swap(event, arguments):
    if event == "os.rename":
        if "marts.duckdb" in renamed:
            os.kill(os.getpid(), signal.SIGKILL)
        renamed.append(os.path.basename(arguments[1]))

if fault == "swap":
    sys.addaudithook(after_swap)
elif fault == "disk":
    resource.setrlimit(resource.RLIMIT_FSIZE, (number, number))
else:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    Session.make = at_step
sys.exit(main(["run", folder]))
"""


def run_with(company, fault, number=0):
    command = [sys.executable, "-c", RUN, str(company.root), fault, str(number)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    company = small_company(tmp_path_factory.mktemp("faults") / "workspace")
    assert company.run() == 0
    company.earlier = facts(company.root)
    company.put(
        "acme/vendor_cdr_late.csv", "record_id,callee,connected_at,charge\nlate,6175550111,2026-03-10 22:00:07,1\n"
    )
    return company


@pytest.mark.parametrize("step", random.Random(1).sample(range(10, 110), 2))
def test_a_kill_during_the_build_leaves_the_earlier_marts(company, step):
    assert run_with(company, "SIGKILL", step).returncode == -signal.SIGKILL
    assert facts(company.root) == company.earlier


def test_ctrl_c_says_so(company):
    ended = run_with(company, "SIGINT", 20)
    assert (ended.returncode, "interrupted" in ended.stderr, "Traceback" in ended.stderr) == (1, True, False)
    assert facts(company.root) == company.earlier


def test_a_full_disk_says_so(company):
    ended = run_with(company, "disk", 300_000)
    assert (ended.returncode, "too large" in ended.stderr, "Traceback" in ended.stderr) == (1, True, False)
    assert facts(company.root) == company.earlier


def test_a_second_run_at_once_is_turned_away(company):
    with Workspace(company.root).locked():
        ended = subprocess.run(
            [sys.executable, "-m", "reconciler", "run", company.root], capture_output=True, text=True
        )
    assert (ended.returncode, "Another run" in ended.stderr) == (1, True)


def test_a_failing_data_test_publishes_nothing(company, capsys):
    def miscount(by):
        with closing(sqlite3.connect(Workspace(company.root).ledger)) as ledger, ledger:
            ledger.execute("update batches set records_read = records_read + ? where batch_id = 1", [by])

    miscount(1)
    status = company.run()
    miscount(-1)
    said = capsys.readouterr().err
    assert status == 1 and all(
        words in said for words in ("every_loaded_row_is_staged", "batch_id 1", "--full-refresh")
    )
    assert facts(company.root) == company.earlier


def test_a_newer_workspace_is_refused(company, tmp_path, capsys):
    newer = Workspace(shutil.copytree(company.root, tmp_path / "newer"))
    with closing(sqlite3.connect(newer.ledger)) as ledger:
        ledger.execute("pragma user_version = 99")
    assert (main(["run", str(newer.root)]), "Upgrade" in capsys.readouterr().err) == (2, True)


def test_a_reader_keeps_its_marts_and_the_result_is_as_if_nothing_had_happened(company, tmp_path):
    calls = "select count(*) from fct_call_reconciliation"
    with duckdb.connect(company.root / "marts.duckdb", read_only=True) as reader:
        assert run_with(company, "swap").returncode == -signal.SIGKILL
        assert reader.sql(calls).fetchall() == [(len(company.earlier["fct_call_reconciliation"]),)]
    swapped = facts(company.root)
    assert len(swapped["fct_call_reconciliation"]) == len(company.earlier["fct_call_reconciliation"]) + 1
    assert company.run("--full-refresh") == 0
    assert facts(company.root) == swapped
