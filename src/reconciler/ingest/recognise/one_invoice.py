"""Shows how a workspace's own feed reads one invoice, and writes the table in which a person corrects that."""

import shlex
from pathlib import Path

from reconciler.errors import ExitStatus, ReconcilerError, UnreadableFileError
from reconciler.ingest.read.invoices.corrections import as_table, hash_of
from reconciler.ingest.read.invoices.invoice import Invoice
from reconciler.ingest.recognise import printing
from reconciler.ingest.recognise.printed import BY_HAND, read_as, shown
from reconciler.settings.corrections import name_of
from reconciler.settings.file import Settings
from reconciler.settings.file_names import matches
from reconciler.workspace import Workspace


def inspect(path: Path, workspace: Workspace, settings: Settings, writes_table: bool) -> ExitStatus | None:
    """None if no feed reads the file as an invoice yet, and no table is wanted."""
    name = path.absolute().relative_to(workspace.inbox).as_posix()
    feeds = [key for key, feed in settings.feeds.items() if feed.is_printed and matches(name, feed.files)]
    if not feeds and not writes_table:
        return None
    try:
        invoice = read_as(path, settings.feeds[feeds[0]]) if feeds else read_as(path)
    except UnreadableFileError as error:
        if not writes_table:
            raise ReconcilerError(f"{path.name}: {error} {BY_HAND}") from None
        invoice = Invoice(questions=[str(error)])
    title = f"{path.name}, as the feed {feeds[0]} reads it:" if feeds else f"{path.name}, which has no feed yet:"
    print(printing.comments([title, "", *shown(invoice)]) + printing.questions(invoice.questions), end="")
    if writes_table:
        table = workspace.root / name_of(name, hash_of(path))
        is_new = not table.exists()
        if is_new:
            table.parent.mkdir(parents=True, exist_ok=True)
            table.write_text(as_table(invoice), encoding="utf-8-sig")
        then = workspace.run_command if feeds else f"reconciler inspect {shlex.quote(str(path))} --write"
        steps = "Open it beside the invoice, correct it, write your name after `Checked by`, and save it as CSV."
        print(
            printing.comments(["", f"{'Wrote' if is_new else 'Kept'} the table {table}", steps, f"Then: {then}"]),
            end="",
        )
        return ExitStatus.NEEDS_A_PERSON if is_new or invoice.questions else ExitStatus.DONE
    return ExitStatus.NEEDS_A_PERSON if invoice.questions else ExitStatus.DONE
