"""Releasing and dismissing claims. int_errors.sql applies what is recorded here."""

import argparse
import hashlib

from duckdb import DuckDBPyConnection

from reconciler.disputes.arguments import Author, add_author
from reconciler.disputes.claims import CLAIM_LINE, packed
from reconciler.disputes.marts import check_vendor, find_invoice, open_marts, rows
from reconciler.errors import ExitStatus, UsageError
from reconciler.ledger import now, open_ledger
from reconciler.settings.file import read_settings
from reconciler.summary import counted, money, printable, run_needed
from reconciler.workspace import Workspace

FILTERS = {"vendor": "vendor", "invoice": "invoice_id", "held_for": "hold_reason"}
NAMES = {"error": "error_id", "finding": "finding_id"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--error", metavar="ID", nargs="+", action="extend", help="error_id in fct_vendor_errors")
    which.add_argument("--finding", metavar="ID", nargs="+", action="extend", help="finding_id in fct_findings")
    which.add_argument("--vendor", help="all of this vendor's held claims")
    parser.add_argument("--invoice", metavar="INVOICE_ID", help="only those on this invoice")
    parser.add_argument("--held-for", metavar="HOLD_REASON", help="only those held for this, such as logs_incomplete")
    parser.add_argument("--undo", action="store_true", help="take this decision back")
    add_author(parser, needs_reason=True)


def decide(arguments: argparse.Namespace, decision: str) -> ExitStatus:
    """Acts on the errors as the marts show them, which is what the person saw."""
    workspace, author = Workspace.open(arguments.folder), Author.of(arguments)
    with workspace.locked(), open_marts(workspace, must_be_current=False) as marts:
        _choose(workspace, marts, arguments, decision)
        query = (
            "select vendor, currency, count(*) as claims, sum(amount) as amount from chosen group by all order by all"
        )
        totals = list(rows(marts, query))
        recorded = "undone" if arguments.undo else decision
        with open_ledger(workspace) as ledger, ledger:
            decision_id = ledger.execute(
                "insert into claim_decisions values (null, ?, ?, ?, ?)", [recorded, author.by, now(), author.reason]
            ).lastrowid
            digest = hashlib.sha256()
            claims = rows(marts, f"select {CLAIM_LINE.format(amount='amount')} as line from chosen order by error_id")
            for some in packed(claim.line for claim in claims):
                ledger.execute("insert into decided_claims values (?, ?)", [decision_id, some])
                digest.update(f"{some}\n".encode())
            details = {key: value for key in (*NAMES, *FILTERS) if (value := getattr(arguments, key))}
            details |= {"decision_id": decision_id, "totals": list(map(vars, totals))}
            author.audit(workspace, f"claims_{recorded}", details | {"claims_sha256": digest.hexdigest()})
    verb = "Took back the decision on" if arguments.undo else decision.capitalize()
    for total in totals:
        print(
            f"{verb} {counted(total.claims, 'claim')} against {total.vendor}: {money(total.amount)} {total.currency}."
        )
    print(run_needed(workspace))
    return ExitStatus.DONE


def _choose(workspace: Workspace, marts: DuckDBPyConnection, arguments: argparse.Namespace, decision: str) -> None:
    """Makes the temporary table `chosen`."""
    if arguments.vendor is not None:
        check_vendor(read_settings(workspace), arguments.vendor)
        if arguments.invoice is not None:
            find_invoice(marts, arguments.vendor, arguments.invoice)
    conditions = {f"{column} = ?": getattr(arguments, key) for key, column in FILTERS.items()}
    for key, column in NAMES.items():
        if named := getattr(arguments, key):
            conditions[f"{column} in (from unnest(?))"] = named
            query = f"from unnest(?) except select {column} from fct_vendor_errors order by 1"
            if unknown := marts.execute(query, [named]).fetchone():
                raise UsageError(printable(f"No row of fct_vendor_errors has the {column} {unknown[0]}."))
    given = {condition: value for condition, value in conditions.items() if value is not None}
    eligible, description = _eligible(arguments, decision)
    query = f"create temporary table chosen as from fct_vendor_errors where {' and '.join([eligible, *given])}"
    if marts.execute(query, list(given.values())).fetchall() == [(0,)]:
        raise UsageError(
            f"Nothing was changed: the marts show no such claim that {description}. They show decisions after a run."
        )


def _eligible(arguments: argparse.Namespace, decision: str) -> tuple[str, str]:
    """A whole vendor means its held claims. Proved or dismissed ones have to be named."""
    if arguments.undo:
        return f"decision = '{decision}'", f"was {decision}"
    if arguments.vendor is not None and arguments.held_for is None:
        return "hold_reason <> 'dismissed'", "is held"
    if decision == "released":
        return "claim_status = 'held'", "is held"
    return "hold_reason is distinct from 'dismissed'", "is not dismissed already"
