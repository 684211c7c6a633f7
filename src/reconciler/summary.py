"""The closing summary of a run, read from the published marts."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

import duckdb

from reconciler.errors import ExitStatus, ReconcilerError
from reconciler.workspace import Workspace

ITEMS_PER_TOPIC = 5

VENDORS = """
    with claims as (
        select
            vendor,
            currency,
            sum(amount) filter (where claim_status = 'claimable') as claimable,
            sum(amount) filter (where claim_status = 'held') as held
        from fct_vendor_errors
        group by all
    ),
    calls as (
        select
            vendor, currency, sum(vendor_records) as records, sum(pairs) as pairs,
            sum(billed_amount) as billed, sum(expected_amount) as expected
        from fct_vendor_days
        where vendor is not null
        group by all
    )
    select vendor, records, pairs, billed, expected, coalesce(claimable, 0), coalesce(held, 0), currency
    from calls full join claims using (vendor, currency)
    order by vendor, currency
"""
FILES = """
    select count(*), sum(records_read), sum(records_loaded), sum(records_duplicate), sum(records_rejected)
    from fct_load_batches
"""


def print_summary(workspace: Workspace) -> ExitStatus:
    try:
        marts = duckdb.connect(workspace.marts, read_only=True)
    except duckdb.Error as error:
        raise ReconcilerError(f"The marts are published, but cannot be read for the summary: {error}") from None
    with marts:
        [(files, read, loaded, duplicate, rejected)] = marts.sql(FILES).fetchall()
        if files:
            print(f"\nFiles: {files:,}. Records: {read:,} read = {loaded:,} loaded + ", end="")
            print(f"{duplicate:,} duplicate + {rejected:,} rejected.")
        else:
            print(f"\nNo files yet. Describe their feeds in reconciler.yml and put them in {workspace.inbox}")
        _print_vendors(marts)
        needs_a_person = _print_attention(marts)
    print(f"\nMarts: {workspace.marts}")
    return ExitStatus.NEEDS_A_PERSON if needs_a_person else ExitStatus.DONE


def _print_vendors(marts: duckdb.DuckDBPyConnection) -> None:
    rows = [
        [vendor, f"{records or 0:,}", f"{pairs / records:.1%}" if records else "-", *map(_money, amounts), currency]
        for vendor, records, pairs, *amounts, currency in marts.sql(VENDORS).fetchall()
    ]
    if rows:
        print_table([["Vendor", "Records", "Matched", "Billed", "Expected", "Claimable", "Held", ""], *rows])


def _print_attention(marts: duckdb.DuckDBPyConnection) -> bool:
    items = marts.sql("select topic, problem, advice, needs_a_person from fct_attention order by position").fetchall()
    if items:
        print("\nNeeds attention:")
    totals = Counter(topic for topic, *_ in items)
    shown: Counter[str] = Counter()
    for topic, problem, advice, _ in items:
        shown[topic] += 1
        if shown[topic] <= ITEMS_PER_TOPIC:
            print(f"- {printable(problem)}\n    {advice}")
        elif shown[topic] == totals[topic]:
            print(f"- and {totals[topic] - ITEMS_PER_TOPIC:,} more of this kind, in fct_attention")
    return any(needs_a_person for *_, needs_a_person in items)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column is aligned left, and the rest right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for name, *cells in rows:
        aligned = [cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True)]
        print(printable("  ".join([name.ljust(widths[0]), *aligned]).rstrip()))


def printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _money(amount: Decimal | None) -> str:
    if amount is None:
        return "-"
    return f"{amount:.2g}" if 0 < abs(amount) < Decimal("0.005") else f"{amount:,.2f}"
