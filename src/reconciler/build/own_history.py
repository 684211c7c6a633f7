"""Keeps the snapshots and incremental models of a user's own project, which no build could make again.

dbt works on them in the scratch database. Each build starts from the kept copies, and only one that counts replaces
them. So neither a dry run nor a failed build leaves a trace, and the scratch folder can be deleted.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from reconciler.build.project import Node
from reconciler.durable import replace
from reconciler.sql import identifier, literal
from reconciler.workspace import Workspace


def history_file(workspace: Workspace) -> Path:
    return workspace.store / "own_history.duckdb"


def has_history(node: Node) -> bool:
    return node.materialized in ("snapshot", "incremental")


def restore_history(db: DuckDBPyConnection, workspace: Workspace, nodes: list[Node]) -> None:
    if not nodes:
        return
    [(work,)] = db.sql("select current_database()").fetchall()
    if not history_file(workspace).exists():
        # Until a workspace has the file, the only copies are in the scratch database and the marts.
        if workspace.marts.exists():
            with _attached(db, workspace.marts, "read_only") as marts:
                _copy(db, [node for node in nodes if not _is_in(db, work, node)], marts, work)
        keep_history(db, workspace, nodes)
    for node in nodes:
        if _is_in(db, work, node):
            db.execute(f"drop table {node.relation}")
    with _attached(db, history_file(workspace), "read_only") as kept:
        _copy(db, nodes, kept, work)


def keep_history(db: DuckDBPyConnection, workspace: Workspace, nodes: list[Node]) -> None:
    """The tables of other nodes stay, even those that have left the project."""
    if not nodes:
        return
    [(work,)] = db.sql("select current_database()").fetchall()
    file, draft = history_file(workspace), workspace.scratch / "own_history.duckdb"
    for leftover in draft.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    if file.exists():
        shutil.copyfile(file, draft)
    with _attached(db, draft, "read_write") as kept:
        _copy(db, nodes, work, kept)
    replace(draft, file)


@contextmanager
def _attached(db: DuckDBPyConnection, file: Path, mode: str) -> Iterator[str]:
    db.execute(f"attach {literal(file)} as history ({mode})")
    try:
        yield "history"
    finally:
        db.execute("detach history")


def _is_in(db: DuckDBPyConnection, database: str, node: Node) -> bool:
    query = "from duckdb_tables() where database_name = ? and schema_name = ? and table_name = ?"
    return bool(db.execute(query, [database, node.schema, node.name]).fetchall())


def _copy(db: DuckDBPyConnection, nodes: Iterable[Node], source: str, target: str) -> None:
    for node in (node for node in nodes if _is_in(db, source, node)):
        db.execute(f"create schema if not exists {identifier(target)}.{identifier(node.schema)}")
        db.execute(
            f"create or replace table {identifier(target)}.{node.relation} as from {identifier(source)}.{node.relation}"
        )
