"""Asks about the columns that are unclear. A guess that the other side's calls confirm needs no question."""

import re
from collections.abc import Collection
from typing import NamedTuple

from reconciler.compare.layouts import Layout
from reconciler.compare.request import Request
from reconciler.compare.sides import Side, needs_date_order
from reconciler.errors import ReconcilerError, UnreadableFileError, UsageError
from reconciler.ingest.recognise.feed import sample
from reconciler.ingest.recognise.vocabulary import Vocabulary
from reconciler.text import printable


class Topic(NamedTuple):
    words: str  # that a question about it has
    keys: tuple[str, ...]  # that answer such a question


TOPICS = {
    "money": Topic(r"\b(charges?|money_scale|refunds?|fees?)\b", ("charge", "money_scale", "fees")),
    "length": Topic(
        r"\b(talk time|billed time|length|duration_\w+|billed_seconds)\b",
        ("duration_seconds", "billed_seconds", "duration_format"),
    ),
    "pairing": Topic(
        "", ("connected_at", "initiated_at", "answered_at", "ended_at", "caller", "callee", "strip_prefixes", "sheet")
    ),
}
_USUAL_VALUES = {"money_scale": "1", "duration_format": "seconds"}
_UNKNOWN = "COLUMN"


class Question(NamedTuple):
    side: Side
    layout: Layout
    text: str
    answers: dict[str, str]  # the present guess, as options


def refuse_if_unreadable(request: Request, sides: Collection[Side]) -> None:
    """These faults leave nothing to compare."""
    questions = []
    for side, layout in _layouts(sides):
        if layout.missing:
            text = f"Which column holds {' and which holds '.join(layout.missing)}?"
            questions.append(Question(side, layout, text, dict.fromkeys(layout.missing, _UNKNOWN)))
        elif needs_date_order(layout) and "date_order" not in layout.keys:
            text = "Do its dates have the day first, or the month? Give date_order as day_first or month_first."
            questions.append(Question(side, layout, text, {"date_order": "day_first"}))
        elif layout.trial.has_failed:
            cause = layout.trial.questions[0].removeprefix("This feed cannot read it yet. ")
            how = f"To set a column or another key, add --{side.name} KEY=VALUE."
            raise ReconcilerError(printable(f"{_label(side, layout)} cannot be read. {cause} {how}"))
    _ask(request, questions)


def ask_if_unconfirmed(request: Request, sides: Collection[Side], confirmed: Collection[str]) -> None:
    """`confirmed` are the topics on which the two sides mostly agree, as they were read."""
    questions = []
    for side, layout in _layouts(sides):
        # The trial's own questions are about rejected rows, and the result lists those.
        for text in (text for text in layout.proposal.questions if text not in layout.proposal.trial.questions):
            name, topic = next((name, topic) for name, topic in TOPICS.items() if re.search(topic.words, text))
            if name not in confirmed and side.request.answers.keys().isdisjoint(topic.keys):
                guess = {key: layout.columns[key] for key in topic.keys if key in layout.columns}
                units = {key: str(layout.keys.get(key, usual)) for key, usual in _USUAL_VALUES.items() if key in text}
                questions.append(Question(side, layout, text, (guess or {topic.keys[0]: _UNKNOWN}) | units))
    _ask(request, questions)


def _layouts(sides: Collection[Side]) -> list[tuple[Side, Layout]]:
    return [(side, layout) for side in sorted(sides, key=lambda side: side.name) for layout in side.layouts]


def _ask(request: Request, questions: list[Question]) -> None:
    if not questions:
        return
    lines, answers = ["a column is unclear, so no result is shown yet."], dict[str, dict[str, str]]()
    for number, (side, layout, text, guess) in enumerate(questions):
        if number == 0 or layout is not questions[number - 1].layout:
            lines += ["", f"{_label(side, layout)} has these columns: {_columns(layout)}"]
        lines.append(f"  {text.replace('The feed', 'The command below').replace('the feed', 'the command below')}")
        answers[side.name] = answers.get(side.name, {}) | guess
    is_guessed = all(_UNKNOWN not in each.answers.values() for each in questions)
    advice = "Correct the last options if they are wrong" if is_guessed else f"Replace {_UNKNOWN} with a column's name"
    lines += ["", f"{advice}, and run:", f"  {request.command(answers)}"]
    raise UsageError("\n".join(map(printable, lines)))


def _label(side: Side, layout: Layout) -> str:
    path = side.request.path
    return str(path if path.is_file() else path / min(layout.files))


def _columns(layout: Layout) -> str:
    try:
        table = sample(layout.files[min(layout.files)], Vocabulary(None)).main_table
    except UnreadableFileError:
        table = None
    return ", ".join(map(str, table.columns[:60])) if table else "those of its format"
