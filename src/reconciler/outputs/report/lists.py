"""The lists that can grow long. A page shows the first rows of each, and a CSV file beside it has them all."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace

from duckdb import DuckDBPyConnection

from reconciler.outputs.finding_calls import IN_ORDER
from reconciler.outputs.marts import rows
from reconciler.outputs.report.wording import masked
from reconciler.outputs.tables import write_csv

# By the name of its query, how many rows of each list the pages get.
SHOWN = {
    "vendors": 1,
    "invoices": 40,
    "invoice_lines": 0,
    "questions": 30,
    "findings": 6,
    "disputes": 20,
    "accruals": 36,
    "scorecards": 36,
    "comparisons": 20,
    "destinations": 20,
    "decks": 12,
    "rate_changes": 180,
    "matching": 50,
    "gaps": 30,
    "attention": 25,
    "feeds": 80,
    "refused_rows": 0,
    "fraud": 40,
    "false_answers": 15,
    "inventory": 40,
}
# The marts' advice names these, and a reader of the report has the list instead.
LIST_OF_MART = {
    "fct_feed_gaps": "gaps",
    "fct_rejected_records": "refused_rows",
    "fct_invoice_lines": "invoice_lines",
    "fct_rate_changes": "rate_changes",
}
# A column whose name starts so serves the pages only, and is left out of the file.
PAGE_ONLY = "page_"


def file_of(name: str) -> str:
    return f"{name.replace('_', '-')}.csv"


def beside(advice: str) -> str:
    return re.sub("|".join(LIST_OF_MART), lambda mart: file_of(LIST_OF_MART[mart[0]]), advice)


def write_list(marts: DuckDBPyConnection, name: str, query: str, folder: Path) -> tuple[list[SimpleNamespace], int]:
    """Streams the whole list to its file, and returns the rows to show and the number of all."""
    shown: list[SimpleNamespace] = []
    total = 0

    def passing() -> Iterator[SimpleNamespace]:
        nonlocal total
        for row in rows(marts, query):
            total += 1
            if total <= SHOWN[name]:
                shown.append(row)
            yield row

    fields = {field: field for field in marts.sql(query).columns if not field.startswith(PAGE_ONLY)}
    write_csv(folder / file_of(name), fields, passing())
    return shown, total


def write_calls(marts: DuckDBPyConnection, folder: Path) -> None:
    """One file for each finding that the pages show."""

    def without_whole_numbers() -> Iterator[SimpleNamespace]:
        for call in rows(marts, IN_ORDER):
            call.callee = call.callee and masked(call.callee).lstrip("+")
            yield call

    fields = {field: field for field in marts.sql(IN_ORDER).columns}
    (folder / "calls").mkdir()
    for finding_id, calls in groupby(without_whole_numbers(), lambda call: call.finding_id):
        write_csv(folder / "calls" / f"{finding_id}.csv", fields, calls)
