"""Rounds the marts' money to cents in one place, cents.sql, so that the summary and the report always agree."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection


class SentPack(NamedTuple):
    vendor: str
    invoice_id: str
    currency: str
    amount: Decimal


def round_to_cents(marts: DuckDBPyConnection, today: date, sent_since: Iterable[SentPack] = ()) -> None:
    """Makes the temporary tables of cents.sql. `sent_since` are the packs that were sent after the marts were built."""
    marts.execute("set variable today = ?", [today])
    columns = "vendor text, invoice_id text, currency text, amount decimal(38, 8)"
    marts.execute(f"create or replace temp table sent_since ({columns})")
    for pack in sent_since:
        marts.execute("insert into sent_since values (?, ?, ?, ?)", pack)
    marts.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
