"""Record that a dispute was sent, answered or credited.

If a vendor's credit quotes the ticket that you give with --reference, the credit is tied to this dispute.

Examples:
  reconciler track my-company acme INV-1042-D1 sent
  reconciler track my-company acme INV-1042-D1 answered --file returned.xlsx
  reconciler track my-company acme INV-1042-D1 accepted --amount 120.50
"""

import argparse
import re
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from reconciler.audit.arguments import Author, add_author, iso_date
from reconciler.errors import ExitStatus, UsageError
from reconciler.ledger import open_ledger
from reconciler.outputs.disputes.drafts import discard_drafts
from reconciler.outputs.disputes.naming import check_vendor, run_needed
from reconciler.outputs.disputes.tracking import ANSWERS, STATES, Tracker, find_pack
from reconciler.outputs.marts import open_marts
from reconciler.settings.file import read_settings
from reconciler.text import printable
from reconciler.workspace import Workspace

GROUP = "Dispute and close"
AGREEING = ("accepted", "answered")
ONLY_WITH = {
    "amount": ("accepted", "credited"),
    "due": AGREEING,
    "pack": ("sent",),
    "file": ("answered",),
    "means": ("answered",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("vendor", metavar="VENDOR", help="the vendor's name in reconciler.yml")
    parser.add_argument("dispute", metavar="DISPUTE_ID", help="the pack's reference, such as INV-1042-D1")
    parser.add_argument("state", metavar="STATE", choices=STATES, help=", ".join(STATES))
    parser.add_argument("--on", metavar="DATE", type=iso_date, help="the day it happened (default: today)")
    parser.add_argument("--amount", type=_amount, help="the total accepted or credited so far (default: all)")
    parser.add_argument(
        "--due", metavar="DATE", type=iso_date, help="expect the credit on the first invoice issued from this day"
    )
    parser.add_argument("--pack", metavar="FOLDER", type=Path, help="the pack that was sent, if several were written")
    parser.add_argument("--file", type=Path, help="the workbook or CSV file that the vendor returned")
    parser.add_argument(
        "--means",
        metavar="WORD=DECISION",
        type=_meaning,
        action="append",
        help="what a word in the returned file means: accepted, partial, denied or pending. You can repeat this",
    )
    add_author(parser, needs_reason=False)


def _amount(text: str) -> Decimal:
    if not re.fullmatch(r"[0-9]{1,18}(\.[0-9]{1,8})?", text):
        raise argparse.ArgumentTypeError("write an amount such as 1234.50")
    return Decimal(text)


def _meaning(text: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"\s*(.*\S)\s*=\s*(accepted|partial|denied|pending)", text)):
        raise argparse.ArgumentTypeError("write a word and accepted, partial, denied or pending, as in upheld=denied")
    return printable(found[1]), found[2]


def main(arguments: argparse.Namespace) -> ExitStatus:
    workspace, vendor, state = Workspace.open(arguments.folder), arguments.vendor, arguments.state
    for option, states in ONLY_WITH.items():
        if getattr(arguments, option) is not None and state not in states:
            raise UsageError(f"--{option} goes with {' or '.join(states)}, not with {state}.")
    if state in ("rejected", "withdrawn") and not arguments.reason:
        raise UsageError(f"Say with --reason why the dispute was {state}.")
    if state == "answered" and not arguments.file:
        raise UsageError("Name with --file the workbook or CSV file that the vendor returned.")
    check_vendor(read_settings(workspace), vendor)
    with workspace.locked(), open_ledger(workspace) as ledger:
        tracker = Tracker(workspace, ledger, Author.of(arguments), arguments.on or date.today())
        due_on = (arguments.due or _due_on(workspace, arguments)) if state in AGREEING else None
        is_new, answered = True, None
        with ledger:
            if state == "sent":
                sentence = tracker.send(vendor, arguments.dispute, arguments.pack)
            else:
                pack = find_pack(ledger, vendor, arguments.dispute)
                if state == "answered":
                    from reconciler.outputs.disputes.answers.recording import (
                        record_answers,  # the readers are slow to import
                    )

                    is_new, sentence = record_answers(
                        tracker, pack, arguments.file, dict(arguments.means or []), due_on
                    )
                else:
                    sentence = tracker.note(pack, state, arguments.amount, due_on)
                answered = pack.key if is_new and state in ANSWERS else None
        outdated = discard_drafts(workspace, ledger, answered)
    lines = [sentence, *(f"The draft {each} is older than this answer. Write it again." for each in outdated)]
    if is_new:
        lines += [f"The accepted amount should be credited on the first invoice issued from {due_on}."] * bool(due_on)
        lines.append(run_needed(workspace))
    print(*map(printable, lines), sep="\n")
    return ExitStatus.DONE


def _due_on(workspace: Workspace, arguments: argparse.Namespace) -> date:
    """Given no date, the credit belongs on the next invoice to arrive, so that today's date decides nothing."""
    after: date | None = arguments.on
    if after is None:
        with open_marts(workspace) as marts:
            query = "select max(coalesce(issued_on, period_end)) from fct_invoice_reconciliation where vendor = ?"
            [(after,)] = marts.execute(query, [arguments.vendor]).fetchall()
    if after is None:
        raise UsageError(f"No invoice of {arguments.vendor} is loaded. Say with --due when the credit is due.")
    return after + timedelta(days=1)
