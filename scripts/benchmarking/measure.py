"""Times commands, and watches the memory of all their processes together."""

import os
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil

MODELS = Path(__file__).parents[2] / "models"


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


def stage_seconds(workspace: Path) -> Counter[str]:
    """By folder of models, from dbt's log of the last build. Two steps run at a time, so these overlap."""
    folders = {file.stem: file.relative_to(MODELS).parts for file in MODELS.rglob("*.sql")}
    seconds: Counter[str] = Counter()
    for line in (workspace / "store/scratch/dbt.log").read_text().splitlines():
        if found := re.search(r"\d+ of \d+ (OK|PASS) .*?(\w+)[. ]+\[.* in ([\d.]+)s\]", line):
            layer, subject, *_ = folders.get(found[2], ("seeds and hooks", ""))
            stage = "tests" if found[1] == "PASS" else subject if layer == "intermediate" else layer
            seconds[stage] += float(found[3])
    return seconds


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
