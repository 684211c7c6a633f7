"""Write the letter and workbook that dispute an invoice.

These files are the dispute pack. Send it to the vendor yourself, then record that with `reconciler track`.

Example: reconciler dispute my-company acme INV-1042 --out packs/acme
"""

import argparse
import shlex
import sys
from datetime import date
from pathlib import Path

from duckdb import DuckDBPyConnection

from reconciler.audit import log
from reconciler.build.freshness import refuse_if_behind
from reconciler.errors import ExitStatus, UsageError
from reconciler.ledger import open_ledger
from reconciler.outputs.disputes.drafts import next_pack_id
from reconciler.outputs.disputes.escalating import dispute_to_escalate, not_restated
from reconciler.outputs.disputes.naming import check_vendor, find_invoice
from reconciler.outputs.folder import check_destination
from reconciler.outputs.marts import Row, open_marts, rows
from reconciler.settings.file import read_settings
from reconciler.text import counted, money, printable
from reconciler.workspace import Workspace

GROUP = "Dispute and close"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("vendor", metavar="VENDOR", help="the vendor's name in reconciler.yml")
    parser.add_argument("invoice", metavar="INVOICE_ID", help="the vendor's id for the invoice")
    parser.add_argument("--out", metavar="FOLDER", type=Path, required=True, help="where to write the pack")
    parser.add_argument("--from", dest="sender", metavar="NAME", help="who signs the letter")
    parser.add_argument("--currency", type=str.upper, help="the currency to claim, if the invoice has several")
    parser.add_argument(
        "--escalate",
        metavar="DISPUTE_ID",
        nargs="?",
        const="",
        help="claim again what the vendor denied. Name the dispute if the invoice has several",
    )


def main(arguments: argparse.Namespace) -> ExitStatus:
    from reconciler.outputs.disputes.pack.contents import Contents
    from reconciler.outputs.disputes.pack.folder import write_pack

    workspace, vendor = Workspace.open(arguments.folder), arguments.vendor
    settings = read_settings(workspace)
    check_vendor(settings, vendor)
    check_destination(workspace, arguments.out)
    with workspace.locked(), open_marts(workspace) as marts, open_ledger(workspace) as ledger:
        refuse_if_behind(workspace, settings, ledger)
        invoice = find_invoice(marts, vendor, arguments.invoice)
        escalated = None
        if arguments.escalate is None:
            money_found = _claimable(workspace, marts, invoice, arguments.currency)
            currency, left_out = money_found.currency, _left_out(money_found)
            stem = f"{invoice.invoice_id}-D" if currency == invoice.currency else f"{invoice.invoice_id}-{currency}-D"
        else:
            escalated = dispute_to_escalate(marts, invoice, arguments.escalate, arguments.currency)
            currency, left_out, stem = escalated.currency, not_restated(escalated), f"{escalated.dispute_id}-E"
        contents = Contents(marts, settings, invoice, currency, next_pack_id(ledger, vendor, stem), escalated)
        if contents.call_count > 20_000:
            print(f"Writing {contents.call_count:,} rows", file=sys.stderr, flush=True)
        hashes = write_pack(workspace, ledger, contents, arguments.out, arguments.sender)
        details = {"vendor": vendor, "invoice_id": invoice.invoice_id, "dispute_id": contents.reference}
        details |= {"amount": contents.total, "currency": currency, "out": arguments.out.resolve(), "files": hashes}
        log.record(workspace, "dispute_written", details)

    claims = counted(contents.call_count + contents.line_count, "claim")
    lines = [
        f"{contents.reference}: {claims} in {counted(len(contents.findings), 'finding')}, "
        f"{money(contents.total)} {currency}.",
        *(f"  {arguments.out / name}" for name in hashes),
        *(f"Left out: {words}." for words in left_out),
        "After you send the pack, record that, so that the same money is not claimed twice:",
        "  " + shlex.join(["reconciler", "track", arguments.folder, vendor, contents.reference, "sent"]),
    ]
    print(*map(printable, lines), sep="\n")
    if escalated:  # the minimum and the deadline were for the first pack
        return ExitStatus.DONE
    if contents.total < money_found.dispute_minimum:
        minimum = money(money_found.dispute_minimum)
        print(f"Warning: the claim is below {vendor}'s minimum of {minimum}.", file=sys.stderr)
    if invoice.dispute_by < date.today():
        print(f"Warning: the deadline for disputing this invoice passed on {invoice.dispute_by}.", file=sys.stderr)
    return ExitStatus.DONE


def _claimable(workspace: Workspace, marts: DuckDBPyConnection, invoice: Row, currency: str | None) -> Row:
    """The invoice's row of fct_recoveries."""
    key = [invoice.vendor, invoice.invoice_id]
    query = "from fct_recoveries where vendor = ? and invoice_id = ? and currency = coalesce(?, currency) order by all"
    found = list(rows(marts, query, [*key, currency]))
    unclaimed = [row for row in found if row.unclaimed_amount > 0]
    if len(unclaimed) > 1:
        currencies = " and ".join(row.currency for row in unclaimed)
        raise UsageError(printable(f"The claims are in {currencies}, and a pack has one. Choose it with --currency."))
    if unclaimed:
        return unclaimed[0]
    lines = [f"Nothing is claimable on {invoice.invoice_id}, so no pack was written."]
    lines += [f"{words}." for row in found for words in _left_out(row)]
    query = "from fct_disputes where vendor = ? and invoice_id = ? and status <> 'withdrawn' order by dispute_id"
    for sent in rows(marts, query, key):
        lines.append(f"{sent.dispute_id} is kept in {workspace.root / sent.pack_folder}")
        lines += ["To restate what the vendor denied of it, add --escalate."] * bool(sent.refused_amount)
    query = "from fct_vendor_errors where vendor = ? and invoice_id = ? and error_type = 'credit_missing' order by all"
    lines += [f"{error.explanation} Chase it under that reference." for error in rows(marts, query, key)]
    raise UsageError("\n".join(map(printable, lines)))


def _left_out(found: Row) -> list[str]:
    amounts = {"held": found.held_amount, "dismissed": found.dismissed_amount, "claimed already": found.claimed_amount}
    return [f"{money(amount)} {found.currency} is {what}" for what, amount in amounts.items() if amount]
