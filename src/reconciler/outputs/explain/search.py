"""Looks for an id in the marts, and in archived cycles where it has to."""

from datetime import date

from duckdb import DuckDBPyConnection

from reconciler.errors import UsageError
from reconciler.ledger import read_ledger
from reconciler.ledger.archived import archived_ranges
from reconciler.outputs.explain.choices import nothing, several
from reconciler.outputs.explain.subjects import Question, Subject, find_calls, find_claims
from reconciler.outputs.lookup.archived import with_archive
from reconciler.outputs.lookup.period import Period
from reconciler.settings.types import suggestion
from reconciler.text import printable
from reconciler.workspace import Workspace

ALL_DAYS = Period.of_days(date(1900, 1, 1), date(9000, 1, 1))


def find_subject(workspace: Workspace, question: Question, folder: str) -> tuple[Subject, bool]:
    """The one thing that the id names, and whether an archived call that was not searched could have it too."""
    with read_ledger(workspace) as ledger:
        has_archive = bool(archived_ranges(ledger))
    # An archive is hashed before it is read, so all of it is searched only for an id that is nowhere else.
    if has_archive and not question.day:
        with with_archive(workspace, None) as (marts, _):
            if subject := _subject(marts, question, folder):
                return subject, subject.kind == "row" and subject.key != question.row_key
    with with_archive(workspace, Period.of_days(question.day) if question.day else ALL_DAYS) as (marts, unsearched):
        if subject := _subject(marts, question, folder):
            return subject, False
        raise nothing(marts, question, sorted(set(unsearched.values())))


def _subject(marts: DuckDBPyConnection, question: Question, folder: str) -> Subject | None:
    vendors = [name for (name,) in marts.sql("select vendor from dim_vendors order by 1").fetchall()]
    if question.vendor and question.vendor not in vendors:
        raise UsageError(printable(f"There is no vendor {question.vendor}; {suggestion(question.vendor, vendors)}"))
    # The ids of claims are hashes, which no vendor or switch would give a call.
    subjects = find_claims(marts, question) or find_calls(marts, question)
    if len(subjects) > 1:
        raise several(marts, question, subjects, folder)
    return subjects[0] if subjects else None
