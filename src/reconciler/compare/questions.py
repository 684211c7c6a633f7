"""Asks about the columns that are unclear. A guess that the other side's calls confirm needs no question."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from reconciler.compare.layouts import Layout
from reconciler.compare.request import Request
from reconciler.compare.sides import Side, needs_date_order
from reconciler.errors import ReconcilerError, UnreadableFileError, UsageError
from reconciler.ingest.recognise.feed import sample
from reconciler.ingest.recognise.tables import Table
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


def unreadable(side: Side, file: object, cause: str) -> ReconcilerError:
    """The readers' advice names the keys of a feed, which are options here."""
    advice = re.sub(r"`(\w+): (\w+)`( on the feed)?", rf"`--{side.name} \1=\2`", cause)
    how = "" if advice != cause else f"\nTo name a column or set another key, add --{side.name} KEY=VALUE."
    return ReconcilerError(printable(f"{file} cannot be read: {advice}") + how)


def refuse_if_unreadable(request: Request, sides: Collection[Side]) -> None:
    """These faults leave nothing to compare."""
    questions = []
    for side, layout in _layouts(sides):
        if layout.missing and (table := _table(layout)) and not table.height:
            raise ReconcilerError(f"{_label(side, layout)} has no rows of calls.")
        if layout.missing:
            text = f"Which column holds {' and which holds '.join(layout.missing)}?"
            questions.append(Question(side, layout, text, dict.fromkeys(layout.missing, _UNKNOWN)))
        elif needs_date_order(layout) and "date_order" not in layout.keys:
            text = "Do its dates have the day first, or the month? Give date_order as day_first or month_first."
            questions.append(Question(side, layout, text, {"date_order": "day_first"}))
        elif layout.trial.has_failed:
            cause = layout.trial.questions[0].removeprefix("This feed cannot read the file yet. ")
            raise unreadable(side, _label(side, layout), cause)
        elif layout.trial.rows and not (
            layout.states_lengths or layout.is_preset or layout.has("ended_at") or _is_settled(layout, "length")
        ):
            text = "Which column holds the call's length? To compare without lengths, leave the name empty."
            questions.append(Question(side, layout, text, {"duration_seconds": _UNKNOWN}))
    _ask(request, questions)


def ask_if_unconfirmed(request: Request, sides: Collection[Side], confirmed: Collection[str]) -> None:
    """`confirmed` are the topics on which the two sides mostly agree, as they were read."""
    questions = []
    for side, layout in _layouts(sides):
        # The trial's own questions are about rejected rows, and the result lists those.
        for text in (text for text in layout.proposal.questions if text not in layout.proposal.trial.questions):
            name, topic = next((name, topic) for name, topic in TOPICS.items() if re.search(topic.words, text))
            if name not in confirmed and not _is_settled(layout, name):
                guess = {key: layout.columns[key] for key in topic.keys if key in layout.columns}
                units = {key: str(layout.keys.get(key, usual)) for key, usual in _USUAL_VALUES.items() if key in text}
                questions.append(Question(side, layout, text, (guess or {topic.keys[0]: _UNKNOWN}) | units))
    _ask(request, questions)


def _is_settled(layout: Layout, topic: str) -> bool:
    return not layout.answers.keys().isdisjoint(TOPICS[topic].keys) or (topic == "length" and bool(layout.timed))


def _reworded(question: str) -> str:
    """`inspect` words its questions for a workspace, which has feeds and rate decks."""
    kept = " ".join(sentence for sentence in re.split(r"(?<=[.?]) ", question) if not re.search(r"\bdeck\b", sentence))
    return re.sub(r"\b([Tt]he) feed\b", r"\1 command below", kept or question)


def _layouts(sides: Collection[Side]) -> list[tuple[Side, Layout]]:
    return [(side, layout) for side in sorted(sides, key=lambda side: side.name) for layout in side.layouts]


def _ask(request: Request, questions: list[Question]) -> None:
    if not questions:
        return
    lines, answers = ["a column is unclear, so no result is shown yet."], dict[str, dict[str, str]]()
    for number, (side, layout, text, guess) in enumerate(questions):
        if number == 0 or layout is not questions[number - 1].layout:
            lines += ["", f"{_label(side, layout)} has these columns: {_columns(layout)}"]
        lines.append(f"  {_reworded(text)}")
        answers[side.name] = answers.get(side.name, {}) | guess
    is_guessed = all(_UNKNOWN not in each.answers.values() for each in questions)
    advice = "Correct the last options if they are wrong" if is_guessed else f"Replace {_UNKNOWN} with a column's name"
    lines += ["", f"{advice}, and run:", f"  {request.command(answers)}"]
    raise UsageError("\n".join(map(printable, lines)))


def _label(side: Side, layout: Layout) -> str:
    path = side.request.path
    return str(path if path.is_file() else path / min(layout.files))


def _table(layout: Layout) -> Table | None:
    return sample(layout.files[min(layout.files)], Vocabulary(None)).main_table


def _columns(layout: Layout) -> str:
    with suppress(UnreadableFileError):
        if table := _table(layout):
            return ", ".join(map(str, table.columns[:60]))
    return "those of its format"
