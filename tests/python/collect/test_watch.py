import signal

import pytest

from reconciler.commands import run, watch
from reconciler.errors import ExitStatus, ReconcilerError


def test_a_watch_outlives_failed_runs_and_stops_when_told(dock, monkeypatch, capsys):
    outcomes = [ReconcilerError("a test failed"), KeyError("a fault"), ExitStatus.NEEDS_A_PERSON, signal.SIGTERM]
    pauses = []

    def run_workspace(workspace):
        outcome = outcomes.pop(0)
        if isinstance(outcome, Exception):
            raise outcome
        if outcome is signal.SIGTERM:
            signal.raise_signal(outcome)
        return outcome

    monkeypatch.setattr(run, "run_workspace", run_workspace)
    monkeypatch.setattr(watch.time, "sleep", pauses.append)
    assert dock.command("watch", "--every", "5m") == 0
    assert (outcomes, pauses) == ([], [300] * 3)
    assert "a test failed" in capsys.readouterr().err


def test_a_watch_does_not_start_with_a_mistake(dock):
    with pytest.raises(SystemExit, match="2"):
        dock.command("watch", "--every", "0s")
    dock.workspace.settings_file.write_text("contry: US")
    assert dock.command("watch") == 2
