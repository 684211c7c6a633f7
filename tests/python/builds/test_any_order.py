"""Seeded sequences of deliveries, corrections, decisions, kills, archives and restores end with the marts of a fresh
workspace that got the final inputs at once.

RECONCILER_TEST_SEEDS=1-20 and RECONCILER_TEST_STEPS=12 give more sequences, and longer ones.
"""

import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from any_order import Inputs
from company import results
from released import command

from reconciler.workspace import Workspace

FIRST_SEED, _, LAST_SEED = os.environ.get("RECONCILER_TEST_SEEDS", "1").partition("-")
STEPS = int(os.environ.get("RECONCILER_TEST_STEPS", "5"))
# Kills itself at one of its writes to the disk or its steps of SQL.
KILLED = """
import os, sys
from reconciler.build.session import Session
from reconciler.cli import main

left = int(sys.argv[1])

def count():
    global left
    if (left := left - 1) == 0:
        os.kill(os.getpid(), 9)

sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove", "os.mkdir") and count())
Session.make = lambda *arguments, make=Session.make: count() or make(*arguments)
sys.exit(main(sys.argv[2:]))
"""


class Operator:
    def __init__(self, company, luck):
        self.company, self.luck, self.dismissed, self.done = company, luck, [], Counter()

    def do(self, *words):
        status, said = command(self.company, *words)
        assert status in (0, 2, 3) and "Traceback" not in said, said
        self.done[words[0]] += status != 2

    def run(self):
        self.do("run")

    def dismiss(self):
        self.run()
        listed = """select error_id from fct_vendor_errors
            where vendor = 'whole' and vendor_record_id like 'higher%' and error_type = 'wrong_rate'"""
        if errors := sorted({error for (error,) in self.company.query(listed)} - {*self.dismissed}):
            self.dismissed.append(self.luck.choice(errors))
            dismiss(self.company, self.dismissed[-1])
            self.done["dismiss"] += 1

    def archive(self):
        self.run()
        self.do("archive", "2026-03")

    def restore(self):
        self.do("restore", "2026-03")

    def kill(self):
        name, *more = self.luck.choice([["run"], ["run"], ["archive", "2026-03"], ["restore", "2026-03"]])
        words = [str(self.luck.randint(1, 300)), name, str(self.company.root), *more]
        ended = subprocess.run([sys.executable, "-c", KILLED, *words], capture_output=True, text=True)
        assert ended.returncode in (-9, 0, 2, 3), ended.stderr
        self.done["kill"] += ended.returncode == -9


def dismiss(workspace, error):
    assert command(workspace, "dismiss", "--error", error, "--reason", "Agreed", "--by", "billing")[0] == 0


def marts(workspace):
    """A table's snapshots are numbered as they come, and a fresh workspace has no notice of a change in a table."""
    return {
        mart: Counter(re.sub(r"_0000\d\d\.parquet", "", repr(row)) for row in rows if "collection" not in row)
        for mart, rows in results(workspace.root).items()
    }


@pytest.mark.parametrize("seed", range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1))
def test_any_sequence_ends_as_a_fresh_workspace_does(tmp_path, seed):
    inputs = Inputs(tmp_path / "lived", luck := random.Random(seed))
    lived, operator = inputs.company, Operator(inputs.company, luck)
    actions = [operator.run, operator.dismiss, operator.archive, operator.restore, operator.kill]
    inputs.deliver(luck.uniform(0.2, 0.6))
    for action in luck.sample(actions * -(-STEPS // len(actions)), STEPS):
        inputs.deliver(luck.uniform(0, 3 / max(STEPS, 4)))
        action()
    inputs.deliver(1)
    operator.restore()
    status, said = command(lived, "run")
    assert status == command(lived, "verify")[0] == 0, said
    print(operator.done)

    fresh = Workspace(tmp_path / "fresh")
    shutil.copytree(lived.root / "inbox", fresh.inbox)
    for name in ("reconciler.yml", "tables.db"):
        shutil.copy(lived.root / name, fresh.root)
    assert command(fresh, "run")[0] == 0
    for error in operator.dismissed:
        dismiss(fresh, error)
    assert command(fresh, "run")[0] == 0
    got, expected = marts(lived), marts(fresh)
    assert got["fct_vendor_errors"]
    differences = {mart: (rows - expected[mart], expected[mart] - rows) for mart, rows in got.items()}
    assert {mart: pair for mart, pair in differences.items() if any(pair)} == {}
