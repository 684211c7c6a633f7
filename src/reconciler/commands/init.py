"""Make an empty workspace for your own files.

A workspace is a folder with your settings (reconciler.yml) and an inbox for your files.

Example: reconciler init my-company
"""

import argparse
import shlex
from importlib.resources import files

from reconciler.errors import ExitStatus, UsageError
from reconciler.workspace import Workspace

GROUP = "Get started"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the folder to make it in")


def main(arguments: argparse.Namespace) -> ExitStatus:
    workspace = Workspace.at(arguments.folder)
    if workspace.settings_file.exists() or workspace.settings_file.is_symlink():
        raise UsageError(f"{workspace.settings_file} already exists, and was left as it is.")
    for folder in (*workspace.inbox.parents, workspace.inbox):
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder} is a file, and a folder is needed there.")
    workspace.inbox.mkdir(parents=True, exist_ok=True)
    workspace.settings_file.write_bytes(files("reconciler.settings").joinpath("template.yml").read_bytes())
    print(f"""Made a workspace in {workspace.root}. Next:
  1. Copy your call logs, and your vendors' CDRs, rate decks and invoices, into {workspace.inbox}
  2. Describe them in {workspace.settings_file}, or for each vendor's folder: reconciler inspect FOLDER --write
  3. reconciler run {shlex.quote(str(workspace.root))}""")
    return ExitStatus.DONE
