"""Reads a project from dbt's manifest, and has dbt compile its SQL. As a program, prints the installed one as JSON."""

import copy
import json
import os
import re
import sys
from collections.abc import Collection
from contextlib import redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dbt.adapters.factory import get_adapter_by_type
from dbt.cli.main import dbtRunner
from dbt.compilation import Compiler

from reconciler.build.days import DAILY_PHASES
from reconciler.build.project import INSTALLED, Node, Project, fingerprint_of_files
from reconciler.checksums import fingerprint
from reconciler.sql import identifier, literal

# A `--` with a quote after it may be inside a string, unless it begins the line. Jinja runs even in a SQL comment.
COMMENT = re.compile(r"""\{#.*?#\}|^[ \t]*--[^{\n]*$|--[^'"{\n]*$|/\*[^'"{]*?\*/""", re.DOTALL | re.MULTILINE)
REF = re.compile(r"ref\(\s*'(\w+)'\s*(?:,\s*days\s*=\s*'(\w+)')?")
# All that `reconciler run` does with a node's config. It refuses any other key, which only dbt would honour.
MATERIALIZATIONS = {"working_table", "partitioned", "phase_days", "table", "view", "ephemeral", "seed", "test"}
CONFIG_KEYS = {"materialized", "schema", "alias", "tags", "meta", "docs", "group", "access", "contract", "pre-hook"}
CONFIG_KEYS |= {"column_types", "severity", "where"}


class ParsedProject:
    """The project that dbt has parsed in this process."""

    def __init__(self) -> None:
        adapter = get_adapter_by_type("duckdb")  # type: ignore[no-untyped-call]
        self.config: Any = adapter.config
        self.manifest: Any = adapter.get_macro_resolver()
        ours = self.config.load_dependencies()["reconciler"]
        defaults, stated = (project.vars.to_dict() for project in (ours, self.config))
        self._variables = {
            **defaults,
            **stated,
            **stated.get("reconciler", {}),
            **self.config.cli_vars,
            **self.manifest.env_vars,
        }
        kinds = ("model", "seed", "snapshot", "test")
        nodes = {key: node for key, node in self.manifest.nodes.items() if node.resource_type in kinds}
        self.folder, has_vars = Path(self.config.project_root).resolve(), bool(self.config.cli_vars)
        self.project = Project(
            {key: self._node(node) for key, node in nodes.items()},
            str(self.folder) if has_vars or self.folder != INSTALLED else "",
            fingerprint_of_files(self.folder) + " with vars" * has_vars,
            json.dumps(self.config.cli_vars, default=str, sort_keys=True) if has_vars else None,
            self.config.version and str(self.config.version),
        )

    def compile(self, keys: Collection[str], rule_counts: dict[str, int]) -> None:
        """dbt marks the nodes that it compiles, and may yet have to run them, so it is given copies."""
        inlined = [key for key, node in self.project.nodes.items() if node.materialized == "ephemeral"]
        copies = {key: copy.deepcopy(self.manifest.nodes[key]) for key in {*keys, *inlined}}
        manifest = replace(self.manifest, nodes=self.manifest.nodes | copies)
        manifest.build_flat_graph()
        compiler, context = Compiler(self.config), {"rule_counts": rule_counts}

        def compiled(parsed: Any, text: str) -> str:
            parsed = copy.copy(parsed)
            parsed.raw_code, parsed.extra_ctes, parsed.extra_ctes_injected = text, [], False
            return str(compiler.compile_node(parsed, manifest, context, write=False).compiled_code)

        for key in keys:
            node, parsed = self.project.nodes[key], manifest.nodes[key]
            if node.materialized == "seed":
                node.sql = _seed_sql(parsed)
            elif node.materialized != "ephemeral":
                node.sql = compiled(parsed, parsed.raw_code)
                node.pre_hooks = ";".join(compiled(parsed, hook.sql) for hook in getattr(parsed.config, "pre_hook", []))
            if node.materialized == "table" and parsed.contract.enforced:
                node.sql = f"select {', '.join(map(_typed, parsed.columns.values()))} from ({node.sql}\n)"

    def _node(self, parsed: Any) -> Node:
        is_ours, config = parsed.package_name == "reconciler", parsed.config
        folders = [folder.partition("_")[2] for folder in Path(parsed.original_file_path).parent.parts]
        texts = [parsed.raw_code, *(hook.sql for hook in getattr(config, "pre_hook", [])), *self._macros(parsed)]
        texts = list(map(without_comments, texts))
        quoted = "".join(texts).replace('"', "'")
        variables = {name: value for name, value in self._variables.items() if f"'{name}'" in quoted}
        refs = REF.findall(quoted)
        seed = (parsed.checksum.checksum, config.column_types) if parsed.resource_type == "seed" else None
        return Node(
            name=parsed.alias,
            schema=parsed.schema,
            materialized=config.materialized,
            phase=next((folder for folder in folders if is_ours and folder in DAILY_PHASES), None),
            parents=sorted({key for key in parsed.depends_on_nodes if key in self.manifest.nodes}),
            sources=sorted(".".join(source) for source in parsed.sources) if parsed.resource_type != "seed" else [],
            asks={model: [days for other, days in refs if other == model] for model, _ in refs},
            code=fingerprint(parsed.name, config.materialized, config.meta, texts, variables, seed),
            is_ours=is_ours,
            is_for_development=is_ours and "development" in parsed.tags,
            only_warns=getattr(config, "severity", "").lower() == "warn",
            description=parsed.description,
            columns={name: column.description for name, column in parsed.columns.items()},
            meta=config.meta,
        )

    def _macros(self, parsed: Any) -> list[str]:
        found, waiting = set[str](), list(parsed.depends_on.macros)
        while waiting:
            if (key := waiting.pop()) not in found:
                found.add(key)
                waiting += self.manifest.macros[key].depends_on.macros
        return [self.manifest.macros[key].macro_sql for key in sorted(found) if not key.startswith("macro.dbt")]


def without_comments(text: str) -> str:
    return "\n".join(line.rstrip() for line in COMMENT.sub("", text).splitlines() if line.strip())


def refuse_other_config(parsed: Any) -> None:
    usual = type(parsed.config)().to_dict()
    others = [key for key, value in parsed.config.to_dict().items() if value != usual.get(key)]
    others = sorted(set(others) - CONFIG_KEYS)
    if parsed.config.materialized not in MATERIALIZATIONS:
        others = [f"materialized='{parsed.config.materialized}'"]
    if getattr(parsed, "language", "sql") != "sql":
        others = ["a Python model"]
    if others:
        raise ValueError(
            f"{parsed.original_file_path} uses {', '.join(others)}, which `reconciler run` cannot do without dbt. "
            f"Remove that, or have dbt run the build: in reconciler.yml, set `project: {INSTALLED}`."
        )


def _typed(column: Any) -> str:
    return f"{identifier(column.name)}::{column.data_type} as {identifier(column.name)}"


def _seed_sql(seed: Any) -> str:
    """A column is text unless the seed states its type."""
    file = Path(seed.root_path) / seed.original_file_path
    casts = [f"{identifier(name)}::{kind} as {identifier(name)}" for name, kind in seed.config.column_types.items()]
    replaced = f"replace ({', '.join(casts)})" if casts else ""
    return f"""select * {replaced}
        from read_csv({literal(file)}, header = true, all_varchar = true, delim = ',', quote = '"', escape = '"')"""


def forget_dbt_settings() -> None:
    """They were set for the user's own projects, and could pick another target or leave out models and tests."""
    for name in [name for name in os.environ if name.startswith("DBT_") and not name.startswith("DBT_ENV_")]:
        del os.environ[name]


def _compile_installed(rule_counts: dict[str, int]) -> dict[str, Node]:
    forget_dbt_settings()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["RECONCILER_WORKSPACE"] = folder
        words = ["parse", "--project-dir", str(INSTALLED), "--profiles-dir", str(INSTALLED), "--no-write-json"]
        words += ["--target-path", folder, "--log-path", folder, "--log-level", "none", "--log-level-file", "none"]
        if error := dbtRunner().invoke(words).exception:
            raise error
        parsed = ParsedProject()
        nodes = {key: node for key, node in parsed.project.nodes.items() if not node.is_for_development}
        for key in nodes:
            refuse_other_config(parsed.manifest.nodes[key])
        parsed.compile(nodes, rule_counts)
    return nodes


if __name__ == "__main__":
    try:
        with redirect_stdout(sys.stderr):
            installed = _compile_installed(json.loads(sys.argv[1]))
    except Exception as failure:
        sys.exit(str(failure))
    json.dump({key: asdict(node) for key, node in installed.items()}, sys.stdout)
