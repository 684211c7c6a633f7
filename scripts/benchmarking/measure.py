"""Times commands, and watches the memory of all their processes together."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil
import yaml

ROOT = Path(__file__).parents[2]


@dataclass
class Measured:
    seconds: float
    peak_gib: float
    output: str


def measure(*command: object, **environment: str) -> Measured:
    with TemporaryFile("w+") as output:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=output, env=os.environ | environment)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
                process.wait(0.05 if time.perf_counter() - began < 5 else 0.25)  # looking takes time from it
        seconds = time.perf_counter() - began
        output.seek(0)
        said = output.read()
    if process.returncode:
        raise subprocess.SubprocessError(f"{command} ended with status {process.returncode}:\n{said[-3000:]}")
    return Measured(seconds, peak / 2**30, said)


def reconciler(*words: object, **environment: str) -> Measured:
    return measure(sys.executable, "-m", "reconciler", *words, **environment)


def release(commit: str, folder: Path) -> Callable[..., Measured]:
    """The `reconciler` command of an earlier commit, run with this environment's libraries."""
    (tree := folder / f"release_{commit}").mkdir(exist_ok=True)
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
    subprocess.run(["tar", "x"], input=archive, cwd=tree, check=True)

    def command(name: str, workspace: Path, *words: object) -> Measured:
        # That release does not know `confirmed`, and claims as if everything were confirmed.
        settings = yaml.safe_load((file := workspace / "reconciler.yml").read_text())
        if settings.pop("confirmed", None):
            file.write_text(yaml.safe_dump(settings, sort_keys=False))
        return reconciler(name, workspace, *words, PYTHONPATH=str(tree / "src"))

    return command


def phase_seconds(workspace: Path) -> str:
    seconds = json.loads((workspace / "store/scratch/phase_seconds.json").read_text())
    return ", ".join(f"{phase} {spent:.1f}" for phase, spent in seconds.items())


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
