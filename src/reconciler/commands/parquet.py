"""Write the marts as Parquet files, one each."""

import argparse
from difflib import get_close_matches
from pathlib import Path

from reconciler.errors import ExitStatus, UsageError
from reconciler.workspace import Workspace

GROUP = "Share the results"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("--out", metavar="FOLDER", type=Path, required=True, help="an earlier export there is replaced")
    parser.add_argument("--only", metavar="MART", nargs="+", help="these marts alone (default: all)")


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.audit.log import record_if_writable
    from reconciler.outputs.folder import output_folder
    from reconciler.outputs.marts import open_marts
    from reconciler.sql import identifier, literal

    workspace = Workspace.open(arguments.folder)
    with open_marts(workspace) as marts:
        names = _chosen([name for (name,) in marts.sql("show tables").fetchall()], arguments.only)
        with output_folder(workspace, arguments.out, "parquet") as drafts:
            rows = {}
            for name in names:
                file = literal((drafts / f"{name}.parquet").resolve())
                [(rows[name],)] = marts.execute(f"copy (from {identifier(name)}) to {file} (format parquet)").fetchall()
    record_if_writable(workspace, "parquet", {"folder": str(arguments.out.resolve()), "rows": rows})
    for name, count in rows.items():
        print(f"{count:>13,}  {name}.parquet")
    print(f"Wrote {arguments.out}")
    return ExitStatus.DONE


def _chosen(published: list[str], wanted: list[str] | None) -> list[str]:
    for name in wanted or []:
        if name not in published:
            [nearest] = get_close_matches(name, published, n=1, cutoff=0)
            raise UsageError(f"There is no mart named {name!r}. The nearest is {nearest}.")
    return [name for name in published if wanted is None or name in wanted]
