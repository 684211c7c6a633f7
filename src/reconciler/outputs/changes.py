"""How one publication's claims, doubts and fraud signals differ from another's."""

from decimal import Decimal
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from reconciler.outputs.marts import Record, all_rows
from reconciler.text import counted, money, print_table, printable

CLAIMS = """
    select
        vendor, invoice_id, error_type, currency,
        sum(if(claim_status = 'claimable', amount, 0)), sum(if(claim_status = 'held', amount, 0))
    from fct_findings group by all"""
DOUBTS = (
    "select doubt_id, vendor, doubt_type, seen, amount, currency, step from fct_doubts order by amount desc, doubt_id"
)
SIGNALS = """
    select signal_id, signal, subject, window_start, window_end, explanation
    from fct_fraud_signals order by window_start, signal_id"""
MOST_SHOWN = 30


class Standing(NamedTuple):
    claims: dict[tuple[str, ...], tuple[Decimal, Decimal]]  # claimable and held, by vendor, invoice, cause and currency
    doubts: list[Record]
    fraud_signals: list[Record]


NOTHING = Standing({}, [], [])


class Changes(NamedTuple):
    claims: list[Record]  # that moved, the largest move first
    doubts: list[Record]  # that are new
    fraud_signals: list[Record]


def standing_in(marts: DuckDBPyConnection) -> Standing:
    """Format 1 had no doubts."""
    claims = {row[:4]: row[4:] for row in marts.sql(CLAIMS).fetchall()}
    has_doubts = marts.sql("from duckdb_tables() where table_name = 'fct_doubts'").fetchall()
    return Standing(claims, all_rows(marts, DOUBTS) if has_doubts else [], all_rows(marts, SIGNALS))


def changes_between(before: Standing, after: Standing) -> Changes:
    moved, none = [], (Decimal(0), Decimal(0))
    for key in sorted(before.claims.keys() | after.claims.keys(), key=str):
        (was_claimable, was_held), (claimable, held) = before.claims.get(key, none), after.claims.get(key, none)
        if (claimable, held) != (was_claimable, was_held):
            claim: Record = dict(zip(("vendor", "invoice_id", "error_type", "currency"), key, strict=True))
            claim |= {"claimable": claimable, "claimable_change": claimable - was_claimable}
            moved.append(claim | {"held": held, "held_change": held - was_held})
    moved.sort(key=lambda claim: -abs(claim["claimable_change"]) - abs(claim["held_change"]))
    doubts, signals = {each["doubt_id"] for each in before.doubts}, {each["signal_id"] for each in before.fraud_signals}
    return Changes(
        moved,
        [doubt for doubt in after.doubts if doubt["doubt_id"] not in doubts],
        [signal for signal in after.fraud_signals if signal["signal_id"] not in signals],
    )


def print_changes(changes: Changes, *, dry_run: bool) -> None:
    if not changes.claims:
        print("\nNo claim would change." if dry_run else "\nNo claim has changed since the last run.")
    else:
        print("\nClaims would change:" if dry_run else "\nClaims changed since the last run:", end="")
        header = ["Vendor", "Invoice", "Cause", "Claimable", "Change", "Held", "Change", ""]
        shown = changes.claims if dry_run else changes.claims[:MOST_SHOWN]
        print_table([header, *map(_cells, shown)], names=3)
        if rest := len(changes.claims) - len(shown):
            print(f"and {counted(rest, 'smaller change')}")
    for doubt in changes.doubts[:MOST_SHOWN]:
        print(printable(f"New question about {doubt['vendor']}: {doubt['seen']}"))
    for signal in changes.fraud_signals[:MOST_SHOWN]:
        print(printable(f"New fraud signal: {signal['signal']}, {signal['subject']}"))


def _cells(claim: Record) -> list[str]:
    cells = [claim["vendor"], claim["invoice_id"] or "(none yet)", claim["error_type"]]
    for status in ("claimable", "held"):
        change = claim[f"{status}_change"]
        cells += [money(claim[status]), "+" * (change > 0) + money(change) if change else ""]
    return [*cells, claim["currency"]]
