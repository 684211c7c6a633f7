"""Reads the published marts for a command that acts on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from reconciler.build.plan import is_published
from reconciler.build.project import PROJECT
from reconciler.build.resources import memory_limit
from reconciler.errors import ReconcilerError, UsageError
from reconciler.ledger import open_ledger
from reconciler.settings.file import Settings, read_settings
from reconciler.settings.types import suggestion
from reconciler.sql import literal
from reconciler.summary import printable, run_command
from reconciler.workspace import Workspace

Row = SimpleNamespace


@contextmanager
def open_marts(workspace: Workspace, *, must_be_current: bool) -> Iterator[DuckDBPyConnection]:
    """The caller holds the workspace's lock. Temporary tables can be made, and spill into the workspace."""
    if not workspace.marts.exists():
        raise UsageError(f"There are no marts yet. Build them first: {run_command(workspace)}")
    if must_be_current:
        with open_ledger(workspace) as ledger:
            if not is_published(workspace, read_settings(workspace), ledger, PROJECT):
                raise UsageError(
                    "The marts are stale: files, settings or decisions have changed since they were built. "
                    f"Bring them up to date first: {run_command(workspace)}"
                )
    config: dict[str, Any] = {"memory_limit": f"{memory_limit()}B", "temp_directory": str(workspace.scratch / "spill")}
    try:
        with duckdb.connect(config=config) as marts:
            marts.execute(f"attach {literal(workspace.marts)} as marts (read_only); use marts")
            marts.execute("set enable_progress_bar = false")
            yield marts
    except duckdb.Error as error:
        raise ReconcilerError(f"The marts cannot be read: {error}\nRebuild them: {run_command(workspace)}") from None


def rows(marts: DuckDBPyConnection, query: str, parameters: object = None) -> Iterator[Row]:
    """Streams. Finish with one query's rows before starting another."""
    result = marts.execute(query, parameters)
    names = [column[0] for column in result.description]
    while batch := result.fetchmany(2048):
        yield from (Row(**dict(zip(names, values, strict=True))) for values in batch)


def check_vendor(settings: Settings, vendor: str) -> None:
    if vendor not in settings.vendors:
        raise UsageError(printable(f"There is no vendor {vendor}; {suggestion(vendor, settings.vendors)}"))


def find_invoice(marts: DuckDBPyConnection, vendor: str, invoice_id: str) -> Row:
    query = "from fct_invoice_reconciliation where vendor = ? order by period_start desc, invoice_id"
    invoices = {invoice.invoice_id: invoice for invoice in rows(marts, query, [vendor])}
    if invoice_id not in invoices:
        raise UsageError(
            printable(f"No invoice {invoice_id} of {vendor} is loaded; {suggestion(invoice_id, invoices)}")
        )
    return invoices[invoice_id]
