"""Propose the settings for a file or a vendor's folder.

Shows what each file seems to contain and how it would be read. With --write, the feeds are added to reconciler.yml.

Example: reconciler inspect my-company/inbox/acme --write
"""

import argparse
import shlex
from pathlib import Path
from typing import get_args

from reconciler.errors import ExitStatus, UsageError
from reconciler.records import Kind
from reconciler.workspace import Workspace

GROUP = "Get started"
_HOW_TO_USE = "Paste this feed under `feeds:` in reconciler.yml, and name the vendor as it is under `vendors`:"
_HOW_TO_WRITE = "Paste these into reconciler.yml, or have --write add them:"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", type=Path, help="a file, or a folder of one vendor's files")
    parser.add_argument("--kind", choices=get_args(Kind), help="what the files hold, if that is recognised wrongly")
    parser.add_argument("--vendor", help="the vendor's name under `vendors` (default: from the file's folder or name)")
    parser.add_argument("--write", action="store_true", help="add the feeds, and a new vendor, to reconciler.yml")
    parser.add_argument(
        "--table", action="store_true", help="write how an invoice is read as a table that you can correct by hand"
    )
    parser.add_argument(
        "--vocabulary",
        metavar="FILE",
        type=Path,
        help="more names of columns (default: the workspace's vocabulary.yml)",
    )


def main(arguments: argparse.Namespace) -> ExitStatus:
    """All but the settings is printed as comments, so the whole output is valid YAML."""
    from reconciler.ingest.recognise import one_invoice, printing, vendor
    from reconciler.ingest.recognise.vocabulary import FILE_NAME, Vocabulary
    from reconciler.settings.adding import add_entries, patterns_in_comments
    from reconciler.settings.file import Settings, read_settings

    path: Path = arguments.path
    for given in filter(None, (path, arguments.vocabulary)):
        if not given.exists():
            raise UsageError(f"There is no file or folder {given}.")
    workspace = _workspace_of(path)
    if (arguments.write or arguments.table) and not workspace:
        option = "--write" if arguments.write else "--table"
        raise UsageError(f"{option} needs files that are in a workspace's inbox. Move {path} there first.")
    if arguments.table and (path.is_dir() or arguments.write):
        raise UsageError("--table is for one invoice. Name its file, and leave out --write.")
    try:
        settings = read_settings(workspace) if workspace else Settings()
    except UsageError as mistake:
        if arguments.write or arguments.table:
            raise
        print(
            printing.comments(["The settings have a mistake, so they are not used:", *str(mistake).splitlines(), ""]),
            end="",
        )
        settings = Settings()  # they may be half written, and waiting for this very feed
    if (
        workspace
        and path.is_file()
        and (status := one_invoice.inspect(path, workspace, settings, arguments.table)) is not None
    ):
        return status
    own_words = workspace.root / FILE_NAME if workspace and (workspace.root / FILE_NAME).is_file() else None
    vocabulary = Vocabulary(arguments.vocabulary or own_words)

    waiting = patterns_in_comments(workspace) if workspace and arguments.write else []
    addition = vendor.for_path(path, arguments.vendor, arguments.kind, vocabulary, settings, waiting)
    print(addition.report, end="")
    if arguments.write and workspace and addition.is_new:
        feeds = "".join(each.as_written() for each in addition.feeds)
        add_entries(workspace, {"vendors": addition.vendors, "feeds": feeds})
        then = "Answer each QUESTION there, and then" if addition.open_questions else "Next"
        advice = f"Added to {workspace.settings_file}. {then}: reconciler run {shlex.quote(str(workspace.root))}"
    elif arguments.write or not addition.feeds:
        advice = "Nothing was added, as no file needs a new feed or could be given one."
    else:
        advice = _HOW_TO_WRITE if path.is_dir() else _HOW_TO_USE
    print(printing.comments([advice]) + vendor.as_yaml(addition, path.is_dir() or arguments.write), end="")
    return ExitStatus.NEEDS_A_PERSON if addition.open_questions else ExitStatus.DONE


def _workspace_of(path: Path) -> Workspace | None:
    whole = path.absolute()
    found = (Workspace(folder.parent) for folder in (whole, *whole.parents) if folder.name == "inbox")
    return next((workspace for workspace in found if workspace.settings_file.is_file()), None)
