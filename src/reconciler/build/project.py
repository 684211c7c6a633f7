"""Finds the dbt project, and fingerprints its code so that edited SQL rebuilds what it decides."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

import duckdb

PACKAGE = Path(__file__).parents[1]
# A wheel carries the project inside the package. In a checkout it is at the root.
PROJECT = PACKAGE / "dbt" if (PACKAGE / "dbt").is_dir() else PACKAGE.parents[1]


def fingerprint(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=str, sort_keys=True).encode()).hexdigest()[:20]


def _of_files(files: Iterable[Path]) -> str:
    # Stored keys use DuckDB's hash function, which may differ between releases.
    return fingerprint(duckdb.__version__, sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files))


def _files(project: Path, *folders: str) -> list[Path]:
    found = (file for folder in folders for file in (project / folder).rglob("*"))
    return [file for file in found if file.suffix in (".sql", ".csv", ".yml", ".md")]


def whole_code(project: Path) -> str:
    return _of_files([project / "dbt_project.yml", *_files(project, "models", "macros", "seeds", "tests/data")])


def kept_stages(project: Path) -> dict[str, str]:
    """The stage of each kept model."""
    models = {
        file.stem: file.read_text(encoding="utf-8") for file in _files(project, "models") if file.suffix == ".sql"
    }
    found = {name: re.search(r"stage['\"]\s*:\s*['\"](\w+)", sql) for name, sql in models.items()}
    return {name: stage[1] for name, stage in found.items() if stage}


def stage_code(project: Path, stage: str) -> str:
    """Covers the macros, the stage's kept models and all that they select from."""
    nodes = {file.stem: file for file in _files(project, "models", "seeds") if file.suffix in (".sql", ".csv")}
    sql = {name: file.read_text(encoding="utf-8") for name, file in nodes.items() if file.suffix == ".sql"}
    macros = _files(project, "macros")
    waiting = [name for name, its_stage in kept_stages(project).items() if its_stage == stage]
    waiting += [name for macro in macros for name in _refs(macro.read_text(encoding="utf-8"))]
    used: set[str] = set()
    while waiting:
        name = waiting.pop()
        if name in nodes and name not in used:
            used.add(name)
            waiting += _refs(sql.get(name, ""))
    return _of_files([project / "dbt_project.yml", *macros, *(nodes[name] for name in used)])


def _refs(sql: str) -> list[str]:
    return re.findall(r"ref\(\s*['\"](\w+)['\"]", sql)
