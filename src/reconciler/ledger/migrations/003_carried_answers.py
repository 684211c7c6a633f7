"""Format 2 kept an answer under the id of its question. Most of those questions are no longer asked, so each answer
is written down for the claims that it had reached, and for no others."""

import sqlite3
from contextlib import suppress

import duckdb

from reconciler.ledger.claim_lists import add_list
from reconciler.sql import literal
from reconciler.workspace import Workspace

_STANDING_ANSWERS = """
    select doubt_id, decision_id, decision, decided_by, decided_at, reason
    from (select doubt_id, max(decision_id) as decision_id from doubt_answers group by doubt_id)
    inner join claim_decisions using (decision_id)
    where decision <> 'undone'"""


def migrate(workspace: Workspace, ledger: sqlite3.Connection) -> None:
    if not (answers := [dict(row) for row in ledger.execute(_STANDING_ANSWERS)]):
        return
    with duckdb.connect() as db:
        db.execute("create table reached (doubt_id text, error_id text, charge_id text, amount text)")
        # Errors on calls are in the store, even if the marts are lost. Errors on invoice lines are only in the marts.
        if files := [str(file) for file in (workspace.built / "int_call_errors").rglob("*.parquet")]:
            query = "insert into reached select doubt_id, error_id, charge_id, amount from read_parquet(?)"
            db.execute(f"{query} where doubt_id is not null", [files])
        with suppress(duckdb.IOException):
            db.execute(f"attach {literal(workspace.marts)} as marts (read_only)")
            db.execute("""
                insert into reached select doubt_id, error_id, charge_id, amount + overdue_amount
                from marts.fct_vendor_errors where doubt_id is not null and call_date is null""")
        for answer in answers:
            query = "select distinct error_id, charge_id, amount from reached where doubt_id = ? order by all"
            claims = db.sql(query, params=[answer.pop("doubt_id")]).to_arrow_table()
            add_list(ledger, "carried_claims", claims, **answer)
