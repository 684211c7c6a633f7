"""Writes `marts.duckdb` from the working database, and swaps it in whole."""

import re

from duckdb import DuckDBPyConnection

from reconciler.build.kept import KeptModels
from reconciler.build.manifest import replace_durably
from reconciler.sql import identifier, literal
from reconciler.workspace import Workspace

# The drivers that BI tools ship lag behind DuckDB itself.
STORAGE_VERSION = "v1.4.0"
RELATION = re.compile(r'"?work"?\."?\w+"?\."?(\w+)"?')


def write_marts(db: DuckDBPyConnection, workspace: Workspace, kept: KeptModels, marts: list[str]) -> None:
    """A mart that is a view of kept models stays a view of their files, so publishing does not grow with history."""
    draft = workspace.scratch / "marts.duckdb"
    for leftover in workspace.scratch.glob("marts.duckdb*"):
        leftover.unlink()
    db.execute(f"attach {literal(draft)} as published (storage_version '{STORAGE_VERSION}')")
    try:
        db.begin()
        for mart in marts:
            _copy(db, kept, mart)
        db.commit()
    except BaseException:
        db.rollback()
        raise
    finally:
        db.execute("detach published")
    replace_durably(draft, workspace.marts)


def _copy(db: DuckDBPyConnection, kept: KeptModels, mart: str) -> None:
    here = "database_name = 'work' and schema_name = 'main'"
    [(definition, description)] = db.execute(
        f"""select sql, comment from duckdb_views() where {here} and view_name = $1
            union all select '', comment from duckdb_tables() where {here} and table_name = $1""",
        [mart],
    ).fetchall()
    target = f"published.main.{identifier(mart)}"
    inputs = set(RELATION.findall(definition))
    if inputs and inputs <= kept.manifest.files.keys():
        kind = "view"
        query = RELATION.sub(lambda found: kept.relation(found[1]), definition.split(" AS ", 1)[1])
    else:
        kind, query = "table", f"from work.main.{identifier(mart)}"
    db.execute(f"create {kind} {target} as {query}")
    db.execute(f"comment on {kind} {target} is {literal(description or '')}")
    columns = f"select column_name, comment from duckdb_columns() where {here} and table_name = ? and comment <> ''"
    for column, comment in db.execute(columns, [mart]).fetchall():
        db.execute(f"comment on column {target}.{identifier(column)} is {literal(comment)}")
