"""Puts back the decisions, disputes and closings that a ledger has lost, from the audit log, marts and kept packs."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from reconciler.audit import log
from reconciler.checksums import confirmed
from reconciler.errors import ReconcilerError
from reconciler.ledger.claim_lists import add_list, digest_of, from_lines, schema_of
from reconciler.outputs.disputes.answers.recording import answers_in
from reconciler.outputs.disputes.decisions import ALL_DAYS, CLAIM_LIST, condition_of
from reconciler.outputs.disputes.drafts import CLAIMS
from reconciler.outputs.disputes.tracking import STATES, find_pack
from reconciler.outputs.marts import all_rows, open_marts
from reconciler.workspace import Workspace

_EVENTS = {f"dispute_{state}" for state in (*STATES, "escalated")}
_DECISIONS = {"claims_released", "claims_dismissed", "claims_undone"}


def _insert(ledger: sqlite3.Connection, table: str, facts: dict[str, Any]) -> bool:
    """Takes the facts that the table has columns for. Says whether the row was lacking."""
    columns = [column["name"] for column in ledger.execute(f"pragma table_info({table})")]
    statement = f"insert into {table} values ({', '.join('?' * len(columns))}) on conflict do nothing"
    return bool(ledger.execute(statement, [facts.get(column) for column in columns]).rowcount)


def _latest(entries: list[log.Entry], actions: set[str], key: str) -> Iterator[tuple[int, log.Entry]]:
    """A command that was killed after it logged leaves its number to the next one. Format 1 logged no numbers."""
    chosen = (entry for entry in entries if entry.action in actions)
    yield from sorted({entry.details.get(key, number): entry for number, entry in enumerate(chosen, 1)}.items())


class Decisions(NamedTuple):
    digests: dict[int, str]  # of the claims of each decision that was put back
    lost: list[log.Entry]  # whose claims only the ledger and the marts knew


def recover_decisions(workspace: Workspace, ledger: sqlite3.Connection, entries: list[log.Entry]) -> Decisions:
    """Inside the caller's transaction. The audit log has each decision, and the marts show which claims it reached."""
    recovered, since = Decisions({}, []), "1900-01-01"
    for decision_id, entry in _latest(entries, _DECISIONS, "decision_id"):
        decision = {"decision": entry.action.removeprefix("claims_"), "decided_by": entry.by, "decided_at": entry.time}
        if _insert(ledger, "claim_decisions", entry.details | decision):
            if (claims := _decided_claims(workspace, entry, since)) is None:
                claims = schema_of("decided_claims").empty_table()
                recovered.lost.append(entry)
            add_list(ledger, "decided_claims", claims, decision_id=decision_id)
            ledger.execute("insert into decided_days values (?, null, ?, ?)", [decision_id, *ALL_DAYS])
            for table, key in (("doubt_answers", "answered"), ("answered_types", "answered_types")):
                answers = [(decision_id, each) for each in entry.details.get(key, [])]
                ledger.executemany(f"insert into {table} values (?, ?)", answers)
            recovered.digests[decision_id] = digest_of([claims])
        since = entry.time
    return recovered


def _decided_claims(workspace: Workspace, entry: log.Entry, since: str) -> pa.Table | None:
    """`since` is the time of the decision before. None if the marts cannot be read."""
    is_undo, values = entry.action == "claims_undone", list[object]()
    with suppress(ReconcilerError), open_marts(workspace) as marts:
        if marts.execute("from fct_builds where built_at < ?::timestamp", [entry.time]).fetchall():
            # No run has followed, so these are the marts that the person chose from.
            command = entry.details.get("command", "released") if is_undo else entry.action.removeprefix("claims_")
            condition, values, _ = condition_of(entry.details, command, is_undo=is_undo)
        elif is_undo:
            condition = "decision is null"
        else:
            condition, values = "decided_at > ?::timestamp and decided_at <= ?::timestamp", [since, entry.time]
        return marts.sql(
            CLAIM_LIST.format(errors=f"fct_vendor_errors where {condition}"), params=values
        ).to_arrow_table()
    return None


def carry_decisions(workspace: Workspace, ledger: sqlite3.Connection) -> int:
    """With no audit log, each claim keeps the decision that the marts show. Returns how many decisions that is."""
    with suppress(ReconcilerError), open_marts(workspace) as marts:
        columns = "decision, decided_by, decided_at::varchar as decided_at, decision_reason as reason"
        decisions = all_rows(marts, f"select distinct {columns} from fct_vendor_errors where decision notnull")
        for each in decisions:
            query = CLAIM_LIST.format(errors="fct_vendor_errors where decided_at = ?::timestamp")
            claims = marts.sql(query, params=[each["decided_at"]]).to_arrow_table()
            add_list(ledger, "carried_claims", claims, decision_id=0, **each)
        return len(decisions)
    return 0


def recover_disputes(workspace: Workspace, ledger: sqlite3.Connection, entries: list[log.Entry]) -> int:
    """Inside the caller's transaction. Returns how many events it put back."""
    count = 0
    for event_id, entry in _latest(entries, _EVENTS, "event_id"):
        event = entry.details | {"event_id": event_id, "reference": entry.reference}
        if _insert(ledger, "dispute_events", event | {"recorded_by": entry.by, "recorded_at": entry.time}):
            _recover_claims(workspace, ledger, event)
            count += 1
    return count


def _recover_claims(workspace: Workspace, ledger: sqlite3.Connection, event: dict[str, Any]) -> None:
    def kept(path: str, sha256: str | None) -> Path:
        file = workspace.root / path
        if not (confirmed(file, sha256) if sha256 else file.is_file()):
            raise ReconcilerError(
                f"The dispute {event['dispute_id']} cannot be recovered, because {file} is missing or altered. "
                "Put that file back from a backup, and recover again."
            )
        return file

    dispute = {key: event[key] for key in ("vendor", "dispute_id")}
    if event["state"] == "sent":
        unlogged = {"invoiced_on": event["happened_on"], "invoiced_amount": "0"}  # by format 1
        if _insert(ledger, "disputes", unlogged | event | {"claimed_amount": event["amount"]}):
            file = kept(f"{event['folder']}/{CLAIMS}", event.get("claims_sha256"))
            add_list(ledger, "dispute_claims", from_lines(file, "dispute_claims"), **dispute)
    elif event["state"] == "escalated":
        file = kept(f"{event['kept_as']}/{CLAIMS}", event["claims_sha256"])
        add_list(ledger, "escalated_claims", from_lines(file, "escalated_claims"), event_id=event["event_id"])
    elif event["state"] == "answered":
        pack = find_pack(ledger, event["vendor"], event["escalation_id"] or event["dispute_id"])
        answers = answers_in(kept(event["kept_as"], event["sha256"]), pack, ledger, event["meanings"])
        add_list(ledger, "answered_claims", answers, event_id=event["event_id"])


def recover_closings(ledger: sqlite3.Connection, entries: list[log.Entry]) -> int:
    """Inside the caller's transaction. Returns how many it put back."""
    count = 0
    closed = dict(_latest(entries, {"cycle_closed"}, "closing_id"))
    for closing_id, entry in closed.items():
        if _insert(ledger, "closings", entry.details | {"closed_by": entry.by, "closed_at": entry.time}):
            figures = [[closing_id, *figure] for figure in entry.details["figures"]]
            ledger.executemany("insert into closed_figures values (?, ?, ?, ?, ?)", figures)
            count += 1
    for closing_id, entry in _latest(entries, {"cycle_reopened"}, "closing_id"):
        if closing_id in closed and entry.head.number > closed[closing_id].head.number:
            ledger.execute(
                """update closings set reopened_by = ?, reopened_at = ?, reopen_reason = ?
                where closing_id = ? and reopened_at is null""",
                [entry.by, entry.time, entry.details["reason"], closing_id],
            )
    return count
