"""Reads a file with a proposed feed, and says what came of it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.fields import RATES
from reconciler.ingest.read.preview import Preview, preview
from reconciler.settings.reading import Reading
from reconciler.text import aligned

ROWS_TRIED = 2000
ROWS_SHOWN = 5

_CONDITIONS = ("origin", "origin_prefix", "time_band", "direction", "effective_from", "from_second")
_NOT_SHOWN = (
    *("batch_id", "position", "sheet", "trunk", "raw_text", "reason"),
    *("is_utc", "time_step_s", "is_deleted", "is_type_guessed"),
)


@dataclass
class Trial:
    rows: list[dict[str, Any]] = field(default_factory=list)
    refused: list[dict[str, Any]] = field(default_factory=list)  # the rejected rows that are not harmless
    report: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    has_failed: bool = False


def reading_of(keys: dict[str, Any]) -> Reading:
    return Reading(**{key: value for key, value in keys.items() if key in Reading.model_fields})


def try_feed(path: Path, keys: dict[str, Any]) -> Trial:
    try:
        read = preview(path, reading_of(keys), ROWS_TRIED)
    except UnreadableFileError as error:
        return Trial(questions=[f"This feed cannot read the file yet. {error}"], has_failed=True)
    refused = [row for row in read.rejected if not row["is_harmless"]]
    count = len(read.rows) + len(read.rejected)
    report = [*_rows_shown(read), f"Rows tried: {count:,}. Read: {len(read.rows):,}. Rejected: {len(read.rejected):,}."]
    unit = "page" if keys["format"] == "pdf" else "line"
    report += [f"  {unit} {row['line']}: {row['reason']}" for row in (refused or read.rejected)[:ROWS_SHOWN]]
    trial = Trial(read.rows, refused, report, has_failed=len(refused) > len(read.rows))
    if refused:
        line, reason = refused[0]["line"], refused[0]["reason"]
        trial.questions.append(
            f"Is line {line} of {path.name} a bad row, or is the feed wrong? It was rejected: {reason}."
        )
    if read.incomplete_reason:
        trial.questions.append(f"Is {path.name} complete? It seems to be incomplete: {read.incomplete_reason}.")
    if read.next_page:
        trial.report.append(f"{path.name} links to a next page. Save every page, or the feed will have a gap.")
    if keys["kind"] == "rate_deck":
        trial.questions += _rival_rates(read.rows)
    return trial


def _rival_rates(rows: list[dict[str, Any]]) -> list[str]:
    """Two rates for one prefix mean that some column which tells them apart is not read."""
    rates: defaultdict[object, dict[object, int]] = defaultdict(dict)
    for row in rows:
        terms = (priced := row["prefix"] or row["destination"]), *(row[name] for name in _CONDITIONS)
        if not row["is_deleted"]:
            rates[terms].setdefault(tuple(row[name] for name in RATES), row["line"])
        if len(lines := list(rates[terms].values())) > 1:
            return [
                f"Why do lines {lines[0]} and {lines[1]} give {priced} two rates? Map the column that tells "
                "them apart: the rest of the prefix, a date, an origin, a time band or a rate step."
            ]
    return []


def footnotes(trial: Trial) -> list[str]:
    """Patterns for `skip_rows`, where the only rows refused are a few sentences that name no price."""
    texts = [row["raw_text"] for row in trial.refused]
    starts = [re.match(r"\W*([^\W\d]+(?: [^\W\d]+){1,2}|[^\W\d]+:)", text) for text in texts]
    are_prose = all(len(text.split()) > 3 and not re.search(r"\d[.,]\d|\w[,;|\t]\W?\d", text) for text in texts)
    if trial.has_failed or len(texts) > 10 or not are_prose or not all(starts):
        return []
    return list(dict.fromkeys(rf"^\W*{start[1]}" for start in starts if start))


def _rows_shown(read: Preview) -> list[str]:
    rows = read.rows[:ROWS_SHOWN]
    if not rows:
        return []
    names = [name for name in rows[0] if name not in _NOT_SHOWN and any(row[name] is not None for row in rows)]
    return [*aligned([names, *([_shown(row[name]) for name in names] for row in rows)]), ""]


def _shown(value: object) -> str:
    return "" if value is None else f"{value.normalize():f}" if isinstance(value, Decimal) else str(value)[:36]
