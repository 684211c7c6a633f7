"""Closing and reopening cycles. A close copies figures from the marts into the ledger, and computes none."""

import argparse
import re
import sqlite3
from datetime import date

from duckdb import DuckDBPyConnection

from reconciler.audit.arguments import Author
from reconciler.errors import UsageError
from reconciler.ledger import now
from reconciler.outputs.marts import Row, rows
from reconciler.workspace import Workspace

FIGURES = """
    select vendor, billing_cycle, currency, figure, amount
    from fct_cycle_figures
    where starts_with(billing_cycle::varchar, $cycle) and vendor = coalesce($vendor, vendor) and not is_closed
    order by all
"""
ADJUSTMENTS = """
    select billing_cycle, currency, figure, amount
    from fct_cycle_adjustments
    where vendor = ? and booked_in_cycle <= ? and not is_frozen
    order by all
"""
STANDING = """
    select * from closings
    where billing_cycle like :cycle || '%' and vendor = coalesce(:vendor, vendor) and reopened_at is null
    order by vendor, billing_cycle desc
"""


def add_cycle(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument(
        "cycle", metavar="CYCLE", type=_cycle, help="the month in which the cycle starts (2026-11), or its first day"
    )
    parser.add_argument("--vendor", help="only this vendor's cycle (default: all vendors)")


def _cycle(text: str) -> str:
    if not re.fullmatch(r"[0-9]{4}-(0[1-9]|1[0-2])(-[0-3][0-9])?", text):
        raise argparse.ArgumentTypeError("write a month, such as 2026-11, or a cycle's first day")
    return text


def close(
    workspace: Workspace,
    ledger: sqlite3.Connection,
    marts: DuckDBPyConnection,
    cycle: str,
    vendor: str | None,
    author: Author,
) -> list[Row]:
    """Returns the figures that were frozen."""
    which = {"cycle": cycle, "vendor": vendor}
    figures = list(rows(marts, FIGURES, which))
    if not figures:
        if closing := ledger.execute(STANDING, which).fetchone():
            raise UsageError(f"{cycle} is already closed, since {closing['closed_at'][:16]} UTC.")
        raise UsageError(f"No cycle with calls or invoices starts in {cycle}. fct_cycle_figures lists the cycles.")
    for name, first_day in sorted({(row.vendor, row.billing_cycle) for row in figures}):
        own = [row for row in figures if (row.vendor, row.billing_cycle) == (name, first_day)]
        is_first = first_day == min(row.billing_cycle for row in figures if row.vendor == name)
        adjustments = list(rows(marts, ADJUSTMENTS, [name, first_day])) if is_first else []
        _freeze(workspace, ledger, name, first_day, own + adjustments, author)
    return figures


def _freeze(
    workspace: Workspace, ledger: sqlite3.Connection, vendor: str, cycle: date, figures: list[Row], author: Author
) -> None:
    closing_id = ledger.execute(
        "insert into closings (vendor, billing_cycle, closed_by, closed_at, reason) values (?, ?, ?, ?, ?)",
        [vendor, str(cycle), author.by, now(), author.reason],
    ).lastrowid
    frozen = [[str(row.billing_cycle), row.currency, row.figure, f"{row.amount:f}"] for row in figures]
    ledger.executemany("insert into closed_figures values (?, ?, ?, ?, ?)", [[closing_id, *row] for row in frozen])
    details = {"closing_id": closing_id, "vendor": vendor, "billing_cycle": cycle, "figures": frozen}
    author.audit(workspace, "cycle_closed", details)


def reopen(
    workspace: Workspace, ledger: sqlite3.Connection, cycle: str, vendor: str | None, author: Author
) -> list[sqlite3.Row]:
    closings = ledger.execute(STANDING, {"cycle": cycle, "vendor": vendor}).fetchall()
    if not closings:
        raise UsageError(f"No cycle that starts in {cycle} is closed. fct_closings lists those that are.")
    for closing in closings:
        _refuse_if_adjusted(ledger, closing)
    for closing in closings:
        ledger.execute(
            "update closings set reopened_by = ?, reopened_at = ?, reopen_reason = ? where closing_id = ?",
            [author.by, now(), author.reason, closing["closing_id"]],
        )
        author.audit(
            workspace, "cycle_reopened", {key: closing[key] for key in ("closing_id", "vendor", "billing_cycle")}
        )
    return closings


def _refuse_if_adjusted(ledger: sqlite3.Connection, closing: sqlite3.Row) -> None:
    """The reopened cycle would take in changes that a later one has frozen, and they would count twice."""
    later = ledger.execute(
        """select max(closings.billing_cycle) from closed_figures join closings using (closing_id)
        where vendor = :vendor and closed_figures.billing_cycle = :billing_cycle
            and closing_id <> :closing_id and reopened_at is null""",
        dict(closing),
    ).fetchone()[0]
    if later:
        raise UsageError(
            f"{closing['vendor']}'s cycle of {later} was closed with adjustments to the cycle of "
            f"{closing['billing_cycle']}. Reopen the later cycle first."
        )
