"""Compares the raw rows of two versions of a file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from reconciler.ingest.load.placing import MAIN_TIME
from reconciler.ingest.load.replacing import PRICED, Replaced, replaced_rows
from reconciler.ingest.read.engine import engine
from reconciler.ledger.batches import IN_A_DATABASE
from reconciler.records import ORIGIN, RAW_COLUMNS
from reconciler.sql import no_rows, read_parquet
from reconciler.workspace import Workspace

# A correction may change any one field, so a call is known again by any two that identify it.
_SAME_CALL = [
    "new.time = old.time and new.callee is not distinct from old.callee",
    "new.time = old.time and new.caller = old.caller",
    "new.time = old.time and new.id = old.id",
    # Ids may start again in each file, but a wrong zone moves a call by less than a day.
    "new.id = old.id and new.callee = old.callee and abs(epoch(new.time - old.time)) < 15 * 3600",
]
_SAME_INVOICE = ["new.invoice_id = old.invoice_id", "new.period = old.period"]
_SAME_RECORD = {
    "call_log": (f"call_id as id, caller, callee, {MAIN_TIME['call_log']} as time", _SAME_CALL),
    "vendor_cdr": ("record_id as id, caller, callee, connected_at as time", _SAME_CALL),
    **{kind: (f"hash({priced}, effective_from) as id", ["new.id = old.id"]) for kind, priced in PRICED.items()},
    # Lines that look alike are told apart by their order, so that the first of them does not stand for the last.
    "invoice": (
        """invoice_id, hash(period_start, period_end) as period, hash(line_type, description, number) as item, amount,
        row_number() over (partition by invoice_id, item order by position) as nth""",
        [
            f"{invoice} and {line}"
            for invoice in _SAME_INVOICE
            for line in (
                "new.item = old.item and new.nth = old.nth",
                "new.amount = old.amount and new.position = old.position",
            )
        ],
    ),
    "inventory": ("right(regexp_replace(number, '\\D', '', 'g'), 9) as id", ["new.id = old.id"]),
    "usage_log": ("hash(event_id, occurred_at, unit) as id", ["new.id = old.id"]),
}


class Overlap:
    """Both batches are loaded, and have good records."""

    def __init__(self, database: DuckDBPyConnection, kind: str) -> None:
        self._database, self._kind = database, kind

    def _one(self, query: str) -> int:
        return int(self._database.execute(query).fetchall()[0][0] or 0)

    def _known_again(self, side: str, other: str) -> str:
        columns, conditions = _SAME_RECORD[self._kind]
        found = " union ".join(f"select {side}.position from {side} semi join {other} on {each}" for each in conditions)
        sides = ", ".join(f"{name} as (select position, {columns} from {name}_rows)" for name in ("old", "new"))
        return f"(with {sides} {found})"

    def replaced(self, *, is_table: bool) -> Replaced:
        return replaced_rows(self._database, self._kind, is_table=is_table)

    def old_records_in_new(self) -> int:
        """Corrected or not."""
        return self._one(f"select count(*) from {self._known_again('old', 'new')}")

    def new_records_in_old(self) -> int:
        return self._one(f"select count(*) from {self._known_again('new', 'old')}")

    def new_has_the_last(self) -> bool:
        last = "(select max(position) from old_rows)"
        return bool(self._one(f"select max(position) = {last} from {self._known_again('old', 'new')}"))

    def has_other_invoices(self, side: str, other: str) -> bool:
        listed = "(select distinct invoice_id, hash(period_start, period_end) as period from {0}_rows) as {0}".format
        same = " or ".join(_SAME_INVOICE)
        return bool(self._one(f"select count(*) from {listed(side)} anti join {listed(other)} on {same}"))

    def new_says_more(self, but_for_a_cut: bool) -> bool:
        """Whether it has a row, good or refused, that the old one has not word for word."""
        says = f"hash({', '.join(name for name in RAW_COLUMNS[self._kind] if name not in ORIGIN)})"
        is_whole = "position < (select max(position) from new_rows)" if but_for_a_cut else "true"
        return bool(
            self._one(f"""
                select count(*) from (
                    (select {says} from new_rows except all select {says} from old_rows)
                    union all
                    (
                        select hash(raw_text) from new_rejected where not is_harmless and {is_whole}
                        except select hash(raw_text) from old_rejected
                    )
                )""")
        )


@contextmanager
def overlap(workspace: Workspace, ledger: sqlite3.Connection, old: sqlite3.Row, new: sqlite3.Row) -> Iterator[Overlap]:
    kind = new["kind"]
    previous = ledger.execute(
        f"""select * from batches
        where feed = :feed and (file = :file or {IN_A_DATABASE}) and batch_id < :batch_id
        and status in ('loaded', 'superseded') and load_id is not null and records_read > records_rejected
        order by batch_id desc limit 1""",
        dict(new),
    ).fetchone()
    with engine(workspace.scratch) as database:
        for side, batch in (("old", old), ("new", new), ("previous", previous or old)):
            for name, dataset in (("rows", kind), ("rejected", "rejected")):
                listed = ledger.execute(
                    "select path from raw_files where load_id = ? and dataset = ?", [batch["load_id"], dataset]
                )
                files = [workspace.root / path for (path,) in listed]
                rows = read_parquet(files) if files else no_rows(RAW_COLUMNS[dataset])
                database.execute(f"create view {side}_{name} as from {rows} where batch_id = {batch['batch_id']}")
        yield Overlap(database, kind)
