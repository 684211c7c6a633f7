"""Loads a Parquet export of the marts into PostgreSQL, for Metabase, Power BI or any SQL client.

    reconciler parquet my-company --out marts
    python load_postgresql.py marts "postgresql://loader@warehouse/finance?sslmode=verify-full"

Only the files that changed since the last load are loaded. It is one transaction, so readers never see half a load.
It needs the packages duckdb and psycopg, and nothing of Reconciler's, so you can copy it and change it.
"""

import argparse
import hashlib
import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import psycopg
from psycopg.sql import SQL, Identifier, Literal

# DuckDB's other types, such as DECIMAL(38,8) and TIMESTAMP, have the same name in PostgreSQL.
TYPES = {"VARCHAR": "text", "DOUBLE": "double precision", "FLOAT": "real", "TINYINT": "smallint", "JSON": "jsonb"}
LOADED = """
    create table if not exists loaded_files (
        mart text, call_date date, sha256 text, column_types text, build_id text, loaded_at timestamptz default now()
    )
"""


def type_in_postgresql(kind: str) -> str:
    if re.search(r"^(MAP|STRUCT)|\]$", kind):
        return "jsonb"
    if re.fullmatch(r"U\w*INT\w*|HUGEINT", kind):
        return "numeric"
    if not re.fullmatch(r"[A-Z ]+(\(\d+, ?\d+\))?", kind):
        sys.exit(f"The type {kind} is not known. Add it to TYPES.")
    return TYPES.get(kind, kind)


def load_mart(db: psycopg.Connection, folder: Path, name: str, mart: dict, build_id: str) -> int:
    """Returns how many files were loaded."""
    table, types = Identifier(name), {column["name"]: type_in_postgresql(column["type"]) for column in mart["columns"]}
    # A table is made again only when its columns change, so the views that you build on it last.
    query = "select from loaded_files where mart = %s and column_types = %s and to_regclass(%s) is not null"
    if db.execute(query, [name, json.dumps(types), table.as_string()]).fetchone() is None:
        if db.execute("delete from loaded_files where mart = %s", [name]).rowcount:
            db.execute(SQL("drop table if exists {}").format(table))
        columns = SQL(", ").join(SQL("{} {}").format(Identifier(column), SQL(kind)) for column, kind in types.items())
        db.execute(SQL("create table {} ({})").format(table, columns))
        if "/" in mart["files"][0]["path"]:
            db.execute(SQL("create index on {} (call_date)").format(table))
    db.execute(SQL("comment on table {} is {}").format(table, Literal(mart["description"])))
    for column in mart["columns"]:
        target = Identifier(name, column["name"])
        db.execute(SQL("comment on column {} is {}").format(target, Literal(column["description"])))

    loaded = dict(db.execute("select sha256, call_date from loaded_files where mart = %s", [name]).fetchall())
    exported = {file["sha256"]: file for file in mart["files"]}
    for sha256 in loaded.keys() - exported.keys():
        day = SQL("call_date = {}").format(Literal(loaded[sha256])) if loaded[sha256] else SQL("call_date is null")
        rows = day if "/" in mart["files"][0]["path"] else SQL("true")
        db.execute(SQL("delete from {} where {}").format(table, rows))
        db.execute("delete from loaded_files where mart = %s and sha256 = %s", [name, sha256])
    new = [file for sha256, file in exported.items() if sha256 not in loaded]
    for file in new:
        copy_file(db, folder / file["path"], file["sha256"], name, types)
        entry = [name, file["call_date"], file["sha256"], json.dumps(types), build_id]
        db.execute("insert into loaded_files values (%s, %s, %s, %s, %s)", entry)
    return len(new)


def copy_file(db: psycopg.Connection, file: Path, sha256: str, name: str, types: dict[str, str]) -> None:
    # PostgreSQL's text cannot hold the character 0, which a rejected row may have.
    cleaned = {"text": "replace({}, chr(0), ' ')", "jsonb": r"regexp_replace(to_json({}), '\\u0000', '\\u0020', 'g')"}
    values = [cleaned.get(kind, "{}").format(Identifier(column).as_string()) for column, kind in types.items()]
    with TemporaryDirectory() as scratch, file.open("rb") as parquet:
        rows = duckdb.read_parquet(re.sub(r"([*?\[])", r"[\1]", str(file)), hive_partitioning=False)
        rows.select(", ".join(values)).write_csv(f"{scratch}/rows.csv", header=False)
        if hashlib.file_digest(parquet, "sha256").hexdigest() != sha256:
            sys.exit(f"{file} is not the file in the manifest, so nothing was loaded. Is an export still running?")
        command = SQL("copy {} from stdin (format csv)").format(Identifier(name))
        with Path(scratch, "rows.csv").open("rb") as text, db.cursor().copy(command) as copy:
            while block := text.read(1 << 20):
                copy.write(block)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="the folder that `reconciler parquet` wrote")
    parser.add_argument("database", help="a PostgreSQL URL. Put the password in PGPASSWORD or ~/.pgpass")
    parser.add_argument("--schema", default="reconciler", help="made if it is missing (default: reconciler)")
    arguments = parser.parse_args()
    manifest = json.loads((arguments.folder / "manifest.json").read_bytes())
    with psycopg.connect(arguments.database, client_encoding="utf8") as db:
        db.execute(SQL("create schema if not exists {0}; set search_path = {0}").format(Identifier(arguments.schema)))
        db.execute(f"{LOADED}; lock table loaded_files in exclusive mode")
        marts = manifest["marts"].items()
        files = sum(load_mart(db, arguments.folder, name, mart, manifest["build_id"]) for name, mart in marts)
    print(f"Files loaded: {files:,}. The schema {arguments.schema} now has the build {manifest['build_id']}.")


if __name__ == "__main__":
    main()
