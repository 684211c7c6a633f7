"""Releasing and dismissing claims. The macro decided_claims applies what is recorded here."""

import argparse
from collections.abc import Mapping
from typing import Any

from duckdb import DuckDBPyConnection

from reconciler.audit.arguments import Author, add_author
from reconciler.errors import ExitStatus, UsageError
from reconciler.ledger import now, open_ledger
from reconciler.ledger.claim_lists import add_list, digest_of
from reconciler.outputs.disputes.naming import check_vendor, find_invoice, run_needed
from reconciler.outputs.marts import open_marts, rows
from reconciler.settings.file import read_settings
from reconciler.text import counted, money, printable
from reconciler.workspace import Workspace

FILTERS = {"vendor": "vendor", "invoice": "invoice_id", "held_for": "coalesce(hold_reason, claim_status)"}
NAMES = {"error": "error_id", "finding": "finding_id", "doubt": "doubt_id"}
ALL_DAYS = ("1900-01-01", "9000-01-01")
CLAIM_LIST = "select error_id, charge_id, (amount + overdue_amount)::varchar as amount from {errors} order by 1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--error", metavar="ID", nargs="+", action="extend", help="error_id in fct_vendor_errors")
    which.add_argument("--finding", metavar="ID", nargs="+", action="extend", help="finding_id in fct_findings")
    which.add_argument("--doubt", metavar="ID", nargs="+", action="extend", help="doubt_id in fct_doubts")
    which.add_argument("--vendor", help="all of this vendor's held claims")
    parser.add_argument("--invoice", metavar="INVOICE_ID", help="only the claims on this invoice")
    parser.add_argument(
        "--held-for", metavar="HOLD_REASON", help="only the claims held for this reason, such as logs_incomplete"
    )
    parser.add_argument("--undo", action="store_true", help="cancel an earlier decision on these claims")
    add_author(parser, needs_reason=True)


def decide(arguments: argparse.Namespace, decision: str) -> ExitStatus:
    """Acts on the errors as the marts show them, which is what the person saw."""
    workspace, author = Workspace.open(arguments.folder), Author.of(arguments)
    with workspace.locked(), open_marts(workspace) as marts:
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
            answered = _answered_doubts(marts, arguments)
            ledger.executemany("insert into doubt_answers values (?, ?)", [(decision_id, each) for each in answered])
            days = [(decision_id, *span) for span in _decided_days(marts, answered)]
            ledger.executemany("insert into decided_days values (?, ?, ?, ?)", days)
            # An answer lifts one doubt, and leaves the claims to any other. A decision on a claim overrules them all.
            query = "select distinct doubt_type from chosen order by 1"
            types = [kind for (kind,) in marts.execute(query).fetchall() if arguments.doubt]
            ledger.executemany("insert into answered_types values (?, ?)", [(decision_id, kind) for kind in types])
            claims = marts.sql(CLAIM_LIST.format(errors="chosen")).to_arrow_table()
            add_list(ledger, "decided_claims", claims, decision_id=decision_id)
            details = {key: value for key in (*NAMES, *FILTERS) if (value := getattr(arguments, key))}
            details |= {"answered": answered, "answered_types": types, "decision_id": decision_id}
            details |= {"totals": list(map(vars, totals)), "command": decision}
            author.audit(workspace, f"claims_{recorded}", details | {"claims_sha256": digest_of([claims])})
    verb = "Took back the decision on" if arguments.undo else decision.capitalize()
    for total in totals:
        print(
            f"{verb} {counted(total.claims, 'claim')} against {total.vendor}: {money(total.amount)} {total.currency}."
        )
    if answered and not arguments.undo:
        print(f"This also answers {counted(len(answered), 'doubt')} for later claims.")
    print(run_needed(workspace))
    return ExitStatus.DONE


def _answered_doubts(marts: DuckDBPyConnection, arguments: argparse.Namespace) -> list[str]:
    """Deciding on a whole doubt or finding answers its question, if that is of a kind that comes up again."""
    is_whole = (arguments.doubt or arguments.finding) and arguments.invoice is None
    if not (is_whole or arguments.undo):
        return []
    query = """select distinct doubt_id from chosen join dim_doubt_types using (doubt_type)
        where answer_lasts and (? or claim_status = 'held') order by 1"""
    return [doubt_id for (doubt_id,) in marts.execute(query, [bool(arguments.undo or arguments.doubt)]).fetchall()]


def _decided_days(marts: DuckDBPyConnection, answered: list[str]) -> list[tuple[str, str, str]]:
    """An answer to a doubt bears on all of its vendor's days, and a decision on an invoice line on none."""
    query = """
        select
            vendor, bool_or(list_contains(?::varchar[], doubt_id)), min(call_date)::varchar, max(call_date)::varchar
        from chosen group by vendor"""
    return [
        (vendor, *(ALL_DAYS if lasts else (first, last)))
        for vendor, lasts, first, last in marts.execute(query, [answered]).fetchall()
        if lasts or first
    ]


def _choose(workspace: Workspace, marts: DuckDBPyConnection, arguments: argparse.Namespace, decision: str) -> None:
    """Makes the temporary table `chosen`."""
    if arguments.vendor is not None:
        check_vendor(read_settings(workspace), arguments.vendor)
        if arguments.invoice is not None:
            find_invoice(marts, arguments.vendor, arguments.invoice)
    for key, column in NAMES.items():
        query = f"from unnest(?) except select {column} from fct_vendor_errors order by 1"
        if (named := getattr(arguments, key)) and (unknown := marts.execute(query, [named]).fetchone()):
            raise UsageError(printable(f"No row of fct_vendor_errors has the {column} {unknown[0]}."))
    condition, values, kind = condition_of(vars(arguments), decision, is_undo=arguments.undo)
    query = f"create temporary table chosen as from fct_vendor_errors where {condition}"
    if marts.execute(query, values).fetchall() == [(0,)]:
        raise UsageError(
            f"Nothing was changed: no {kind} claim fits these options. A recent decision shows only after a run."
        )


def condition_of(options: Mapping[str, Any], decision: str, *, is_undo: bool) -> tuple[str, list[object], str]:
    """The condition on fct_vendor_errors that a command's options stand for, its values, and the kind of claim."""
    if is_undo:
        eligible, kind = f"decision = '{decision}'", decision
    elif options.get("held_for") == "dismissed":
        eligible, kind = "claim_status = 'dismissed'", "dismissed"
    elif options.get("vendor") is not None:  # proved or dismissed claims have to be named
        eligible, kind = "claim_status = 'held'", "held"
    elif decision == "released":
        eligible, kind = "claim_status <> 'claimable'", "held"
    else:
        eligible, kind = "claim_status <> 'dismissed'", "open"
    conditions = {f"{column} = ?": options.get(key) for key, column in FILTERS.items()}
    conditions |= {f"{column} in (from unnest(?))": options.get(key) for key, column in NAMES.items()}
    given = {condition: value for condition, value in conditions.items() if value is not None}
    return " and ".join([eligible, *given]), list(given.values()), kind
