"""Tells talk time from ringing and from billed seconds, and finds their unit."""

import re
from dataclasses import dataclass

from reconciler.ingest.read.fields import simplified
from reconciler.ingest.recognise.columns import Column, typical
from reconciler.ingest.recognise.draft import Draft

Seconds = list[float | None]  # one for each row

_UNITS = {"seconds": 1, "minutes": 60, "milliseconds": 0.001}
_UNANSWERED = re.compile("(?i)no.?answer|unanswered|busy|missed|cancel|^[4-6]\\d\\d\\b|^(false|no|f|n)$")


@dataclass(frozen=True)
class Spans:
    """What a row's times say. Empty where the file lacks them."""

    talk: Seconds
    whole: Seconds


@dataclass(frozen=True)
class _Length:
    column: Column
    unit: str
    is_doubtful: bool = False  # of its unit

    @property
    def seconds(self) -> Seconds:
        return [value and round(value * _UNITS[self.unit], 3) for value in self.column.seconds]

    @property
    def is_in_increments(self) -> bool:
        """Talk times would be this regular by chance in fewer than one file of a hundred."""
        lengths = [value for value in self.seconds if value]
        values, least = set(lengths), min(lengths, default=0)
        has_minimum = least in (30, 60) and len(values) > 1 and lengths.count(least) > max(len(lengths) / 5, 2)
        fitting = [step for step in (6, 10, 15, 60) if all(value % step == 0 for value in values)]
        return has_minimum or any(step ** len(values) > 100 for step in fitting)


def take_durations(draft: Draft, spans: Spans, charge: Column | None) -> Seconds:
    """Gives the length of each row's call."""
    expected = spans.talk or spans.whole or _priced_seconds(draft, charge)
    talk, billed, plain = (_named(draft, meaning, expected) for meaning in ("talk", "billed", "duration"))
    if not (talk or billed or plain):
        return _guess(draft, spans, expected, charge)
    if (
        billed
        and (timed := talk or plain)
        and not billed.is_in_increments
        and _is_longer(timed, billed, 1 if talk else 0)
    ):
        talk, billed = billed, None  # to a switch, billable time is the talk, and the duration takes in ringing
    if not talk and plain and not billed and plain.is_in_increments and draft.kind == "vendor_cdr":
        billed, plain = plain, None
    if (talk := talk or plain) and not _leaves_out_ringing(draft, talk, spans):
        talk = None
    if billed and (draft.kind == "call_log" or any(n and n % 1 for n in billed.seconds if billed.unit != "minutes")):
        if not talk and billed.is_in_increments:
            draft.ask(f"Is {billed.column} talk time? It seems to be rounded up, which would hide overcharges.")
        talk, billed = talk or billed, None
    if talk and billed and talk.unit != billed.unit:  # a feed has one unit
        talk, billed = (talk, None) if billed.unit == "minutes" else (None, billed)
    for field, length in (("duration_seconds", talk), ("billed_seconds", billed)):
        if length:
            draft.take(field, length.column)
            _settle(draft, length, spans)
    return next((length.seconds for length in (billed, talk) if length), [])


def _priced_seconds(draft: Draft, charge: Column | None) -> Seconds:
    rates = [column for column in draft.named("rate") if any(column.amounts)]
    if not charge or len(rates) != 1 or charge not in draft.matches:
        return []
    pairs = zip(charge.amounts, rates[0].amounts, strict=True)
    return [60 * amount / rate if amount and rate else None for amount, rate in pairs]


def _named(draft: Draft, meaning: str, expected: Seconds) -> _Length | None:
    lengths = {column: _length(column, expected) for column in draft.named(meaning) if column.filled}
    columns = [column for column in lengths if not draft.is_used(column)]
    columns.sort(key=lambda column: (-draft.matches[column].strength, lengths[column].unit != "seconds"))

    def differ(one: Column, other: Column) -> bool:
        slack = 6 if "minutes" in (lengths[one].unit, lengths[other].unit) else 1
        return any(abs(a - b) > slack for a, b in _pairs(lengths[one].seconds, lengths[other].seconds))

    chosen = draft.choose("the billed time" if meaning == "billed" else "the talk time", columns, differ)
    return lengths[chosen] if chosen else None


def _pairs(one: Seconds, other: Seconds) -> list[tuple[float, float]]:
    return [(a, b) for a, b in zip(one, other, strict=False) if a and b is not None]


def _is_longer(one: _Length, other: _Length, slack: float) -> bool:
    pairs = _pairs(one.seconds, other.seconds)
    return sum(a > b + slack for a, b in pairs) > sum(a < b for a, b in pairs)


def _rounds_up(billed: _Length, talk: _Length) -> bool:
    pairs = _pairs(talk.seconds, billed.seconds)
    return billed.is_in_increments and not talk.is_in_increments and all(-1 <= b - a < 60 for a, b in pairs)


def _length(column: Column, expected: Seconds) -> _Length:
    """The unit is in the name, or is the one that fits the row's times or price, or shows in the values."""
    name, values = simplified(column.name), [value for value in column.seconds if value]
    if not column.is_mostly("whole", "decimal") or not values:
        return _Length(column, "seconds")
    for unit, pattern in (("milliseconds", "^ms|ms$|msec|milli"), ("minutes", "mins?$|minute"), ("seconds", "sec|sek")):
        if re.search(pattern, name):
            return _Length(column, unit)
    pairs = [(value, other) for value, other in _pairs(column.seconds, expected) if other > 0]
    for unit, seconds in _UNITS.items() if pairs else ():
        if 0.3 < seconds * sum(value for value, _ in pairs) / sum(other for _, other in pairs) < 6:
            return _Length(column, unit)
    usual = typical(values)
    if usual >= 6000 and all(value % 1000 == 0 for value in values):
        return _Length(column, "milliseconds")
    if usual > 3600:
        return _Length(column, "milliseconds", is_doubtful=True)
    is_small, has_fractions = usual < 10 and max(values) < 100, any(value % 1 for value in values)
    if is_small and has_fractions and all(round(value, 2) == value for value in values):
        return _Length(column, "minutes", is_doubtful=True)
    return _Length(column, "seconds", is_doubtful=bool(pairs) or (is_small and len(values) > 9))


def _leaves_out_ringing(draft: Draft, plain: _Length, spans: Spans) -> bool:
    """A log that has the times of the answer and the end needs no duration."""
    pairs = _pairs(plain.seconds, spans.talk)
    runs_from_start = all(abs(a - b) <= 1 for a, b in _pairs(plain.seconds, spans.whole)) and bool(spans.whole)
    has_ringing = runs_from_start and 2 * sum(a > b + 1 for a, b in pairs) > len(pairs)
    if has_ringing and draft.kind == "call_log":
        return False
    statuses = [column.texts for column in draft.named("status")[:1]]
    statuses += [[text.replace("0", "no") for text in column.texts] for column in draft.named("is_answered")]
    missed = [n for texts in statuses for text, n in zip(texts, plain.seconds, strict=True) if _UNANSWERED.search(text)]
    # A call that only rang lasts as long as its ringing.
    rings = [pair for column in draft.named("ringing") for pair in _pairs(plain.seconds, column.seconds)]
    spans_ringing = any(a == b for a, b in rings) and all(a >= b for a, b in rings) and all(plain.seconds)
    is_plain = draft.matches[plain.column].meaning == "duration"
    if has_ringing or (is_plain and (spans_ringing or 2 * sum(map(bool, missed)) > len(missed))):
        draft.ask(f"Is {plain.column} talk time? It seems to include ringing.")
    return True


def _settle(draft: Draft, length: _Length, spans: Spans) -> None:
    if length.unit != "seconds":
        draft.keys["duration_format"] = length.unit
    pairs = _pairs(length.seconds, spans.talk or spans.whole)
    if length.is_doubtful:
        others = " or ".join(unit for unit in _UNITS if unit != length.unit)
        draft.ask(f"Is {length.column} in {length.unit}, as the feed has it, or in {others}? Set `duration_format`.")
    elif 3 * sum(not span - 180 <= seconds <= span + 61 for seconds, span in pairs) > len(pairs):
        draft.ask(f"Is {length.column} the call's length in {length.unit}? It disagrees with the row's times.")


def _guess(draft: Draft, spans: Spans, expected: Seconds, charge: Column | None) -> Seconds:
    callees = draft.found.get("callee", [])
    columns = [
        column
        for column in draft.unnamed()
        if column.may_be_seconds
        and column is not charge
        and (typical(column.seconds) >= 1 or column.is_in_tenths)
        and not column.counts_up
        if any(column.seconds) and not column.is_a_flag
        if (column.variety > 1 or len(column.texts) == 1) and not any(column.starts(callee) for callee in callees)
    ]
    lengths = [_length(column, expected) for column in columns]
    timed = [n for n in lengths if (pairs := _pairs(n.seconds, expected)) and all(abs(a - b) <= 1 for a, b in pairs)]
    lengths = timed[:1] or sorted(lengths, key=lambda length: (length.is_doubtful, -length.column.variety))
    # A log's own times give the talk time. A length that differs from them may include the ringing.
    if not lengths or ((lengths[0].column.name or not timed) and spans.talk and draft.kind == "call_log"):
        if not (draft.kind == "call_log" and (spans.talk or draft.named("status"))):
            draft.ask("Which column is the call's length? None was found for duration_seconds or billed_seconds.")
        elif not spans.talk:
            draft.notes.append("The file has no talk time, so the vendor's seconds cannot be checked.")
        return []
    billed = next((length for length in lengths if any(_rounds_up(length, talk) for talk in lengths)), None)
    if billed and draft.kind == "vendor_cdr":
        draft.guess("billed_seconds", billed.column)
        lengths.remove(billed)
    length = lengths[0]
    field = "billed_seconds" if length.is_in_increments and draft.kind == "vendor_cdr" else "duration_seconds"
    draft.guess(field, length.column)
    # Codes and accounts are figures too, but are far larger than calls' lengths, or vary far less.
    rivals = [other.column for other in lengths[1:] if length.is_doubtful or typical(other.column.seconds) <= 3600]
    draft.ask_which(field, length.column, [column for column in rivals if 4 * column.variety > length.column.variety])
    _settle(draft, length, spans)
    return length.seconds
