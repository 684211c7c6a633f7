"""Start your own dbt project on top of the marts.

The project has Reconciler as a package, and one example mart.

Example: reconciler extend my-project
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from reconciler.errors import ExitStatus, ReconcilerError, UsageError

GROUP = "Share the results"
FILES = {
    "dbt_project.yml": """\
name: my_marts
profile: reconciler

flags:
  send_anonymous_usage_stats: false

models:
  my_marts:
    +materialized: table
""",
    "models/claims_by_cycle.sql": """\
select vendor, billing_cycle, currency, sum(amount) as claimable_amount
from {{ ref('fct_vendor_errors') }}
where claim_status = 'claimable'
group by all
""",
    ".gitignore": "dbt_packages/\nlogs/\ntarget/\n",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="where the project goes; new or empty")


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.build.project import INSTALLED

    folder = arguments.folder.resolve()
    if folder.exists() and any(folder.iterdir()):
        raise UsageError(f"{folder} is not empty.")
    for name, text in (FILES | {"packages.yml": f"packages:\n  - local: {json.dumps(str(INSTALLED))}\n"}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    shutil.copy(INSTALLED / "profiles.yml", folder)
    command = [sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli()", "deps", "--quiet"]
    if subprocess.run(command, cwd=folder).returncode:
        raise ReconcilerError(f"`dbt deps` failed in {folder}.")
    print(f"Made {folder}. Add marts under its models/, and put this line in the workspace's reconciler.yml:")
    print(f"\nproject: {json.dumps(str(folder))}")
    return ExitStatus.DONE
