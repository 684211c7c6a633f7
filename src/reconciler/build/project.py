"""A dbt project as a build sees it: its nodes, what each reads, and the SQL that dbt compiled for them."""

import json
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING, Any

import duckdb
from platformdirs import user_cache_path

from reconciler.checksums import fingerprint, sha256_of
from reconciler.errors import ReconcilerError
from reconciler.records import RAW_COLUMNS, TARIFF_KINDS
from reconciler.sql import identifier

if TYPE_CHECKING:
    from reconciler.settings.file import Settings

PACKAGE = Path(__file__).parents[1]
# A wheel carries the project inside the package. In a checkout it is at the root.
INSTALLED = PACKAGE / "dbt" if (PACKAGE / "dbt").is_dir() else PACKAGE.parents[1]
COMPILATIONS_KEPT = 16
# These cost only time. RuntimeError is for a user with no home folder.
NO_CACHE = (OSError, UnicodeError, RuntimeError)
# By phase, the sources that show it only the days being built. Their rows are known by the files that they came from.
RAW_SOURCES = {
    "tariffs": {f"raw.{kind}" for kind in TARIFF_KINDS},
    "clean": {"build.days_to_clean"}
    | {f"raw.{whole}{kind}" for kind, columns in RAW_COLUMNS.items() if "day" in columns for whole in ("", "whole_")},
}


@dataclass
class Node:
    """A model, seed or data test."""

    name: str
    schema: str
    materialized: str
    phase: str | None  # the daily phase whose folder it is in
    parents: list[str]  # dbt's unique ids
    sources: list[str]  # as schema.table
    asks: dict[str, list[str]]  # by model, the `days=` of each ref() to it, or "" where that is left out
    code: str  # fingerprint of its text, its macros and their vars, without comments
    is_ours: bool
    is_for_development: bool
    only_warns: bool
    description: str
    columns: dict[str, str]  # their descriptions
    meta: dict[str, Any]
    sql: str = ""
    pre_hooks: str = ""

    @property
    def relation(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"

    @property
    def is_mart(self) -> bool:
        return self.schema != "internal" and self.materialized not in ("test", "ephemeral")


@dataclass
class Reads:
    """What a daily phase takes from outside itself. Seeds count as its code."""

    models: set[str] = field(default_factory=set)  # whose rows are hashed
    sources: set[str] = field(default_factory=set)  # likewise
    undated: set[str] = field(default_factory=set)  # the models that it asks for with days='all'
    own: set[str] = field(default_factory=set)  # earlier phases, of which a day reads that day
    nearby: set[str] = field(default_factory=set)  # and those of which it reads all the days in its window


@dataclass
class Project:
    nodes: dict[str, Node]  # by unique id
    folder: str  # empty for the installed one
    files: str  # their fingerprint
    variables: str | None = None  # those given with --vars, as JSON
    version: str | None = None  # in its dbt_project.yml

    @property
    def steps(self) -> list[Node]:
        return [node for node in self.nodes.values() if node.materialized != "ephemeral"]

    def partitioned(self, phase: str) -> list[str]:
        return [key for key, node in self.nodes.items() if node.phase == phase and node.materialized == "partitioned"]

    def days_model(self, phase: str) -> str | None:
        """The model that gives its days their windows. A day is summarised with the window that it was matched with."""
        wanted = ("match" if phase == "summarise" else phase, "phase_days")
        return next((key for key, node in self.nodes.items() if (node.phase, node.materialized) == wanted), None)

    def with_ancestors(self, keys: Iterable[str], stop_at: Iterable[str] = ()) -> set[str]:
        found, waiting, ends = set[str](), list(keys), set(stop_at)
        while waiting:
            if (key := waiting.pop()) not in found and key not in ends:
                found.add(key)
                waiting += self.nodes[key].parents
        return found

    def code_of(self, phase: str) -> str:
        """Covers its partitioned models and all that they read, so an edit elsewhere rebuilds none of its days."""
        # Stored keys use DuckDB's hash function, which may differ between releases.
        used = self.with_ancestors(self.partitioned(phase))
        return fingerprint(duckdb.__version__, sorted(self.nodes[key].code for key in used))

    def reads_of(self, phase: str) -> Reads:
        reads, within = Reads(), self._within(phase)
        nodes = [self.nodes[key] for key in within]
        for key in {key for node in nodes for key in node.parents} - within:
            parent = self.nodes[key]
            if parent.materialized == "phase_days":
                continue
            if any("all" in node.asks.get(parent.name, []) for node in nodes):
                reads.undated.add(key)
            is_seen_whole = parent.materialized != "partitioned" or parent.phase == "tariffs" or key in reads.undated
            if is_seen_whole or "scope" in parent.meta:
                reads.models.add(key)
            elif not self.reads_nearby(phase, key):
                reads.own.add(str(parent.phase))
            elif "timed_by" in parent.meta:
                # Its rows in the window stand as long as their files do, and all else that cleaning read for them.
                upstream = self.reads_of(str(parent.phase))
                reads.own.add(str(parent.phase))
                reads.models |= upstream.models
                reads.undated |= upstream.undated
                reads.sources |= upstream.sources
            else:
                reads.nearby.add(str(parent.phase))
        reads.sources |= {name for node in nodes for name in node.sources} - RAW_SOURCES.get(phase, set())
        return reads

    def reads_nearby(self, phase: str, key: str) -> bool:
        """Whether the phase may see an earlier phase's model on other days than its own: macros/build/ref.sql."""
        model = self.nodes[key]
        readers = [node for node in self.nodes.values() if node.phase == phase and key in node.parents]
        readers = [node for node in readers if node.materialized != "phase_days"]
        usual = "nearby" if phase in ("clock", "match") else "this_run"
        asked = {days or usual for node in readers for days in node.asks.get(model.name, [""])}
        return model.phase != phase and "nearby" in asked

    def _within(self, phase: str) -> set[str]:
        """Its partitioned models, with the working tables, seeds and inlined models that they read."""
        outside = (
            key
            for key, node in self.nodes.items()
            if node.materialized == "phase_days"
            or (node.phase != phase and node.materialized not in ("seed", "ephemeral"))
        )
        return self.with_ancestors(self.partitioned(phase), outside)


def fingerprint_of_files(folder: Path = INSTALLED) -> str:
    """Tells without dbt whether a checkout has changed."""
    found = (file for inner in ("models", "macros", "seeds", "tests/data") for file in (folder / inner).rglob("*"))
    files = [folder / "dbt_project.yml", *(file for file in found if file.suffix in (".sql", ".csv", ".yml", ".md"))]
    return fingerprint(duckdb.__version__, {file.relative_to(folder).as_posix(): sha256_of(file) for file in files})


def commit_of(folder: Path) -> str | None:
    """The git commit that is checked out, with `-dirty` after it if the project has been edited since."""

    def git(*words: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(folder), *words]
        return subprocess.run(command, capture_output=True, check=True, text=True, errors="replace").stdout.strip()

    with suppress(OSError, subprocess.CalledProcessError):
        git("ls-files", "--error-unmatch", "dbt_project.yml")  # an installed copy may lie inside some other repository
        return git("rev-parse", "HEAD") + "-dirty" * bool(git("status", "--porcelain", "."))
    return None


def rule_counts(settings: "Settings") -> dict[str, int]:
    """All that the SQL takes from the settings. Rounded up, so that one more rule seldom needs a compilation."""
    patterns = sum(rule.pattern is not None for rule in settings.rules)
    return {"name": int(bool(settings.rules)), "pattern": 1 << max(patterns - 1, 7).bit_length()}


def installed_project(settings: "Settings") -> Project:
    """dbt takes longer to start than a small build does to run, so what it compiled is cached."""
    compiler, counts = Path(__file__).with_name("compiler.py"), rule_counts(settings)
    key = fingerprint(INSTALLED, files := fingerprint_of_files(), sha256_of(compiler), counts)
    name = f"compiled-{key}.json"
    if (text := _cached(name)) is None:
        command = [sys.executable, "-P", "-m", "reconciler.build.compiler", json.dumps(counts)]
        child = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if child.returncode:
            raise ReconcilerError(f"dbt cannot compile {INSTALLED}.\n{child.stderr.strip()[-4000:]}") from None
        _keep(name, text := child.stdout)
    return Project({key: Node(**node) for key, node in json.loads(text).items()}, "", files)


def _cached(name: str) -> str | None:
    """Its first line is a checksum of its name and the rest, since damaged SQL could still run."""
    with suppress(*NO_CACHE):
        checksum, _, text = (user_cache_path("reconciler") / name).read_text("utf-8").partition("\n")
        if checksum == fingerprint(name, text):
            return text
    return None


def _keep(name: str, text: str) -> None:
    with suppress(*NO_CACHE):
        (folder := user_cache_path("reconciler")).mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile("w", encoding="utf-8", dir=folder, prefix="compiled-", delete=False) as draft:
            draft.write(f"{fingerprint(name, text)}\n{text}")
        Path(draft.name).replace(folder / name)
        for old in sorted(folder.glob("compiled-*"), key=lambda file: file.stat().st_mtime)[:-COMPILATIONS_KEPT]:
            old.unlink()
