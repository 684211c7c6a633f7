"""Checks that the ledger holds the decisions that the audit log records, as recorded, and no others."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from reconciler.audit.log import Entry
from reconciler.errors import ReconcilerError
from reconciler.ledger.claim_lists import digest_of, from_parquet
from reconciler.outputs.disputes.tracking import STATES

Facts = dict[str, Any]

# A row and its entry are written by one command, each with its own reading of the clock.
_SAME_TIME = timedelta(hours=1)
# An answer to a doubt may decide no claim, and SQLite's aggregate of no rows is null.
_NO_LINES = hashlib.sha256().hexdigest()


class Cover(NamedTuple):
    """One kind of decision. To cover another fact, log it and add a column of that name to the query."""

    name: str  # formatted with the facts, and so the same for a row and its entry
    actions: tuple[str, ...]
    query: str  # its columns are named as the entry's details, or are `action`, `by` or `at`
    lists: tuple[str, ...] = ()  # columns that are JSON arrays, in any order
    logged_later: tuple[str, ...] = ()  # columns that an earlier release did not log


COVERS = [
    Cover(
        "Decision {decision_id} on claims",
        ("claims_released", "claims_dismissed", "claims_undone"),
        f"""select
            decision_id, 'claims_' || decision as action, decided_by as by, decided_at as at, reason,
            (
                select coalesce(sha256_of_lines(claims), '{_NO_LINES}')
                from (
                    select cast(claims as blob) as claims from decided_claims where decision_id = d.decision_id
                    order by rowid
                )
            ) as claims_sha256,
            (select json_group_array(doubt_id) from doubt_answers where decision_id = d.decision_id) as answered,
            (select json_group_array(doubt_type) from answered_types where decision_id = d.decision_id)
                as answered_types
        from claim_decisions as d""",
        lists=("answered", "answered_types"),
        logged_later=("answered",),
    ),
    Cover(
        "The dispute {dispute_id} with {vendor}",
        ("dispute_sent",),
        """select
            vendor, dispute_id, invoice_id, invoiced_on, invoiced_amount, currency, claimed_amount as amount, folder,
            manifest_sha256,
            (
                select sha256_of_lines(claims) from (
                    select cast(claims as blob) as claims from dispute_claims
                    where (vendor, dispute_id) = (d.vendor, d.dispute_id) order by rowid
                )
            ) as claims_sha256
        from disputes as d""",
        logged_later=("invoiced_on", "invoiced_amount", "claims_sha256"),
    ),
    Cover(
        "The note that {dispute_id} with {vendor} was {state}",
        tuple(f"dispute_{state}" for state in (*STATES, "escalated")),
        """select
            event_id, vendor, dispute_id, state, happened_on, amount, due_on, recorded_by as by, recorded_at as at,
            reason, escalation_id, kept_as, sha256
        from dispute_events""",
        logged_later=("event_id",),
    ),
    Cover(
        "The list of claims of the dispute event {event_id}",
        ("dispute_answered", "dispute_escalated"),
        """select event_id, sha256_of_lines(cast(claims as blob)) as claims_sha256
        from (select * from answered_claims union all select * from escalated_claims)
        group by event_id""",
    ),
    Cover(
        "Closing {closing_id}",
        ("cycle_closed",),
        """select
            closing_id, vendor, billing_cycle, closed_by as by, closed_at as at, reason,
            (
                select json_group_array(json_array(billing_cycle, currency, figure, amount))
                from closed_figures where closing_id = c.closing_id
            ) as figures
        from closings as c""",
        lists=("figures",),
    ),
    Cover(
        "The reopening of closing {closing_id}",
        ("cycle_reopened",),
        """select closing_id, reopened_by as by, reopened_at as at, reopen_reason as reason
        from closings where reopened_at is not null""",
    ),
    Cover(
        "The withdrawal of batch {batch_id}",
        ("withdraw",),
        """select batch_id, decided_by as by, decided_at as at, reason
        from batch_decisions where decision <> 'retried'""",
    ),
    Cover(
        "The retry of the file with SHA-256 {sha256}",  # one entry stands for all its copies
        ("retry",),
        """select sha256, decided_by as by, decided_at as at, d.reason
        from batch_decisions as d left join batches using (batch_id) where decision = 'retried'""",
    ),
]


class _Digest:
    def __init__(self) -> None:
        self._lists: list[bytes] = []

    def step(self, stored: bytes) -> None:
        self._lists.append(stored)

    def finalize(self) -> str:
        try:
            return digest_of(map(from_parquet, self._lists))
        except ReconcilerError:
            return "damaged"


def check_decisions(ledger: sqlite3.Connection, entries: list[Entry]) -> Iterator[str]:
    ledger.create_aggregate("sha256_of_lines", 1, _Digest)  # type: ignore[arg-type]
    for cover in COVERS:
        logged: dict[str, dict[int, Facts]] = defaultdict(dict)
        stored: dict[str, list[Facts]] = defaultdict(list)
        for entry in entries:
            if entry.action in cover.actions:
                facts = entry.details | {"action": entry.action, "by": entry.by, "at": entry.at}
                logged[cover.name.format_map(facts)][entry.head.number] = facts
        for row in map(dict, ledger.execute(cover.query)):
            stored[cover.name.format_map(row)].append(row | {name: json.loads(row[name]) for name in cover.lists})
        for name in {**logged, **stored}:
            yield from (f"{name} {problem}." for problem in _problems(cover, logged[name], stored[name]))


def _problems(cover: Cover, logged: dict[int, Facts], rows: list[Facts]) -> Iterator[str]:
    """A command that was killed after logging, and then given again, leaves two entries for one row."""
    strays = [row for row in rows if all(_differences(cover, facts, row) for facts in logged.values())]
    lost = [n for n, facts in logged.items() if all(_differences(cover, facts, row) - {"at"} for row in rows)]
    for row in strays:
        if not logged:
            yield "is in the ledger, but not in the audit log"
            continue
        number = lost.pop(0) if lost else max(logged)
        changed = ", ".join(sorted(_differences(cover, logged[number], row)))
        yield f"was changed in the ledger, which differs from audit log entry {number} in: {changed}"
    for number in lost:
        yield f"is in audit log entry {number}, but not in the ledger: it was erased, or its command was cut short"


def _differences(cover: Cover, facts: Facts, row: Facts) -> set[str]:
    def is_same(name: str) -> bool:
        if name in cover.lists:
            return sorted(map(str, facts.get(name) or [])) == sorted(map(str, row[name]))
        if name == "at":
            return _is_same_time(facts[name], str(row[name]))
        return facts.get(name) == row[name] or (name in cover.logged_later and name not in facts)

    return {name for name in row if not is_same(name)}


def _is_same_time(logged: str, stored: str) -> bool:
    try:
        return abs(datetime.fromisoformat(logged) - datetime.fromisoformat(stored).replace(tzinfo=UTC)) < _SAME_TIME
    except ValueError:
        return False
