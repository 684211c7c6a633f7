"""Copies the marts to Parquet files, and rewrites only the files whose rows have changed."""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from reconciler.checksums import fingerprint, sha256_of
from reconciler.outputs.folder import Output
from reconciler.outputs.marts import Record, all_rows
from reconciler.sql import identifier, literal

MANIFEST = "manifest.json"
# These grow with every call, so each is a folder with a file for each call_date.
BY_DAY = ("fct_call_reconciliation", "fct_call_records", "fct_call_costs", "fct_vendor_errors")
# Where a moved workspace's marts are stood in for by views, the comments are still in the attached file.
COMMENTS = """
    select column_name, comment from duckdb_columns()
    where database_name = 'marts' and schema_name = 'main' and table_name = $mart
    union all
    select null, comment from (
        select database_name, schema_name, table_name, comment from duckdb_tables()
        union all
        select database_name, schema_name, view_name, comment from duckdb_views()
    )
    where database_name = 'marts' and schema_name = 'main' and table_name = $mart
"""


class Part(NamedTuple):
    """The rows of one file."""

    path: str
    day: date | None
    condition: str
    rows: int
    digest: int | None


def export_marts(marts: DuckDBPyConnection, names: list[str], folder: Path, output: Output) -> Record:
    """Returns the manifest."""
    earlier = _earlier_files(folder, output)
    [build] = all_rows(marts, "select build_id, built_at, reconciler_version from fct_builds")
    manifest = {
        "build_id": build["build_id"],
        "built_at": f"{build['built_at'].isoformat()}Z",
        "reconciler_version": build["reconciler_version"],
        "marts": {name: _export(marts, name, earlier, output) for name in names},
    }
    (output.drafts / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    return manifest


def _earlier_files(folder: Path, output: Output) -> dict[str, Record]:
    """The entries of the last manifest whose files are still as it describes them."""
    listed = json.loads((folder / MANIFEST).read_bytes())["marts"].values() if MANIFEST in output.earlier else []
    files = (file for mart in listed for file in mart["files"])
    return {file["path"]: file for file in files if output.earlier.get(file["path"]) == file["sha256"]}


def _export(marts: DuckDBPyConnection, name: str, earlier: dict[str, Record], output: Output) -> Record:
    comments = dict(marts.execute(COMMENTS, {"mart": name}).fetchall())
    columns = [
        {"name": column, "type": kind, "description": comments.get(column)}
        for column, kind, *_ in marts.sql(f"describe {identifier(name)}").fetchall()
    ]
    about = {"description": comments.get(None), "columns": columns}
    described = {"description": comments.get(None) or "", "columns": json.dumps(columns)}
    metadata = ", ".join(f"{key}: {literal(text)}" for key, text in described.items())
    files = []
    for part in _parts(marts, name):
        content = fingerprint(about, part.rows, part.digest)
        if (file := earlier.get(part.path)) and file["content"] == content:
            output.kept.add(part.path)
        else:
            draft = (output.drafts / part.path).resolve()
            draft.parent.mkdir(exist_ok=True)
            rows = f"from {identifier(name)} where {part.condition}"
            marts.execute(f"copy ({rows}) to {literal(draft)} (format parquet, kv_metadata {{{metadata}}})")
            file = {"path": part.path, "call_date": part.day and str(part.day), "rows": part.rows}
            file |= {"sha256": sha256_of(draft), "content": content}
        files.append(file)
    return about | {"rows": sum(file["rows"] for file in files), "files": files}


def _parts(marts: DuckDBPyConnection, name: str) -> Iterator[Part]:
    """Every row is hashed, so no kind of change can be missed."""
    day = "call_date" if name in BY_DAY else "null::date"
    query = f"select {day}, count(*), sum(hash(whole_row)) from {identifier(name)} as whole_row group by 1 order by 1"
    # An empty mart gets one file, which shows its columns.
    for on, rows, digest in marts.sql(query).fetchall() or [(None, 0, None)]:
        path = f"{name}.parquet/{on or 'no-date'}.parquet" if name in BY_DAY else f"{name}.parquet"
        yield Part(path, on, f"{day} = date '{on}'" if on else f"{day} is null", rows, digest)
