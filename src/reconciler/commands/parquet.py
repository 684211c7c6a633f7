"""Copy the marts to Parquet files, for a warehouse or BI tool.

Run it again with the same folder, and only the days that changed are rewritten. manifest.json lists the files,
describes their columns, and names the build that they came from.

Example: reconciler parquet my-company --out marts
"""

import argparse
from difflib import get_close_matches
from pathlib import Path

from reconciler.errors import ExitStatus, UsageError
from reconciler.text import counted
from reconciler.workspace import Workspace

GROUP = "Share the results"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("--out", metavar="FOLDER", type=Path, required=True, help="the folder for the files")
    parser.add_argument("--only", metavar="MART", nargs="+", help="export only these marts (default: all)")


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.audit.log import record_if_writable
    from reconciler.outputs.folder import output_folder
    from reconciler.outputs.marts import open_marts
    from reconciler.outputs.parquet import export_marts

    workspace = Workspace.open(arguments.folder)
    with open_marts(workspace) as marts:
        names = _chosen([name for (name,) in marts.sql("show tables").fetchall()], arguments.only)
        with output_folder(workspace, arguments.out, "parquet") as output:
            manifest = export_marts(marts, names, arguments.out, output)
    rows = {name: mart["rows"] for name, mart in manifest["marts"].items()}
    details = {"folder": str(arguments.out.resolve()), "build_id": manifest["build_id"], "rows": rows}
    record_if_writable(workspace, "parquet", details)
    written = sum(len(mart["files"]) for mart in manifest["marts"].values()) - len(output.kept)
    print(f"{arguments.out} has {counted(len(rows), 'mart')} of the build {manifest['build_id']}.")
    print(f"Files: {written:,} written, {len(output.kept):,} unchanged.")
    return ExitStatus.DONE


def _chosen(published: list[str], wanted: list[str] | None) -> list[str]:
    for name in wanted or []:
        if name not in published:
            [nearest] = get_close_matches(name, published, n=1, cutoff=0)
            raise UsageError(f"There is no mart named {name!r}. The nearest is {nearest}.")
    return [name for name in published if wanted is None or name in wanted]
