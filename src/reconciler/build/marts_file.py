"""Writes a draft of `marts.duckdb` from the working database."""

import json
from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from reconciler.build.database import cursor_of
from reconciler.build.project import Node, Project
from reconciler.build.session import Session
from reconciler.sql import identifier, literal

# The drivers that BI tools ship lag behind DuckDB itself.
STORAGE_VERSION = "v1.0.0"
# DuckDB 1 turns if() into a case as it parses. DuckDB 2 stores it in a view as a call, which DuckDB 1 must then find.
IF_FOR_OLD_READERS = 'create macro "if"(test, chosen, otherwise) as case when test then chosen else otherwise end'


def write_draft(db: DuckDBPyConnection, session: Session) -> None:
    draft = session.workspace.draft_marts
    for leftover in draft.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    statements = ";\n".join(_statements(db, session))
    db.execute(f"attach {literal(draft)} as published (storage_version '{STORAGE_VERSION}')")
    try:
        with cursor_of(db) as writer:
            writer.execute(f"use published; reset force_compression; begin; {statements}; commit")
    finally:
        db.execute("detach published")


def _statements(db: DuckDBPyConnection, session: Session) -> Iterator[str]:
    """Views of partitioned models stay views, so that publishing does not copy history."""
    [(work,)] = db.sql("select current_database()").fetchall()
    marts = [node for node in session.project.nodes.values() if node.is_mart]
    views = [mart for mart in marts if _stays_a_view(db, session.project, mart)]
    parents = {node.name: node for view in views for node in _parents(session.project, view) if not node.is_mart}
    partitioned = [node for node in parents.values() if node.materialized == "partitioned"]

    for schema in {"internal", *(mart.schema for mart in marts)}:
        yield f"create schema if not exists {identifier(schema)}"
    for node in [*marts, *parents.values()]:
        if node not in views and node not in partitioned:
            yield f"create table {_relation(node)} as from {identifier(work)}.{_relation(node)}"
    yield IF_FOR_OLD_READERS
    yield "create table internal.partitioned_models (model varchar, about varchar)"
    for node in partitioned:
        yield f"create view {_relation(node)} as {session.partitions.select(db, node.name, str(node.phase))}"
        yield f"insert into internal.partitioned_models values ({literal(node.name)}, {literal(_about(session, node))})"
    query = "select view_name, sql from duckdb_views() where schema_name = 'main' and not internal"
    definitions = dict(db.sql(query).fetchall())
    yield from (definitions[view.name] for view in views)

    for mart in marts:
        described = {f"{'view' if mart in views else 'table'} {_relation(mart)}": mart.description}
        present = mart.columns if mart.is_ours else db.sql(f"from {_relation(mart)}").columns
        described |= {f"column {_relation(mart)}.{identifier(name)}": mart.columns.get(name, "") for name in present}
        yield from (f"comment on {target} is {literal(text)}" for target, text in described.items() if text)


def _stays_a_view(db: DuckDBPyConnection, project: Project, mart: Node) -> bool:
    if not (mart.is_ours and mart.materialized == "view"):
        return False
    if not any(parent.materialized == "partitioned" for parent in _parents(project, mart)):
        return False
    most_rows = mart.meta.get("copied_up_to_rows")
    return not most_rows or db.execute(f"select count(*) from {_relation(mart)}").fetchall()[0][0] > most_rows


def _parents(project: Project, node: Node) -> Iterator[Node]:
    for parent in (project.nodes[key] for key in node.parents):
        yield from _parents(project, parent) if parent.materialized == "ephemeral" else [parent]


def _about(session: Session, node: Node) -> str:
    """Enough to read the model where the workspace has been moved to, or with its archived days."""
    root, parts = session.workspace.root, session.manifest.parts[str(node.phase)]
    built = session.workspace.built.relative_to(root).as_posix()
    frozen = [file.location for file in session.partitions.frozen if file.model == node.name]
    about = {
        "columns": session.manifest.columns[node.name],
        "files": [f"{built}/{path}" for part in parts for path in part.files.get(node.name, [])],
        "older_files": [file.relative_to(root).as_posix() for file in frozen],
    }
    return json.dumps(about)


def _relation(node: Node) -> str:
    return f"{identifier(node.schema)}.{identifier(node.name)}"
