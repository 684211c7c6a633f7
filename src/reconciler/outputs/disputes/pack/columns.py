"""The columns of a pack's detail, shared by the workbook and the CSV files."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reconciler.outputs.arithmetic import formula, limit_reached
from reconciler.outputs.marts import Row
from reconciler.text import exact

Kind = Literal["text", "count", "seconds", "money", "time", "prose", "decision", "blank"]


class Column(NamedTuple):
    group: str
    title: str
    field: str
    kind: Kind
    width: int


def _group(name: str, *columns: tuple[str, str, Kind, int]) -> list[Column]:
    return [Column(name, *column) for column in columns]


_CLAIM = _group(
    "Claim",
    ("Finding", "finding", "count", 9),
    ("Cause", "cause", "text", 30),
    ("Claimed", "unclaimed_amount", "money", 12),
)
_DENIAL = _group(
    "Your earlier answer",
    ("Accepted before", "accepted_amount", "money", 12),
    ("You denied it because", "denial_reason", "prose", 36),
)
_ANSWER = _group(
    "Your answer",
    ("Your decision", "unanswered", "decision", 12),
    ("Amount accepted", "unanswered", "blank", 12),
    ("Your reason", "unanswered", "blank", 28),
)
_IDS: tuple[tuple[str, str, Kind, int], ...] = (
    ("Claim id", "claim_id", "text", 18),
    ("Our reference", "reference", "text", 40),
)
CALL_COLUMNS = [
    *_CLAIM,
    *_ANSWER,
    *_group(
        "Your record",
        ("Your record id", "vendor_record_id", "text", 16),
        ("Time in your file", "cdr_time", "time", 19),
        ("Its time zone", "cdr_timezone", "text", 18),
        ("Connected (UTC)", "vendor_connected_at", "time", 19),
        ("Caller", "caller", "text", 16),
        ("Called", "callee", "text", 16),
        ("Billed seconds", "billed_seconds", "count", 10),
        ("Billed amount", "billed_amount", "money", 12),
        ("Your file", "vendor_file", "text", 25),
        ("Your line", "vendor_line", "count", 8),
    ),
    *_group(
        "Our record",
        ("Our call id", "own_call_id", "text", 20),
        ("Dialled (UTC)", "own_initiated_at", "time", 19),
        ("Outcome", "own_outcome", "text", 16),
        ("Talk seconds", "own_duration_seconds", "seconds", 10),
        ("Our file", "own_file", "text", 25),
        ("Our line", "own_line", "count", 8),
    ),
    *_group(
        "Your rate deck",
        ("Prefix", "rate_prefix", "text", 10),
        ("Destination", "rate_destination", "text", 26),
        ("LRN", "lrn", "text", 14),
        ("Jurisdiction", "jurisdiction", "text", 14),
        ("Rate a minute", "rate", "money", 11),
        ("Connect fee", "connect_fee", "money", 11),
        ("Increments", "increments", "text", 13),
        ("Deck file", "deck_file", "text", 23),
        ("Deck sheet", "deck_sheet", "text", 12),
        ("Deck line", "deck_line", "count", 8),
        ("Parts of the price", "deck_rows", "prose", 60),
    ),
    *_group(
        "By the contract",
        ("Contract seconds", "expected_seconds", "count", 11),
        ("Contract amount", "expected_amount", "money", 12),
        ("Arithmetic", "arithmetic", "prose", 84),
        ("Explanation", "explanation", "prose", 110),
        ("Evidence", "evidence", "prose", 90),
        *_IDS,
    ),
]
LINE_COLUMNS = [
    *_CLAIM,
    *_ANSWER,
    *_group("Your invoice", ("Your file", "file", "text", 32), ("Your line or page", "line", "count", 10)),
    *_group(
        "By the contract",
        ("Overcharge", "amount", "money", 13),
        ("Claimed before", "claimed_amount", "money", 12),
        ("Explanation", "explanation", "prose", 90),
        ("Evidence", "evidence", "prose", 90),
        *_IDS,
    ),
]


def for_escalation(columns: list[Column]) -> list[Column]:
    """What the vendor said comes before the place for its new answer."""
    rest = [column for column in columns[len(_CLAIM) :] if column.field != "claimed_amount"]
    return [*_CLAIM, *_DENIAL, *rest]


def with_arithmetic(calls: Iterator[Row]) -> Iterator[Row]:
    for call in calls:
        call.arithmetic = _arithmetic(call)
        yield call


def _arithmetic(call: Row) -> str:
    """Spells out figures that the marts hold."""
    if call.expected_amount is None or call.billed_amount is None:
        return f"Overcharged by {exact(call.amount)}."
    excess = call.billed_amount - call.expected_amount
    sentences = [
        _price(call),
        f"Billed {exact(call.billed_amount)} - {exact(call.expected_amount)} = {exact(excess)}.",
        f"This cause explains {exact(call.amount)}." if call.amount != excess else "",
        f"Less {exact(call.claimed_amount)} claimed before." if call.claimed_amount else "",
        f"Less {exact(call.accepted_amount)} that you accepted." if call.accepted_amount else "",
    ]
    return " ".join(filter(None, sentences))


def _price(call: Row) -> str:
    if not call.expected_seconds:
        return "Only the attempt fee is due." if call.expected_amount else "No time is billable."
    if call.rate is None:
        return ""
    if limit := limit_reached(call):
        return f"The {limit} charge is {exact(call.unrounded_amount)}."
    return f"{formula(call)} rounds to {exact(call.expected_amount)}."
