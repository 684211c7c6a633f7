"""Tells records from the other lines of a table: titles, headers, rules and totals."""

import re
from collections.abc import Mapping, Sequence

from reconciler.ingest.read.fields import AMOUNTS, CALL_TIMES, DURATIONS, PHONE_NUMBERS, TIMES
from reconciler.ingest.read.invoice_words import pattern

_TOTAL = re.compile(
    rf"\W*((grand|sub|invoice|page|daily|file|report|zwischen|end)\W?)?({pattern('parts', 'total')}|sum)"
    r"(?![^\W\d_])|\W*(amount|balance) due\b",
    re.IGNORECASE,
)
BARE_TOTAL = r"(?i)^\W*(grand |sub.?)?totals?[\s:\"]*($|[,;\t|])"
_SUBTOTAL = re.compile(r"\W*(sub|page|daily|zwischen|balance)", re.IGNORECASE)
_CLOSING = re.compile(
    r"\W*(end of (file|report|data|list)\b|(end|eof)\W*$|trailer\b|(t|trl)$|page \d|(generated|exported|printed)\b"
    r"|((record|row|call) ?count|(number of )?(records|rows|calls))\W*\d*$|\d[\d,.]* (records?|rows?|calls?)\b)",
    re.IGNORECASE,
)
_HEADER = re.compile(r"(h|hdr|header)$", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?!\d)|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})(?!\d)")
_SQL_TYPE = re.compile(r"INTEGER|VARCHAR\(\d+\)|UNIQUEIDENTIFIER")


def clipped(cells: Sequence[str]) -> list[str]:
    """A cell's start shows what it is, and the patterns here would be slow on a very long one."""
    return [cell[:200] for cell in cells]


def _label(cells: Sequence[str]) -> str:
    return next((cell for cell in cells if cell), "")


def is_decoration(cells: Sequence[str]) -> bool:
    """Empty cells, a ruled line, a comment, or the row of SQL types that some exports put under the header."""
    filled = [cell for cell in cells if cell]
    return (
        all(re.fullmatch(r"[-=_*+ ]+", cell) for cell in filled)
        or bool(re.match(r"# ?[^\W\d]|# |//", cells[0]))
        or all(_SQL_TYPE.fullmatch(cell) for cell in filled)
        or is_file_header(cells)
    )


def is_file_header(cells: Sequence[str]) -> bool:
    return bool(_HEADER.match(cells[0]))


def continues_header(cells: Sequence[str], header: Sequence[str]) -> bool:
    """For the row under a header: notes such as (s) or USD, or the lower half of names in merged cells."""
    if not header or len(cells) < 2 or any(re.search(r"\d", cell) for cell in cells if cell not in header):
        return False
    return not cells[0].strip("(")[3:] or cells[0] == header[0]


def is_total(cells: Sequence[str]) -> bool:
    return any(_TOTAL.match(cell) for cell in cells) or bool(_CLOSING.match(_label(cells)))


def is_subtotal(cells: Sequence[str]) -> bool:
    return any(_SUBTOTAL.match(cell) for cell in cells)


def is_total_label(text: str) -> bool:
    return bool(_TOTAL.match(text))


def is_invoice_total(values: Mapping[str, str], cells: Sequence[str]) -> bool:
    """An invoice's total repeats its number and period, so only its label tells it from a line."""
    label = values.get("line_type") or values.get("description")
    return "amount" in values and any(map(is_total_label, [label] if label else cells))


def is_title(cells: Sequence[str]) -> bool:
    """For lines above the first record, where no header marks the start: words, and no phone number or full time."""
    has_data = any(re.fullmatch(r"\+?\d{7,}(\.\d+)?", cell) for cell in cells)
    has_time = any(re.match(r"\d+[-/.]\d+[-/.]\d+[ T]\d+:", cell) for cell in cells)
    is_short = sum(map(bool, cells)) <= 2
    return bool(re.search(r"[^\W\d_]{2}", _label(cells))) and not has_data and (is_short or not has_time)


def figures(values: Mapping[str, str]) -> set[str]:
    """The fields whose cells start as their sort of value does, whether or not they can be read."""
    undated = {name: value for name, value in values.items() if not _DATE.match(value)}
    return (
        {name for name in (*TIMES, "invoice_id") if re.search(r"\d", values.get(name, ""))}
        | {name for name in (*AMOUNTS, *DURATIONS, "prefix") if re.match(r"\W{0,3}\d", undated.get(name, ""))}
        | {name for name in PHONE_NUMBERS if re.match(r"\W{0,3}(?!000)\d[\dxX*() +.E-]{6}", undated.get(name, ""))}
    )


def may_be_record(values: Mapping[str, str]) -> bool:
    """A number or prefix with another figure beside it. No title or total is allowed to hide such a row."""
    found = figures(values)
    return len(found) > 1 and bool(found & {*PHONE_NUMBERS, "prefix", "invoice_id"})


def looks_like_record(values: Mapping[str, str], required: Sequence[str]) -> bool:
    key = values.get(required[0], "")
    if required[0] in ("prefix", "number"):
        amounts = [values[name] for name in AMOUNTS if name in values and required[0] == "prefix"]
        is_date = re.fullmatch(r"\d{4}-\d\d-\d\d", key)
        has_amount = not amounts or any(re.fullmatch(r"\W*\d[\d.,]*\W*", amount) for amount in amounts)
        return bool(re.fullmatch(r"[+(]*\d[\d ,;().+-]*", key)) and not is_date and has_amount
    if required[0] in CALL_TIMES and "callee" in values:
        return bool(re.search(r"\d:\d\d|^\d{5}", key) and re.fullmatch(r"[^:]*\d[^:]*|\w+:.*", values["callee"]))
    return bool(re.search(r"\d", key)) and all(values.get(name) for name in required)
