"""A look-up's answer, as the plain data that every format is written from."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from duckdb import DuckDBPyConnection

from reconciler.outputs.lookup.calls import Call, find_calls
from reconciler.outputs.lookup.coverage import Coverage, find_coverage
from reconciler.outputs.lookup.numbers import Number
from reconciler.outputs.lookup.period import SECOND, Period
from reconciler.outputs.marts import Record, all_rows
from reconciler.workspace import Workspace

_WITHOUT_CALLS = {"complete": "no_calls", "partial": "no_calls_in_partial_data", "none": "no_data"}


@dataclass(frozen=True)
class Answer:
    numbers: list[Number]
    period: Period
    calls: list[Call]
    coverage: Coverage
    batches: dict[int, Record]  # of fct_load_batches, for the calls' records

    @classmethod
    def find(
        cls,
        db: DuckDBPyConnection,
        workspace: Workspace,
        numbers: list[Number],
        period: Period,
        unsearched: dict[date, str],
    ) -> "Answer":
        calls = find_calls(db, numbers, period)
        records = [row for call in calls for row in (call.row, *call.repeats)]
        ids = {row[side] for row in records for side in ("own_batch_id", "vendor_batch_id")} - {None}
        query = "select batch_id, sha256 from fct_load_batches where batch_id in (from unnest($ids::int[]))"
        batches = {batch["batch_id"]: batch for batch in all_rows(db, query, ids=list(ids))}
        days_seen = {row["call_date"] for row in records}
        coverage = find_coverage(db, workspace, numbers, period, days_seen, unsearched)
        return cls(numbers, period, calls, coverage, batches)

    @property
    def result(self) -> str:
        return "calls" if self.calls else _WITHOUT_CALLS[self.coverage.status]

    def question(self) -> dict[str, Any]:
        return {
            "numbers": [str(number) for number in self.numbers],
            "from": self.period.shown(self.period.start),
            "to": self.period.shown(self.period.end - SECOND),
            "timezone": self.period.zone.key,
        }

    def data(self) -> dict[str, Any]:
        shown, seen = self.period.shown, {number for call in self.calls for number in call.roles}
        gaps = [
            {"from": shown(start), "until": shown(end), "feed": feed, "reason": reason, "may_hide_calls": hides}
            for start, end, feed, reason, hides in self.coverage.gaps
        ]
        return self.question() | {
            "result": self.result,
            "searched_as_written": [str(number) for number in self.numbers if not number.e164],
            "numbers_without_calls": [str(number) for number in self.numbers if str(number) not in seen],
            "coverage": self.coverage.status,
            "gaps": gaps,
            "calls": [self._call(call) for call in self.calls],
        }

    def _call(self, call: Call) -> dict[str, Any]:
        row = call.row
        number, role = next(iter(call.roles.items()))
        holders = call.holders[number]
        return {
            "started_at": self.period.shown(call.started_at),
            "number": number,
            "role": role,
            "account": " or ".join(holders) or row["account"],
            "account_source": "inventory" if holders else "call_log" if row["account"] else None,
            **{key: row[key] for key in ("caller", "callee", "other_caller", "other_callee", "direction", "vendor")},
            "match_status": row["match_status"],
            "is_ambiguous": row["is_ambiguous"],
            "parties": [
                {"number": each, "role": call.roles[each], "holders": call.holders[each]} for each in call.roles
            ],
            "own_record": self._own_record(row) if row["own_batch_id"] else None,
            "vendor_record": self._vendor_record(row) if row["vendor_batch_id"] else None,
            "other_vendor_records": [self._vendor_record(repeat) for repeat in call.repeats],
        }

    def _own_record(self, row: Record) -> dict[str, Any]:
        return {
            "call_id": row["own_call_id"],
            "feed": row["own_feed"],
            "trunk": row["trunk"],
            "account": row["account"],
            "initiated_at": self.period.shown(row["own_initiated_at"]),
            "answered_at": self.period.shown(row["own_answered_at"]),
            "outcome": row["own_outcome"],
            "duration_seconds": _seconds(row["own_duration_seconds"]),
        } | self._source(row, "own")

    def _vendor_record(self, row: Record) -> dict[str, Any]:
        return {
            "record_id": row["vendor_record_id"],
            "connected_at": self.period.shown(row["vendor_connected_at"]),
            "duration_seconds": _seconds(row["vendor_duration_seconds"]),
            "billed_seconds": row["billed_seconds"],
        } | self._source(row, "vendor")

    def _source(self, row: Record, side: str) -> dict[str, Any]:
        source = {key: row[f"{side}_{key}"] for key in ("batch_id", "file", "line")}
        return source | {"sha256": self.batches[source["batch_id"]]["sha256"]}


def _seconds(seconds: Decimal | None) -> float | None:
    return None if seconds is None else float(seconds) if seconds % 1 else int(seconds)
